/** The state's shapes, and the few figures that a sheet needs before the server has seen it. */

import { type CommandBody, type Schemas, type Table, byName, say, useFetched } from "../../kit/index.ts";
import { action, archetype, characteristic, spellName } from "./terms.ts";

export type State = Schemas["DeJdrState"];
export type DeTable = Table<State>;
export type Character = Schemas["DeJdrCharacter"];
export type Fight = Schemas["DeJdrFight"];
export type Combatant = Schemas["DeJdrCombatantState"];
export type Spell = Schemas["DeJdrSpell"];
export type Points = Schemas["DeJdrCharacteristics"];
export type Characteristic = keyof Points;
export type Declaring = CommandBody<"/de-jdr/fights/{fight}/declarations">;

export interface InFight {
  table: DeTable;
  fight: Fight;
}

export const WEAPON_BONUS: Record<string, number> = {
  unarmed: -1,
  common: 0,
  one_handed: 1,
  bare_handed: 2,
  dual_wield: 2,
  two_handed: 2,
};
export const ARMOUR_BONUS: Record<string, number> = { none: 0, light: 1, medium: 2, heavy: 3 };
/** The actions that may take an attack roll. */
export const ROLLED = ["melee", "shoot", "cast", "abjure", "vanish"];
export const BOTH_HANDS = ["dual_wield", "two_handed"];
const HEAVIEST_FOR_ABILITY: Record<string, number> = { mage: 0, priest: 0, monk: 1, thief: 1 };

export const budgetAt = (level: number) => 15 + 5 * level;
export const capAt = (level: number) => 4 + level;

export function noPoints(): Points {
  return Object.fromEntries(characteristic.options().map(({ value }) => [value, 0])) as Points;
}

export function gearBonus(sheet: Character, rolled: Characteristic): number {
  if (rolled === "melee") return WEAPON_BONUS[sheet.weapon ?? ""] ?? 0;
  return rolled === "defence" ? (ARMOUR_BONUS[sheet.armour ?? ""] ?? 0) + Number(sheet.shield) : 0;
}

/** Whether the armour is too heavy for the archetype's ability. */
export function hindered(sheet: { archetype?: string; armour?: string }): boolean {
  return (ARMOUR_BONUS[sheet.armour ?? ""] ?? 0) > (HEAVIEST_FOR_ABILITY[sheet.archetype ?? ""] ?? Infinity);
}

/** An MJ or, at a table that has none, the opener. */
export function directs(table: DeTable): boolean {
  return table.isMj || (table.me.opener && !table.info.options.refereed);
}

export function characterOf(state: State, id: string | undefined): Character | undefined {
  return state.characters.find((character) => character.id === id);
}

export function inPlay(state: State): Character[] {
  return state.characters.filter(({ retired }) => !retired).sort(byName);
}

export function kindOf(character: Character): string {
  if (character.archetype) return archetype(character.archetype);
  if (character.companion_of) return say("Animal companion", "Compagnon animal");
  return character.characteristics ? say("NPC", "PNJ") : say("Sheet hidden", "Fiche cachée");
}

export const standing = (fight: Fight) => fight.combatants.filter(({ state }) => state !== "out");
export const sidesOf = (combatants: { side: string }[]) => [...new Set(combatants.map(({ side }) => side))];
export const asOption = ({ character, name }: { character: string; name: string }) => ({
  value: character,
  label: name,
});

export function nameIn(fight: Fight, id: string): string {
  return fight.combatants.find(({ character }) => character === id)?.name ?? id;
}

export function fightName(fight: Fight): string {
  return fight.name ?? sidesOf(fight.combatants).join(say(" against ", " contre "));
}

export function isFighting(state: State, id: string): boolean {
  return state.fights.some((fight) => !fight.over && standing(fight).some(({ character }) => character === id));
}

/** The session's spells. There are none to read before the table exists. */
export function useSpells(table: Table | undefined): Spell[] {
  const own = table?.info.options.de_jdr?.spells;
  return useFetched(() => table?.seat.get("/de-jdr/spells"), [own]).value?.spells ?? [];
}

export function moveName(move: { action: string; spell?: string }, spells: Spell[]): string {
  const spell = spells.find(({ id }) => id === move.spell);
  return spell ? spellName(spell) : (move.spell ?? action(move.action));
}

export function replaced<T>(list: readonly T[], index: number, some: Partial<T>): T[] {
  return list.map((item, at) => (at === index ? { ...item, ...some } : item));
}

export function toggled<T>(list: readonly T[], item: T, on: boolean): T[] {
  return [...list.filter((other) => other !== item), ...(on ? [item] : [])];
}
