import type { Game } from "../game.ts";
import { useTable } from "../store.ts";

export function PlayView({ game }: { game: Game }) {
  return <game.Play table={useTable()} />;
}
