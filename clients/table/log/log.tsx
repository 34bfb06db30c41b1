import type { Game } from "../game.ts";
import { useTable } from "../store.ts";
import { say } from "../words.ts";
import { Entry } from "./entry.tsx";

export function Log({ game }: { game: Game }) {
  const table = useTable();
  return (
    <section class="log felt" aria-label={say("Log", "Journal")} tabIndex={0}>
      <ol>
        {table.entries
          .slice(-60)
          .reverse()
          .map((entry) => (
            <Entry key={entry.seq} {...{ entry, game }}>
              {game.Actions && !entry.sealed && !table.voidedBy.has(entry.seq) && (
                <game.Actions {...{ table, entry }} />
              )}
            </Entry>
          ))}
      </ol>
    </section>
  );
}

export function Latest(_: { game: Game }) {
  return null;
}
