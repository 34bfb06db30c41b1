/** A table: the bar, the view chosen, and the log beside it. */

import type { ComponentChildren } from "preact";
import { useEffect, useErrorBoundary, useLayoutEffect } from "preact/hooks";
import { join } from "../../typescript/index.ts";
import { gameOf } from "../games/index.ts";
import { Icon, Notice, useFetched } from "../kit/index.ts";
import { remember, seatAt } from "../known.ts";
import { Latest, Log } from "../log/log.tsx";
import { HOME, href } from "../route.ts";
import { useSignal } from "../signal.ts";
import { Table, TableContext } from "../store.ts";
import { glossary, language, roleName, say } from "../words.ts";
import { Interlude, TopBar } from "./frame.tsx";
import { PlayView } from "./play.tsx";

const ICONS = { play: "die", log: "log", replay: "replay", seats: "seats", verify: "shield" } as const;
type View = keyof typeof ICONS;

const viewName = glossary<View>({
  play: ["Play", "Jouer"],
  log: ["Log", "Journal"],
  replay: ["Replay", "Revoir"],
  seats: ["Table", "Table"],
  verify: ["Verify", "Vérifier"],
});
const statusName = glossary({
  connecting: ["Connecting…", "Connexion…"],
  live: ["Live", "En direct"],
  reconnecting: ["Reconnecting…", "Reconnexion…"],
});

export function TablePage({ session, path }: { session: string; path: string[] }) {
  const token = seatAt(session)?.token;
  const { value: table, error } = useFetched(
    async () => token && new Table(await join(token, { server: HOME, language: language.value })),
    [token],
  );
  if (table) return <Seated table={table} path={path} />;
  return <Interlude title={say("Taking your seat…", "Vous prenez place…")} error={error?.message} />;
}

function Seated({ table, path }: { table: Table; path: string[] }) {
  useSignal(table.changed);
  useLayoutEffect(() => {
    remember(table.seat);
    table.start(language.value);
    return () => table.stop();
  }, [table]);
  const view = (Object.hasOwn(ICONS, path[0] ?? "") ? path[0] : "play") as View;
  useEffect(() => scrollTo(0, 0), [view]);
  const { info, me } = table;
  const game = gameOf(info.ruleset)!;
  if (!table.state) return <Interlude title={say("Taking your seat…", "Vous prenez place…")} />;
  return (
    <TableContext.Provider value={table}>
      <TopBar title={info.name}>
        <div class="where">
          <h1>{info.name || game.title}</h1>
          <p>
            <span class={`status ${table.status}`} role="status">
              {statusName(table.status)}
            </span>{" "}
            · {me.name} · {roleName(me.role)}
          </p>
        </div>
        <nav class="views felt" aria-label={say("Views", "Vues")}>
          {viewName.options().map(({ value, label }) => (
            <a
              class={`to-${value}`}
              href={href("table", info.id, value)}
              aria-current={value === view ? "page" : undefined}
            >
              <Icon name={ICONS[value]} />
              {label}
            </a>
          ))}
        </nav>
      </TopBar>
      <main class={`table showing-${view}`}>
        <div class="board stack">
          <Guarded>
            <PlayView game={game} />
          </Guarded>
        </div>
        <Log game={game} />
        <Latest game={game} />
      </main>
    </TableContext.Provider>
  );
}

/** A fault in one view leaves the log and the other views standing. */
function Guarded({ children }: { children: ComponentChildren }) {
  const [error, retry] = useErrorBoundary((caught) => console.error(caught));
  if (!error) return <>{children}</>;
  return (
    <Notice tone="bad">
      <p>
        {say(
          "This view could not be drawn. The log is safe.",
          "Cette vue n'a pas pu s'afficher. Le journal est intact.",
        )}
      </p>
      <button onClick={retry}>{say("Try again", "Réessayer")}</button>
    </Notice>
  );
}
