/** A fight: its order, its rounds, and those who come and go. */

import { useState } from "preact/hooks";
import { Act, Card, Check, Command, Dialog, Fold, Icon, type Play, type Schemas, Select } from "../../kit/index.ts";
import { TextField, replayHref, say } from "../../kit/index.ts";
import { ConditionBadge } from "./sheet.tsx";
import { CONDITIONS, type Condition, type D6Table, type Fight, inPlay, isDown, isVehicle } from "./sheets.ts";
import { latestCondition, runsFights } from "./sheets.ts";
import { CodeField, rollsOf } from "./sides.tsx";
import { conditionName, fightName, term } from "./words.ts";

type Participant = Schemas["D6Participant"];

export function Order(props: { fight: Fight; conditionOf?(who: Participant): string; mine?: string }) {
  const { fight, conditionOf = (who) => who.health?.condition } = props;
  return (
    <ol class="d6-order" aria-label={say("Order of play", "Ordre du round")}>
      {fight.participants.map((who) => (
        <li key={who.id} class={`${isDown(conditionOf(who)) ? "down" : ""} ${who.seat === props.mine ? "mine" : ""}`}>
          <b title="Initiative">{who.initiative ?? "–"}</b>
          <span class="name">{who.name}</span>
          <ConditionBadge condition={conditionOf(who)} />
        </li>
      ))}
    </ol>
  );
}

const initiativeRolls = (table: D6Table, all: { id: string; name: string }[]) =>
  rollsOf(
    table,
    all.map(({ id, name }) => ({ field: `initiative.${id}`, label: name })),
  );

export function FightCard({ table, fight }: { table: D6Table; fight: Fight }) {
  const [dialog, setDialog] = useState<"join" | "manage">();
  const [told, setTold] = useState<Record<string, Condition>>({});
  const conditionOf = (who: Participant) => told[who.id] ?? latestCondition(table, fight, who);
  const runs = runsFights(table);
  const path = { fight: fight.id };
  const bare = fight.participants.filter(({ character }) => !character);
  const leavers = fight.participants.filter(({ seat }) => runs || table.controls(seat));
  const own = inPlay(table).filter((who) => who.seat === table.seat.id && !isVehicle(who));
  const awaited = table.plays && (!leavers.length || own.some(({ id }) => !leavers.some((each) => each.id === id)));
  const close = () => setDialog(undefined);
  const nextRound = (play: Play) => {
    const news = bare.filter((who) => conditionOf(who) !== who.health?.condition);
    const participants = news.map((who) => ({ id: who.id, condition: conditionOf(who) }));
    return play("/d6/fights/{fight}/rounds", { round: fight.round + 1, participants }, { path });
  };
  const dying = fight.participants
    .filter((who) => table.info.options.d6!.lasting_wounds && conditionOf(who) === "mortally_wounded")
    .map(({ id, name }) => ({ name: `survival.${id}`, label: say(`${name}: survival`, `${name} : survie`) }));
  const next = say("Next round", "Round suivant");
  return (
    <Card
      class="d6-fight"
      title={`${fightName(fight)} · round ${fight.round}`}
      aside={
        <>
          {runs && (
            <Act kind="primary" small send={nextRound} onDone={() => setTold({})}>
              {next}
            </Act>
          )}
          {(runs || awaited) && (
            <button type="button" class="quiet small" onClick={() => setDialog("join")}>
              {runs ? say("Bring in", "Faire entrer") : say("Join", "Rejoindre")}
            </button>
          )}
          {(runs || leavers.length > 0) && (
            <button type="button" class="quiet small" onClick={() => setDialog("manage")}>
              {runs ? say("Manage", "Gérer") : say("Leave", "Quitter")}
            </button>
          )}
          <a
            class="button quiet small"
            href={replayHref(table.info.id, fight.id)}
            aria-label={say("Replay this fight", "Revoir ce combat")}
          >
            <Icon name="replay" />
          </a>
        </>
      }
    >
      <Order {...{ fight, conditionOf }} mine={table.isMj ? undefined : table.seat.id} />
      {dialog === "join" && <StartFight {...{ table, fight }} onClose={close} />}
      {dialog === "manage" && (
        <Dialog title={fightName(fight)} onClose={close}>
          <ul class="list">
            {leavers.map((who) => (
              <li key={who.id}>
                <span class="name">{who.name}</span>
                <Act
                  small
                  label={say(`Take out ${who.name}`, `Retirer ${who.name}`)}
                  send={(play) => play("/d6/fights/{fight}/departures", { participant: who.id }, { path })}
                  onDone={runs ? undefined : close}
                >
                  {say("Take out", "Retirer")}
                </Act>
              </li>
            ))}
          </ul>
          {runs && (
            <Fold title={say("Prepare the next round", "Préparer le round suivant")}>
              <Command
                submit={next}
                send={nextRound}
                onDone={() => (setTold({}), close())}
                rolls={[...initiativeRolls(table, fight.participants), ...dying]}
                answers={false}
              >
                <div class="fields">
                  {bare.map((who) => (
                    <Select
                      key={who.id}
                      label={who.name}
                      value={conditionOf(who)}
                      onChange={(condition) => setTold({ ...told, [who.id]: condition })}
                      options={CONDITIONS.character.map((value) => ({ value, label: conditionName(value) }))}
                    />
                  ))}
                </div>
              </Command>
            </Fold>
          )}
          {runs && (
            <div class="row">
              <Act kind="danger" send={(play) => play("/d6/fights/{fight}/endings", {}, { path })}>
                {say("End the fight", "Terminer le combat")}
              </Act>
            </div>
          )}
        </Dialog>
      )}
    </Card>
  );
}

