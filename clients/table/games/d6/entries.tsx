/** An entry's dice in the log, and what can still be done about them. */

import {
  Act,
  type EntryView,
  Fold,
  type Play,
  type Schemas,
  Throw,
  type ThrowProps,
  diceOf,
  say,
  signed,
} from "../../kit/index.ts";
import { type D6Table, characterOf, optionsOf, skillName } from "./sheets.ts";
import { conditionName, labelled, poolName } from "./words.ts";

type Thrown = Schemas["D6Throw"];

const ROUTES: Record<string, string> = {
  d6_check: "/d6/checks",
  d6_opposed_roll: "/d6/opposed-rolls",
  d6_damage_roll: "/d6/damage-rolls",
  d6_attack: "/d6/attacks",
  d6_fight_started: "/d6/fights",
  d6_fight_joined: "/d6/fights/{fight}/arrivals",
  d6_round: "/d6/fights/{fight}/rounds",
};
/** How many entries back a Character Point is offered at a tap, and at all. */
const JUST_NOW = 3;
const LATELY = 12;

function initiativeOf(entry: EntryView) {
  return entry.d6_fight_started ?? entry.d6_fight_joined ?? entry.d6_round;
}

function poolsOf(entry: EntryView): Thrown[] {
  const event: Partial<Record<"actor" | "opponent" | "damage" | "resistance", Thrown>> =
    entry.d6_check ?? entry.d6_opposed_roll ?? entry.d6_damage_roll ?? entry.d6_attack ?? {};
  const pools = [event.actor, event.opponent, event.damage, event.resistance].filter((each) => each !== undefined);
  return initiativeOf(entry)?.initiative ?? pools;
}

function purposeOf({ pool, skill, weapon }: Thrown): string {
  if (pool.startsWith("initiative.")) return "Initiative";
  if (pool === "damage") return weapon ? `${poolName(pool)} (${weapon})` : poolName(pool);
  return skill && pool !== "resistance" ? skillName(skill) : poolName(pool);
}

function titleOf(each: Thrown): string {
  return [each.name, purposeOf(each)].filter(Boolean).join(" · ");
}

export function throws(entry: EntryView): ThrowProps[] | undefined {
  const { d6_check: check, d6_opposed_roll: opposed, d6_attack: attack } = entry;
  const won =
    check?.success ?? attack?.hit ?? (opposed && opposed.winner !== "draw" ? opposed.winner === "actor" : undefined);

  // Entered faces come first in a roll, and a tie-break goes on along the same roll.
  const entered = new Map(entry.rolls?.map(({ name, entered }) => [name, entered]));
  const byHand = (name: string) => entered.set(name, (entered.get(name) ?? 0) - 1).get(name)! >= 0;
  const drawn = (each: Thrown, title = titleOf(each)): ThrowProps => ({
    title: [
      `${title} ${each.code}`,
      each.force_point && say("Force Point", "point de Force"),
      each.complication && "complication",
    ]
      .filter(Boolean)
      .join(" · "),
    dice: each.dice.map((die) => ({
      ...die,
      entered: byHand(each.pool + (die.role === "wild" ? ".wild" : die.role === "point" ? ".points" : "")),
    })),
    plus: [each.pips, each.modifier].filter(Boolean).map(signed).join(" ") || undefined,
    total: each.total,
    tone: each.pool !== "actor" || won === undefined ? undefined : won ? "good" : "bad",
  });
  const survival = (entry.d6_round?.survival ?? []).map(({ id, name, total, killed }): ThrowProps => {
    const dice = diceOf(entry.rolls?.find((roll) => roll.name === `survival.${id}`));
    return { title: `${name} · ${say("Survival", "Survie")}`, dice, total, tone: killed ? "bad" : "good" };
  });
  const all = [
    ...survival,
    ...poolsOf(entry).map((each) => drawn(each)),
    ...(initiativeOf(entry)?.tie_breaks ?? []).map((each) =>
      drawn(each, `${each.name} · ${say("Tie-break", "Départage")}`),
    ),
  ];
  return all.length ? all : undefined;
}

