/** The point-buy: a new sheet, or changes to one. */

import { Check, Choice, Command, type CommandBody, Dialog, Fold, Meter, Notice, type Play } from "../../kit/index.ts";
import { Select, Stepper, TextField, count, say, signed, useFields } from "../../kit/index.ts";
import { ARMOUR_BONUS, BOTH_HANDS, type Character, type DeTable, WEAPON_BONUS } from "./model.ts";
import { budgetAt, capAt, directs, hindered, noPoints, toggled, useSpells } from "./model.ts";
import { archetype, armour, characteristics, element, gift, nature, weapon } from "./terms.ts";

export interface Editing {
  /** The sheet to change. Without it, a new one is made. */
  character?: Character;
  hunter?: Character;
  npc?: boolean;
}

type Correction = CommandBody<"/de-jdr/characters/{character}/corrections">;

/** A hidden sheet is changed in secret. Its own player still reads it. */
export function secrecy(table: DeTable, character: Character): "blind" | "private" | undefined {
  if (!character.sheet_hidden) return undefined;
  return table.info.seats.find(({ id }) => id === character.seat)?.role === "mj" ? "blind" : "private";
}

function sheetOf({ character, hunter, npc }: Editing) {
  const plain = character || hunter || npc;
  return {
    archetype: character?.archetype ?? (plain ? undefined : "warrior"),
    level: character?.level ?? 1,
    characteristics: character?.characteristics ?? noPoints(),
    weapon: character?.weapon ?? "common",
    armour: character?.armour ?? "none",
    shield: character?.shield ?? false,
    npc: character?.npc ?? hunter?.npc ?? npc ?? false,
    nature: character?.nature ?? "living",
    immunities: character?.immunities ?? [],
  };
}

function changes<T extends object>(before: T, after: T): Partial<T> {
  const differs = ([key, value]: [string, unknown]) => JSON.stringify(value) !== JSON.stringify(before[key as keyof T]);
  return Object.fromEntries(Object.entries(after).filter(differs)) as Partial<T>;
}

