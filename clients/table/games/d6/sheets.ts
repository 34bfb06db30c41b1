/** Reading sheets and fights. A die code is held as its count of pips, three to a die. */

import { type Schemas, type Table, byName, say } from "../../kit/index.ts";
import SKILLS from "./skills.json";
import { attributeName } from "./words.ts";

export type D6Table = Table<Schemas["D6State"]>;
export type Character = Schemas["D6Character"];
export type Sheet = Schemas["D6Sheet"];
export type Fight = Schemas["D6Fight"];
export type Attribute = keyof Schemas["D6Attributes"];
export type Condition = Schemas["D6SetConditionRequest"]["condition"];

export const DIE = 3;
export const ATTRIBUTES = attributeName.options().map(({ value }) => value);
export const CONDITIONS: Record<"character" | "vehicle", Condition[]> = {
  character: ["unharmed", "stunned", "wounded", "wounded_twice", "incapacitated", "mortally_wounded", "killed"],
  vehicle: ["unharmed", "ionised", "light_damage", "serious_damage", "critical_damage", "destroyed"],
};

/** The pips of `4D+2`, `+1D`, `+2` or `-1D`. Whether it is a fit code is for the server to say. */
export function pipsOf(code: string | null | undefined): number | undefined {
  const parts = /^([+-]?)(?:(\d+)d6?(?:\+(\d+))?|(\d+))$/i.exec(code?.normalize("NFKC").replace(/\s/g, "") ?? "");
  if (!parts) return undefined;
  return (parts[1] === "-" ? -1 : 1) * (Number(parts[2] ?? 0) * DIE + Number(parts[3] ?? parts[4] ?? 0));
}

export function spell(dice: number, pips: number): string {
  return pips ? `${dice}D+${pips}` : `${dice}D`;
}

export function codeOf(pips: number): string {
  return spell(Math.floor(pips / DIE), pips % DIE);
}

/** A damage code as the page's language writes it. */
export function damageText(code: string): string {
  return code.replace(/^VIG/, say("STR", "VIG"));
}

const fold = (name: string) =>
  name
    .toLowerCase()
    .normalize("NFKD")
    .replace(/[^\p{L}\p{N}]/gu, "") || name.trim();

/** `skills.json` gives each usual skill's English name, its French one, then other spellings. */
const USUAL = Object.entries(SKILLS).flatMap(([attribute, skills]) =>
  skills.map((names) => ({ names, attribute: attribute === "none" ? undefined : (attribute as Attribute) })),
);
const BY_NAME = new Map(USUAL.flatMap((skill) => skill.names.map((name) => [fold(name), skill])));
const FRENCH_ATTRIBUTES: Record<string, Attribute> = {
  dexterite: "dexterity",
  savoir: "knowledge",
  mecanique: "mechanical",
  vigueur: "strength",
  technique: "technical",
};

/** Equal for two names of the same skill: Esquive is Dodge. */
export function keyOf(name: string): string {
  const folded = fold(BY_NAME.get(fold(name))?.names[0] ?? name);
  return Object.hasOwn(FRENCH_ATTRIBUTES, folded) ? FRENCH_ATTRIBUTES[folded]! : folded;
}

export function isAttribute(name: string): boolean {
  return ATTRIBUTES.includes(keyOf(name) as Attribute);
}

export function attributeOf(name: string): Attribute | undefined {
  return isAttribute(name) ? (keyOf(name) as Attribute) : BY_NAME.get(fold(name))?.attribute;
}

export function skillName(name: string): string {
  const [en, fr] = BY_NAME.get(fold(name))?.names ?? [];
  return en && fr ? say(en, fr) : isAttribute(name) ? attributeName(keyOf(name)) : name;
}

/** Their English names, in the order of the page's language. */
export function usualSkills(): string[] {
  const names = USUAL.filter(({ attribute }) => attribute).map(({ names }) => names[0]!);
  return names.sort((one, other) => skillName(one).localeCompare(skillName(other)));
}

export function named<Item extends { name: string }>(items: Item[] | undefined, name: string | null | undefined) {
  return items?.find((item) => name && keyOf(item.name) === keyOf(name));
}

/** What a sheet throws for a skill, an attribute, a special ability or its hull. */
export function skillCode(sheet: Sheet, name: string): string | undefined {
  const attribute = attributeOf(name);
  const own = named(sheet.skills, name)?.code ?? named(sheet.special_abilities, name)?.code;
  return own ?? (attribute && sheet.attributes?.[attribute]) ?? (keyOf(name) === "hull" ? sheet.hull : undefined);
}

/** All that a sheet can throw, its own lines first. Without a sheet, what anyone can. */
export function skillOptions(sheet: Sheet | undefined): { value: string; label: string }[] {
  const own = sheet ? [...sheet.skills, ...sheet.special_abilities].map(({ name }) => name) : [];
  const all = new Map([...own, ...ATTRIBUTES, ...usualSkills(), "Hull"].map((name) => [keyOf(name), name]));
  return [...all.values()]
    .filter((name) => (sheet ? skillCode(sheet, name) : attributeOf(name)))
    .map((value) => ({ value, label: `${skillName(value)} ${(sheet && skillCode(sheet, value)) ?? ""}`.trim() }));
}

export function optionsOf(table: D6Table): Schemas["D6Options"] {
  return table.info.options.d6!;
}

/** By name: the state lists them by id, and an id that the server makes up is random. */
export function inPlay(table: D6Table): Character[] {
  return table.state.characters.filter(({ retired }) => !retired).sort(byName);
}

export function characterOf(table: D6Table, id: string | null | undefined): Character | undefined {
  return table.state.characters.find((each) => each.id === id);
}

export function isVehicle(who: Character | undefined): boolean {
  return who?.sheet?.kind === "vehicle";
}

export function running(table: D6Table): Fight[] {
  return table.state.fights.filter(({ over }) => !over);
}

/** The fight that a roll is filed in: the latest that this one takes part in, or else the latest. */
export function fightOf(table: D6Table, id: string | null | undefined): Fight | undefined {
  const fights = running(table).reverse();
  return fights.find(({ participants }) => participants.some((each) => each.id === id)) ?? fights[0];
}

export function runsFights(table: D6Table): boolean {
  return table.info.options.refereed ? table.isMj : table.plays;
}

/** May heal, award and correct. */
export function keeps(table: D6Table, who: Character): boolean {
  return table.info.options.refereed ? table.isMj : table.manages || table.controls(who.seat);
}

/** A fight hears of the wounds of someone with no sheet only as a round begins: until then, they are in the log. */
export function latestCondition(table: D6Table, fight: Fight, who: Schemas["D6Participant"]): Condition {
  for (let index = table.entries.length - 1; index >= 0 && !who.character; index--) {
    const entry = table.entries[index]!;
    if (entry.fight !== fight.id || entry.visibility !== "public" || table.voidedBy.has(entry.seq)) continue;
    if (entry.d6_round || entry.d6_fight_started) break;
    const change = (entry.d6_attack ?? entry.d6_damage_roll)?.health;
    if (change?.id === who.id) return change.after.condition as Condition;
  }
  return (who.health?.condition ?? "unharmed") as Condition;
}

export function isDown(condition: string | null | undefined): boolean {
  return ["incapacitated", "mortally_wounded", "killed", "destroyed"].includes(condition ?? "");
}
