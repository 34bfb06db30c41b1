import type { Game } from "../game.ts";
import { d6 } from "./d6/index.tsx";
import { deJdr } from "./de-jdr/index.tsx";
import { doubleJeu } from "./double-jeu/index.tsx";

export const GAMES: Game[] = [d6, doubleJeu, deJdr];

export function gameOf(ruleset: string): Game | undefined {
  return GAMES.find(({ id }) => id === ruleset);
}