export function Editor(props: Editing & { table: DeTable; onMade(id: string): void; onClose(): void }) {
  const { table, character, hunter } = props;
  const before = sheetOf(props);
  const { values, bind, set } = useFields({
    ...before,
    name: character?.name ?? "",
    seat: table.seat.id,
    hidden: hunter?.hidden ?? false,
  });
  const { name, seat, hidden, ...sheet } = values;
  const director = directs(table);
  const free = director || !character;
  const animal = Boolean(hunter ?? character?.companion_of);
  const left = budgetAt(sheet.level) - Object.values(sheet.characteristics).reduce((sum, points) => sum + points, 0);
  const limits = table.info.options.de_jdr?.proficiencies.find((each) => each.archetype === sheet.archetype);
  const spellElements = useSpells(table).flatMap((spell) => spell.element?.toLowerCase() ?? []);
  const elements = new Map([...spellElements, ...before.immunities].map((each) => [element(each), each]));
  const noShield = BOTH_HANDS.includes(sheet.weapon) || (limits?.shield === false && !before.shield);
  const gear = (words: typeof weapon | typeof armour, bonus: Record<string, number>, listed: unknown, kept: string[]) =>
    words.options().map(({ value, label }) => ({
      value: value as string,
      label: `${label} (${signed(bonus[value] ?? 0)})`,
      disabled: Array.isArray(listed) && ![...listed, ...kept].includes(value),
    }));

  async function send(play: Play) {
    if (!character) {
      const owner = hunter ? { companion_of: hunter.id } : { seat };
      const request = { ...sheet, ...owner, name, visibility: hidden ? "blind" : undefined };
      const made = await play("/de-jdr/characters", request as CommandBody<"/de-jdr/characters">);
      return props.onMade(made.de_jdr_character_created!.character);
    }
    const correct = (request: object) =>
      play("/de-jdr/characters/{character}/corrections", request as Correction, { path: { character: character.id } });
    const changed = changes(before, sheet);
    const visibility = secrecy(table, character);
    if (Object.keys(changed).length > 0) await correct({ ...changed, visibility });
    // A name that the players know is public, even when the sheet is not.
    if (name.trim() !== character.name) await correct({ name, visibility: character.hidden ? visibility : undefined });
  }

  const made = hunter
    ? say("New companion", "Nouveau compagnon")
    : props.npc
      ? say("New NPC", "Nouveau PNJ")
      : say("New character", "Nouveau personnage");
  return (
    <Dialog title={character?.name ?? made} onClose={props.onClose}>
      <Command
        submit={character ? say("Save", "Enregistrer") : say("Create", "Créer")}
        send={send}
        onDone={props.onClose}
      >
        <div class="fields">
          <TextField required label={say("Name", "Nom")} {...bind("name")} />
          {free && <Stepper label={say("Level", "Niveau")} min={1} max={100} {...bind("level")} />}
          {director && !character && !hunter && !props.npc && (
            <Select label={say("Played by", "Joué par")} {...bind("seat")} options={table.seatOptions} />
          )}
        </div>
        {table.isMj && !character && (sheet.npc || hunter?.hidden) && (
          <Check
            label={say("Hidden opponent", "Adversaire caché")}
            {...bind("hidden")}
            hint={say(
              "Players learn its name when it enters a fight, and then only the values that it rolls.",
              "Les joueurs apprennent son nom à son entrée en combat, puis seulement les valeurs de ses jets.",
            )}
          />
        )}
        {free && !animal && (
          <Choice
            label={say("Archetype", "Archétype")}
            {...bind("archetype")}
            hint={sheet.archetype && gift(sheet.archetype)}
            options={[
              ...(sheet.npc && !character?.archetype ? [{ value: undefined, label: say("None", "Aucun") }] : []),
              ...archetype.options(),
            ]}
          />
        )}
        <div class="stack tight">
          {sheet.npc ? (
            <p class="hint">{say("An NPC has no limit on points.", "Un PNJ n'a pas de limite de points.")}</p>
          ) : (
            <div class="de-budget">
              <b role="status" class={left < 0 ? "bad" : undefined}>
                {left < 0
                  ? count(-left, ["point too many", "points too many"], ["point de trop", "points de trop"])
                  : count(left, ["point left", "points left"], ["point à répartir", "points à répartir"])}
              </b>
              <span class="hint">
                {say(`at most ${capAt(sheet.level)} in each`, `${capAt(sheet.level)} au plus dans chacune`)}
              </span>
              <Meter label="Points" value={left} max={budgetAt(sheet.level)} tone="warn" />
            </div>
          )}
          <div class="de-buy">
            {characteristics().map(({ value: key, label }) => {
              const points = sheet.characteristics[key];
              return (
                <Stepper
                  key={key}
                  label={label}
                  name={`characteristics.${key}`}
                  value={points}
                  min={free ? 0 : before.characteristics[key]}
                  max={sheet.npc ? 1000 : Math.min(capAt(sheet.level), points + left)}
                  onChange={(points) => set({ characteristics: { ...sheet.characteristics, [key]: points } })}
                />
              );
            })}
          </div>
        </div>
        <div class="fields">
          <Select
            label={say("Weapon, for Melee", "Arme, pour la Mêlée")}
            {...bind("weapon")}
            onChange={(weapon) => set({ weapon, shield: sheet.shield && !BOTH_HANDS.includes(weapon) })}
            options={gear(weapon, WEAPON_BONUS, limits?.weapons, ["unarmed", character?.weapon ?? ""])}
          />
          <Select
            label={say("Armour, for Defence", "Armure, pour la Défense")}
            {...bind("armour")}
            options={gear(armour, ARMOUR_BONUS, limits?.armours, ["none", character?.armour ?? ""])}
          />
          <Check label={say("Shield (+1)", "Bouclier (+1)")} {...bind("shield")} disabled={noShield && !sheet.shield} />
        </div>
        {hindered(sheet) && (
          <Notice tone="warn">
            {say("This armour rules out the archetype's ability.", "Cette armure interdit la capacité de l'archétype.")}
          </Notice>
        )}
        {director && (
          <Fold title={say("Nature and immunities", "Nature et immunités")} open={sheet.npc || undefined}>
            <Choice label="Nature" {...bind("nature")} options={nature.options()} />
            <fieldset class="row">
              <legend>{say("Immune to", "Insensible à")}</legend>
              {[...elements].map(([label, each]) => (
                <Check
                  key={each}
                  label={label}
                  value={sheet.immunities.includes(each)}
                  onChange={(on) => set({ immunities: toggled(sheet.immunities, each, on) })}
                />
              ))}
            </fieldset>
            {character && (
              <Check label={say("An NPC, with no limit on points", "PNJ, sans limite de points")} {...bind("npc")} />
            )}
          </Fold>
        )}
      </Command>
    </Dialog>
  );
}
