/** The fields that any command may carry: who reads it, dice thrown by hand, the call it answers, what it amends. */

import { useState } from "preact/hooks";
import type { Schemas } from "../../typescript/index.ts";
import type { Table } from "../store.ts";
import { say } from "../words.ts";
import { Check, Choice, NumberField, TextField, useFields } from "./fields.tsx";
import { Fold } from "./widgets.tsx";

/** A roll that the command may draw, by its name in the API: `{ name: "actor.wild", label: "Wild die" }`. */
export interface RollName {
  name: string;
  label: string;
}

export interface Offers {
  /** Offer to make the entry secret. */
  secret?: boolean;
  /** The command rolls: offer to enter these dice by hand, to label it, and to amend an entry with it. */
  rolls?: RollName[];
  /** Whether it can answer a called roll. By default, a command with `rolls` can. */
  answers?: boolean;
  /** The entry that it amends. A reason is then asked for, in place of all the rest. */
  amends?: number;
}

/** A refusal that the page makes itself. Throw it from `send`. */
export class Mistake extends Error {
  constructor(
    message: string,
    readonly field?: string,
  ) {
    super(message);
  }
}

type Visibility = "public" | "private" | "blind";

export function useExtras(table: Table | undefined, { secret, rolls, answers = Boolean(rolls), amends }: Offers) {
  const { values, bind, set } = useFields({
    visibility: "public" as Visibility,
    readers: [] as string[],
    label: "",
    amends: undefined as number | undefined,
    reason: "",
  });
  const [faces, setFaces] = useState<Record<string, string>>({});
  const amended = amends ?? values.amends;
  const byHand = table?.mayEnterDice && !amends ? (rolls ?? []) : [];
  const typed = byHand.filter(({ name }) => faces[name]?.trim());
  const hidden = secret && !amended && values.visibility !== "public";

  const fields = () => ({
    visibility: hidden ? values.visibility : undefined,
    readers: hidden && values.visibility === "private" && values.readers.length ? values.readers : undefined,
    entered: typed.length ? typed.map(({ name }) => entered(name, faces[name]!)) : undefined,
    label: values.label.trim() || undefined,
    call: answers && !amended ? table?.answering?.id : undefined,
    amends: amended,
    reason: (amended && values.reason.trim()) || undefined,
  });
  /** Secrecy stays as it was chosen: a forgotten setting then hides a roll, and never shows one. */
  const used = () => {
    setFaces({});
    set({ label: "", amends: undefined, reason: "" });
  };

  const reason = <TextField label={say("Reason for amending", "Motif de la correction")} {...bind("reason")} />;
  if (amends) return { fields, used, view: reason };
  if (!table || !(secret || rolls || answers)) return { fields, used, view: null };

  const inForce = [
    hidden && (values.visibility === "blind" ? say("blind", "à l'aveugle") : say("secret", "secret")),
    typed.length > 0 && say("dice entered", "dés saisis"),
    amended && say(`amends no. ${amended}`, `corrige le n° ${amended}`),
  ].filter(Boolean);
  const others = table.seatOptions.filter(
    ({ value }) => value !== table.seat.id && table.info.seats.find(({ id }) => id === value)?.role !== "mj",
  );
  const view = (
    <>
      {answers && table.called && (
        <div class="answering">
          <Check
            name="call"
            label={`${say("This roll answers the MJ's call", "Ce jet répond à la demande du MJ")}${table.called.purpose ? ` (${table.called.purpose})` : ""}`}
            value={Boolean(table.answering)}
            onChange={(answering) => table.setAnswering(answering)}
          />
        </div>
      )}
      {(secret || rolls) && (
        <Fold quiet title={foldTitle(secret, byHand.length > 0)} badge={inForce.join(" · ")}>
          {secret && (
            <Choice
              label={say("Who sees it", "Qui le voit")}
              {...bind("visibility")}
              {...visibilities(table, values)}
            />
          )}
          {hidden && values.visibility === "private" && others.length > 0 && (
            <div class="row">
              {others.map(({ value, label }) => (
                <Check
                  key={value}
                  name="readers"
                  label={say(`Show ${label} too`, `Montrer aussi à ${label}`)}
                  value={values.readers.includes(value)}
                  onChange={(on) =>
                    set({ readers: values.readers.filter((id) => id !== value).concat(on ? value : []) })
                  }
                />
              ))}
            </div>
          )}
          {byHand.length > 0 && (
            <fieldset class="stack tight">
              <legend>{say("Dice thrown by hand", "Dés lancés à la main")}</legend>
              <div class="fields">
                {byHand.map((roll) => (
                  <TextField
                    key={roll.name}
                    verbatim
                    label={roll.label}
                    name={[
                      `entered:${roll.name}`,
                      ...(typed.includes(roll) ? [`entered[${typed.indexOf(roll)}]`] : []),
                    ]}
                    value={faces[roll.name]}
                    onChange={(text) => setFaces({ ...faces, [roll.name]: text })}
                  />
                ))}
              </div>
              <p class="hint">
                {say(
                  "The faces, such as 4 2 6. Arbitre rolls any that are missing, and the log marks yours.",
                  "Les faces, comme 4 2 6. Arbitre lance celles qui manquent, et le journal signale les vôtres.",
                )}
              </p>
            </fieldset>
          )}
          {rolls && (
            <div class="fields">
              <TextField label={say("What it is for", "Objet du jet")} {...bind("label")} />
              {table.isMj && <NumberField label={say("Amends no.", "Corrige le n°")} min={1} {...bind("amends")} />}
              {amended && reason}
            </div>
          )}
        </Fold>
      )}
    </>
  );
  return { fields, used, view };
}

function foldTitle(secret: boolean | undefined, byHand: boolean): string {
  if (secret && byHand) return say("Secrecy, real dice…", "Secret, vrais dés…");
  if (secret) return say("Secrecy…", "Secret…");
  return byHand ? say("Real dice…", "Vrais dés…") : say("More…", "Plus…");
}

function visibilities(table: Table, { visibility }: { visibility: Visibility }) {
  const { refereed } = table.info.options;
  const options: { value: Visibility; label: string }[] = [
    { value: "public", label: say("Everyone", "Tout le monde") },
    { value: "private", label: say("Secret", "Secret") },
  ];
  if (refereed) options.push({ value: "blind", label: say("MJ only", "MJ seul") });
  const hint = {
    public: undefined,
    private: refereed
      ? say("You, the MJ and the character's player.", "Vous, le MJ et le joueur du personnage.")
      : say("You, and those you name.", "Vous, et ceux que vous désignez."),
    blind: say("No player sees it, not even the one who rolls.", "Aucun joueur ne le voit, pas même celui qui lance."),
  }[visibility];
  return { options, hint };
}

function entered(name: string, text: string): Schemas["EnteredDice"] {
  const faces = text.normalize("NFKC").match(/[^\s,;+/]+/g) ?? [];
  if (faces.every((face) => /^\d{1,6}$/.test(face))) return { name, faces: faces.map(Number) };
  throw new Mistake(
    say("Give the faces as numbers, such as 4 2 6.", "Donnez les faces en chiffres, comme 4 2 6."),
    `entered:${name}`,
  );
}