/** An attack's text spells out four sums. With the dice drawn, its outcome is enough, and it comes first. */
export function told(entry: EntryView) {
  const { d6_attack: attack, label } = entry;
  if (!attack) return undefined;
  const { actor, hit, target_name, difficulty, margin, result, health } = attack;
  const worse = health && health.after.condition !== result && health.after.condition !== health.before.condition;
  const aim = [actor.name, hit ? say("hits", "touche") : say("misses", "rate"), target_name].filter(Boolean).join(" ");
  const details = [
    label,
    difficulty !== undefined && say(`difficulty ${difficulty}`, `difficulté ${difficulty}`),
    margin !== undefined && say(`damage margin ${signed(margin)}`, `écart aux dégâts ${signed(margin)}`),
    worse && labelled(say("now", "désormais"), conditionName(health.after.condition).toLowerCase()),
  ].filter(Boolean);
  return (
    <>
      <p class="entry-text">
        <b>{result ? labelled(aim, conditionName(result).toLowerCase()) : aim}</b>
        {details.length > 0 && <span class="muted"> ({details.join(", ")})</span>}
      </p>
      {throws(entry)!.map((each) => (
        <Throw {...each} />
      ))}
    </>
  );
}

function mayTakePoint(table: D6Table, entry: EntryView, each: Thrown): boolean {
  const all = poolsOf(entry);
  const who = characterOf(table, each.character);
  // A secret entry cannot take a point from a sheet that everyone sees.
  if (who && !who.sheet_hidden && entry.visibility !== "public" && !table.opened.has(entry.seq)) return false;
  const forced = all.some(
    (other) => other.force_point && other.character === each.character && other.name === each.name,
  );
  const left = each.character ? (who?.sheet?.character_points ?? 0) : 1;
  const room = each.character_points < optionsOf(table).max_character_points;
  return table.controls(who?.seat ?? each.seat) && left > 0 && room && !forced;
}

/** The entry's own command again, on the same dice, with the other reading for one pool. */
function reread(play: Play, entry: EntryView, { pool, wild_one: was }: Thrown) {
  const logged = JSON.parse(entry.body!).command;
  const { fight: _, ...command } = logged[logged.type];
  const wild_one = was === "cancel" ? "complication" : "cancel";
  const id = pool.replace("initiative.", "");
  const joined = (entry.d6_fight_started ?? entry.d6_fight_joined)?.joined;
  if (initiativeOf(entry)) {
    const all: { id?: string }[] = (command.participants ??= []);
    const listed = joined ? all[joined.indexOf(id)] : all.find((each) => each.id === id);
    Object.assign(listed ?? all[all.push({ id }) - 1]!, { wild_one });
  } else command[pool] = { ...command[pool], wild_one };
  const reason = say("The other reading of the wild 1", "L'autre lecture du 1 au dé libre");
  const amendment = { ...command, label: entry.label, amends: entry.seq, reason };
  return play(ROUTES[entry.type!] as "/d6/fights/{fight}/rounds", amendment, { path: { fight: entry.fight! } });
}

export function Actions({ table, entry }: { table: D6Table; entry: EntryView }) {
  const all = poolsOf(entry);
  const age = table.seq - entry.seq;
  const open = age < LATELY ? all.filter((each) => mayTakePoint(table, entry, each)) : [];
  const ones = table.isMj && entry.body ? all.filter(({ totals }) => totals.cancel !== totals.complication) : [];
  const named = all.length > 1 || initiativeOf(entry) !== undefined;
  const point = (each: Thrown) => (
    <Act
      key={each.pool}
      small
      send={(play) => play("/follow-ups", { seq: entry.seq, pool: each.pool, character_points: 1 })}
    >
      {say("+1 Character Point", "+1 point de personnage")}
      {named && ` · ${table.isMj ? titleOf(each) : purposeOf(each)}`}
    </Act>
  );
  const reading = (each: Thrown) => (
    <Act key={`wild:${each.pool}`} small send={(play) => reread(play, entry, each)}>
      {each.wild_one === "cancel"
        ? say(
            `Count the wild 1 (total ${each.totals.complication})`,
            `Compter le 1 du dé libre (total ${each.totals.complication})`,
          )
        : say(
            `Cancel the wild 1 (total ${each.totals.cancel})`,
            `Annuler le 1 du dé libre (total ${each.totals.cancel})`,
          )}
      {named && ` · ${titleOf(each)}`}
    </Act>
  );
  const fresh = age < JUST_NOW && !initiativeOf(entry);
  const atHand = (each: Thrown) => fresh && !table.isMj && Boolean(each.character || each.pool === "actor");
  const shown = [...open.filter(atHand).map(point), ...(fresh ? ones.map(reading) : [])];
  const folded = [...open.filter((each) => !atHand(each)).map(point), ...(fresh ? [] : ones.map(reading))];
  return (
    <>
      {shown.length > 0 && <div class="row d6-actions">{shown}</div>}
      {folded.length > 0 && (
        <Fold quiet title={say("Change this roll…", "Modifier ce jet…")}>
          <div class="row d6-actions">{folded}</div>
        </Fold>
      )}
    </>
  );
}
