/** What a request will throw, as far as this seat can tell. The odds routes take bare codes, so sheets are read here. */

import type { Schemas } from "../../kit/index.ts";
import { type D6Table, DIE, characterOf, keyOf, named, optionsOf, pipsOf, skillCode, spell } from "./sheets.ts";

export type Pool = Schemas["D6Pool"];
export type Damage = Schemas["D6Damage"];

export interface Plan {
  code: string;
  odds: Schemas["D6OddsPool"];
}

/** A pool is absent when it is on a secret sheet, is not a code, or has no dice left. */
export type Plans = Partial<Record<"actor" | "opponent" | "damage" | "resistance", Plan>>;

const SCALES: Record<string, number> = { speeder: 2, walker: 4, starfighter: 6, capital_ship: 12, death_star: 24 };
const WOUNDS: Record<string, number> = { wounded: 1, wounded_twice: 2 };

function gap(smaller: string | undefined, larger: string | undefined): number {
  return DIE * Math.max(0, (SCALES[larger ?? ""] ?? 0) - (SCALES[smaller ?? ""] ?? 0));
}

function plan(pool: Pool | Damage, base: number | undefined, added: number, doubled: unknown): Plan | undefined {
  if (base === undefined) return undefined;
  const split = (pips: number) => [Math.floor(pips / DIE), ((pips % DIE) + DIE) % DIE] as const;
  const gear = added + DIE * (pool.bonus_dice ?? 0);
  const [dice, pips] = doubled
    ? [2 * split(base)[0] + split(gear)[0], 2 * split(base)[1] + split(gear)[1]]
    : split(base + gear);
  if (dice < 1) return undefined;
  const odds = { code: `${dice}D`, modifier: pips + (pool.modifier ?? 0), character_points: pool.character_points };
  return { code: spell(dice, pips), odds };
}

function ownCode(table: D6Table, pool: Pool, skill: string): { base: number | undefined; bonus: number } {
  const sheet = characterOf(table, pool.character)?.sheet;
  const bonuses = (sheet?.special_abilities ?? [])
    .filter(({ name, skills }) => skills.map(keyOf).includes(keyOf(skill)) && !pool.without_abilities?.includes(name))
    .map(({ bonus }) => pipsOf(bonus) ?? 0);
  const code = sheet ? skillCode(sheet, skill) : /d/i.test(pool.code ?? "") ? pool.code : undefined;
  return { base: pipsOf(code), bonus: bonuses.reduce((sum, each) => sum + each, 0) };
}

function diceLost(table: D6Table, pool: Pool): number {
  if (!optionsOf(table).lasting_wounds) return 0;
  const health = characterOf(table, pool.character)?.health;
  const stunned = health ? health.stunned_rounds > 0 : pool.condition === "stunned";
  const ionised = Boolean(characterOf(table, pool.vehicle)?.health.stunned_rounds);
  return (WOUNDS[health?.condition ?? pool.condition ?? ""] ?? 0) + Number(stunned) + Number(ionised);
}

export function planAction(table: D6Table, pool: Pool, added = 0): Plan | undefined {
  const { base, bonus } = ownCode(table, pool, pool.skill ?? "");
  const lost = (pool.actions ?? 1) - 1 + diceLost(table, pool);
  return plan(pool, base, bonus + added - DIE * lost, pool.force_point);
}

function scaleOf(table: D6Table, pool: Pool): string | undefined {
  return pool.scale ?? characterOf(table, pool.vehicle ?? pool.character)?.sheet?.scale;
}

export function planOpposed(table: D6Table, { actor, opponent, kind }: Schemas["D6RollOpposedRequest"]): Plans {
  const [ours, theirs] = kind === "attack" ? [scaleOf(table, actor), scaleOf(table, opponent)] : [];
  return {
    actor: planAction(table, actor, gap(ours, theirs)),
    opponent: planAction(table, opponent, gap(theirs, ours)),
  };
}

type Blow = Pick<Schemas["D6MakeAttackRequest"], "actor" | "damage" | "opponent"> & { resistance: Pool };

/** For damage alone, `actor` is whoever holds the weapon. */
export function planAttack(table: D6Table, { actor, damage, opponent, resistance }: Blow): Plans {
  const sheet = characterOf(table, actor.character)?.sheet;
  const mount = characterOf(table, actor.vehicle)?.sheet;
  const mounted = named(mount?.weapons, damage.weapon);
  const weapon = mounted ?? named(sheet?.weapons, damage.weapon);
  const holder = mounted || (damage.code && mount) ? mount : sheet;
  const ours = actor.scale ?? damage.scale ?? weapon?.scale ?? holder?.scale;
  const theirs = scaleOf(table, resistance);

  const code = damage.code ?? weapon?.damage ?? "VIG";
  const melee = /^\s*(?:vigueur|vig|strength|str)(.*)/i.exec(code);
  const base = pipsOf(melee ? (damage.strength ?? sheet?.attributes?.strength) : code);
  const added = (pipsOf(melee?.[1]) ?? 0) + gap(theirs, ours);
  const type = damage.damage_type ?? weapon?.damage_type ?? (melee ? "physical" : "energy");

  const victim = characterOf(table, resistance.character)?.sheet;
  const own = ownCode(table, resistance, victim?.hull ? "Hull" : "Strength");
  const armour = pipsOf(resistance.armour ?? victim?.armour?.[type as "physical" | "energy"]) ?? 0;
  // A Force Point covers the dodge and the resistance alike, when they are the same character's.
  const same = opponent && opponent.character === resistance.character;
  const force_point = resistance.force_point || (same && opponent.force_point);
  const dodge = opponent && { ...opponent, force_point: same ? force_point : opponent.force_point };
  return {
    actor: planAction(table, actor, gap(ours, theirs)),
    opponent: dodge ? planAction(table, dodge, gap(theirs, ours)) : undefined,
    damage: plan(damage, base, added, melee && (actor.force_point || damage.force_point)),
    resistance: plan(resistance, own.base, own.bonus + armour + gap(ours, theirs), force_point),
  };
}
