/** Dice, drawn as dice. */

import type { ComponentChildren } from "preact";
import type { Schemas } from "../../typescript/index.ts";
import { say } from "../words.ts";

export interface DieProps {
  face: number;
  /** 6 by default. */
  sides?: number;
  /** `wild` is red and set apart, `point` (bought with a point) is brass, `foe` is dark. Any other is ivory. */
  role?: string;
  /** False for a die that was cancelled or dropped: it is struck out. */
  counted?: boolean;
  /** Thrown by hand. */
  entered?: boolean;
}

export interface ThrowProps {
  /** Who threw, and for what. */
  title?: string;
  dice: DieProps[];
  /** What is added to the dice, such as "+2". */
  plus?: string;
  total?: number | string;
  /** Colours the total. */
  tone?: "good" | "bad";
}

/** Cells of a three-by-three grid. */
const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]].map((cells) =>
  cells.map((cell) => `M${11 + (cell % 3) * 9} ${10.5 + Math.floor(cell / 3) * 9}h0`).join(""),
);
const SQUARE = "M9 2h22q7 0 7 7v21q0 7-7 7H9q-7 0-7-7V9q0-7 7-7z";
const OUTLINES: Record<number, string> = {
  4: "M20 1 39 35H1z",
  8: "M20 0 39 19 20 38 1 19z",
  10: "M20 0 38 16v9L20 38 2 25v-9z",
  12: "M20 1 39 15 32 37H8L1 15z",
  20: "M20 0 37 9.5v19L20 38 3 28.5v-19z",
};
/** More would fill a phone's screen. */
const MOST_DICE = 60;

export function Die({ face, sides = 6, role = "ordinary", counted = true, entered }: DieProps) {
  const pips = sides === 6 ? PIPS[face - 1] : undefined;
  const outline = OUTLINES[sides] ?? SQUARE;
  const name = [
    `${role === "wild" ? say("wild die", "dé libre") : `d${sides}`}${say(":", " :")} ${face}`,
    role === "point" && say("bought with a point", "acheté avec un point"),
    !counted && say("does not count", "ne compte pas"),
    entered && say("thrown by hand", "lancé à la main"),
  ]
    .filter(Boolean)
    .join(", ");
  return (
    <svg class={`die ${role}${counted ? "" : " struck"}`} viewBox="0 0 40 42" role="img" aria-label={name}>
      <title>{name}</title>
      <path class="edge" d={outline} transform="translate(0 3)" />
      <path class="face" d={outline} />
      {pips ? (
        <path class="pips" d={pips} />
      ) : (
        <text x="20" y={sides === 4 ? 30 : 26} font-size={face > 99 ? 14 : 20}>
          {face}
        </text>
      )}
      {entered && <path class="by-hand" d={outline} />}
      {!counted && <path class="strike" d="M2 38 38 2" />}
    </svg>
  );
}

export function Dice({ dice, children }: { dice: DieProps[]; children?: ComponentChildren }) {
  return (
    <span class="dice">
      {dice.slice(0, MOST_DICE).map((die) => (
        <Die {...die} />
      ))}
      {dice.length > MOST_DICE && (
        <span>{say(`and ${dice.length - MOST_DICE} more`, `et ${dice.length - MOST_DICE} autres`)}</span>
      )}
      {children}
    </span>
  );
}

/** One throw: its title, its dice and its total. */
export function Throw({ title, dice, plus, total, tone }: ThrowProps) {
  return (
    <div class="throw">
      {title && <span class="throw-title">{title}</span>}
      <Dice dice={dice}>{plus && <span class="plus">{plus}</span>}</Dice>
      {total !== undefined && <b class={`total ${tone ?? ""}`}>{total}</b>}
    </div>
  );
}

/** The dice of one of an entry's `rolls`. */
export function diceOf(roll: Schemas["Roll"] | undefined, role?: string): DieProps[] {
  return roll?.faces.map((face, index) => ({ face, sides: roll.sides, role, entered: index < roll.entered })) ?? [];
}
