/** The dice of a new hero, of a test of luck and of an attack. */

import { type EntryView, type Schemas, type ThrowProps, diceOf, say, signed } from "../../kit/index.ts";
import { PRINTED, assaultsOf, scoreName, verdict } from "./terms.ts";

type Exchange = Schemas["DoubleJeuExchange"];

/** In a series, one roll holds the faces of many assaults. */
function attackDice(entry: EntryView, side: Schemas["DoubleJeuAttack"], role?: string) {
  const throws = assaultsOf(entry)
    .flatMap(({ exchanges }) => exchanges.flatMap(({ hero, opponent }) => [hero, opponent]))
    .filter(({ id }) => id === side.id);
  const entered = (entry.rolls ?? [])
    .filter(({ name }) => name === `attack.${side.id}`)
    .reduce((sum, roll) => sum + roll.entered, 0);
  return side.dice.map((face, index) => ({ face, role, entered: 2 * throws.indexOf(side) + index < entered }));
}

export function attackThrow(entry: EntryView, exchange: Exchange, who: "hero" | "opponent"): ThrowProps {
  const side = exchange[who];
  return {
    title: side.name,
    dice: attackDice(entry, side, who === "opponent" ? "foe" : undefined),
    plus: signed(side.skill) + (side.modifier ? ` ${signed(side.modifier)}` : ""),
    total: side.attack_strength,
    tone: exchange.winner !== who ? undefined : who === "hero" ? "good" : "bad",
  };
}

export function luckThrow(entry: EntryView, test: Schemas["DoubleJeuLuckTest"]): ThrowProps {
  const against = say(`against ${test.luck_before}`, `contre ${test.luck_before}`);
  return {
    title: `${test.name} · ${scoreName("luck")}`,
    dice: diceOf(entry.rolls?.find(({ name }) => name === "luck" || name === `luck.${test.hero}`)),
    plus: `${test.total} ${against}`,
    total: verdict(test.lucky),
    tone: test.lucky ? "good" : "bad",
  };
}

export function throws(entry: EntryView): ThrowProps[] | undefined {
  const { double_jeu_hero_created: hero, double_jeu_luck_test: test } = entry;
  if (test) return [luckThrow(entry, test)];
  if (hero) {
    return PRINTED.filter((score) => !hero[score].given).map((score) => ({
      title: scoreName(score),
      dice: diceOf(entry.rolls?.find(({ name }) => name === score)),
      plus: signed(hero[score].dice.reduce((left, face) => left - face, hero[score].value)),
      total: hero[score].value,
    }));
  }
  return undefined;
}