/** Choose who fights. With `fight`, they join that one. */
export function StartFight({ table, fight, onClose }: { table: D6Table; fight?: Fight; onClose(): void }) {
  const [name, setName] = useState("");
  const [ticked, setTicked] = useState<Record<string, boolean>>({});
  const [bare, setBare] = useState<{ id: string; name: string; perception: string }[]>([]);
  const offered = inPlay(table).filter(
    ({ id, seat }) =>
      (runsFights(table) || table.controls(seat)) && !fight?.participants.some((each) => each.id === id),
  );
  // Whoever is hidden comes in only by a tick, since a fight makes them known.
  const usual = offered.filter((who) => who.can_act && !who.hidden && !isVehicle(who) && !(fight && table.isMj));
  const chosen = offered.filter((who) => ticked[who.id] ?? usual.includes(who));
  const named = bare.filter((each) => each.name.trim());
  const participants = [...chosen.map(({ id }) => ({ character: id })), ...named];
  const cell = (who: (typeof bare)[number], key: "name" | "perception") => ({
    name: named.includes(who) ? `participants[${chosen.length + named.indexOf(who)}].${key}` : undefined,
    value: who[key],
    onChange: (text: string) => setBare(bare.map((each) => (each === who ? { ...who, [key]: text } : each))),
  });
  const addBare = () => setBare([...bare, { id: `extra-${table.seq}-${bare.length + 1}`, name: "", perception: "2D" }]);
  return (
    <Dialog
      title={fight ? say("Into the fight", "Entrer dans le combat") : say("Start a fight", "Lancer un combat")}
      onClose={onClose}
    >
      <Command
        submit={say("Roll initiative", "Lancer l'initiative")}
        disabled={!participants.length}
        send={(play) =>
          fight
            ? play("/d6/fights/{fight}/arrivals", { participants }, { path: { fight: fight.id } })
            : play("/d6/fights", { participants, name: name.trim() || undefined })
        }
        onDone={onClose}
        rolls={initiativeRolls(table, [...chosen.filter((who) => !isVehicle(who)), ...named])}
        answers={false}
      >
        {!fight && (
          <TextField label={say("Name of the fight", "Nom du combat")} name="name" value={name} onChange={setName} />
        )}
        <fieldset class="stack tight">
          <legend>{say("Who fights", "Qui se bat")}</legend>
          {offered.map((who) => (
            <Check
              key={who.id}
              label={who.name}
              hint={
                who.hidden &&
                say(
                  "Hidden until now: the players will learn the name.",
                  "Caché jusqu'ici : les joueurs apprendront son nom.",
                )
              }
              name={chosen.includes(who) ? `participants[${chosen.indexOf(who)}]` : undefined}
              value={chosen.includes(who)}
              onChange={(on) => setTicked({ ...ticked, [who.id]: on })}
            />
          ))}
          {bare.map((who) => (
            <div key={who.id} class="fields">
              <TextField label={term("name")} {...cell(who, "name")} />
              <CodeField label="Perception" {...cell(who, "perception")} required={named.includes(who)} />
            </div>
          ))}
          <button type="button" class="quiet small d6-add" onClick={addBare}>
            <Icon name="plus" />
            {say("Someone with no sheet", "Un figurant sans fiche")}
          </button>
        </fieldset>
      </Command>
    </Dialog>
  );
}
