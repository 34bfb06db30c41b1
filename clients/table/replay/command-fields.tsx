/** A form for any logged command, from the fields that its replay step lists. Amendments and what-ifs share it. */

import { gameOf } from "../games/index.ts";
import { Mistake } from "../kit/extras.tsx";
import { Check, Fold, NumberField, type Schemas, Select, TextField, useFetched, useTable } from "../kit/index.ts";
import { say } from "../words.ts";
import { fieldName, valueName } from "./terms.ts";

type CommandField = Schemas["CommandField"];

/** New values by path, as JSON text. `null` leaves the field out. */
export type Edits = Record<string, string | null>;

export function useCommandFields(seq: number | undefined) {
  const table = useTable();
  return useFetched(
    (signal) =>
      seq !== undefined &&
      table.seat.get("/replay", { query: { after: seq - 1, until: seq }, signal }).then(({ steps }) => steps[0]),
    [seq],
    100,
  );
}

export function withEdits(command: object, edits: Edits): Record<string, unknown> {
  const edited = structuredClone(command) as Record<string, any>;
  for (const [path, text] of Object.entries(edits)) {
    const steps = path.match(/[^.[\]]+/g)!;
    const parent = steps.slice(0, -1).reduce((part, step) => part[step], edited);
    try {
      parent[steps.at(-1)!] = JSON.parse(text ?? "null");
    } catch {
      throw new Mistake(say('Write it as JSON, such as ["a", "b"].', 'Écrivez-le en JSON, comme ["a", "b"].'), path);
    }
  }
  return edited;
}

/** Left-out fields that disputes are often about. */
const USUAL = /(^|\.)(difficulty|modifier|threshold)$/;

const A_CHARACTER = /(^|\.)(character|hero|target|a|b)$/;
const PARTS = ["actor", "opponent", "damage", "resistance"];

/** The command's own fields, then its parts in the order that they are thrown, each ending with its modifier. */
function rank({ field }: CommandField): number {
  const [part = "", ...rest] = field.split(".");
  return rest.length ? 3 + 2 * PARTS.indexOf(part) + Number(rest[0] === "modifier" && PARTS.includes(part)) : 0;
}

interface Props {
  fields: CommandField[];
  edits: Edits;
  onChange(edits: Edits): void;
  /** Another name under which the server may refuse a field. */
  alias?(path: string): string | undefined;
}

export function CommandFields({ fields, edits, onChange, alias }: Props) {
  const input = (field: CommandField) => (
    <CommandInput
      key={field.field}
      field={field}
      name={[field.field, alias?.(field.field) ?? []].flat()}
      text={field.field in edits ? edits[field.field]! : (field.value ?? null)}
      onChange={(text) => {
        const { [field.field]: _, ...others } = edits;
        onChange(text === (field.value ?? null) ? others : { ...edits, [field.field]: text });
      }}
    />
  );
  // A throw against an opponent takes no difficulty.
  const opposed = fields.some(({ field, value }) => field.startsWith("opponent.") && value !== undefined);
  const isMain = ({ field, value, kind }: CommandField) =>
    (USUAL.test(field) && !(opposed && field === "difficulty")) ||
    (value !== undefined && kind !== "list" && kind !== "object" && !/(^|\.)(id|seat|name|fight)$/.test(field));
  const main = fields.filter(isMain).sort((a, b) => rank(a) - rank(b));
  const others = fields.filter((field) => !isMain(field));
  return (
    <>
      <div class="edits">{main.map(input)}</div>
      {others.length > 0 && (
        <Fold quiet title={say("Other fields", "Autres champs")}>
          <div class="edits">{others.map(input)}</div>
        </Fold>
      )}
    </>
  );
}

function CommandInput(props: {
  field: CommandField;
  name: string[];
  text: string | null;
  onChange(text: string | null): void;
}) {
  const { field, name, text, onChange } = props;
  const table = useTable();
  const shared = { label: fieldName(field.field), name };
  if (field.kind === "list" || field.kind === "object") {
    return (
      <TextField
        verbatim
        {...shared}
        placeholder="JSON"
        value={text ?? ""}
        onChange={(typed) => onChange(typed || null)}
      />
    );
  }
  const value = JSON.parse(text ?? "null") ?? undefined;
  const set = (given: unknown) => onChange(given === undefined || given === "" ? null : JSON.stringify(given));
  if (field.kind === "boolean") {
    return <Check {...shared} value={value} onChange={(on) => set(on || field.value ? on : undefined)} />;
  }
  const cast = gameOf(table.info.ruleset)?.characters?.(table.state) ?? [];
  if (
    !field.choices &&
    A_CHARACTER.test(field.field) &&
    (!field.value || cast.some(({ id }) => JSON.stringify(id) === field.value))
  ) {
    const options = cast.map(({ id, name }) => ({ value: id, label: name }));
    return <Select {...shared} value={value} onChange={set} options={[{ value: undefined, label: "—" }, ...options]} />;
  }
  if (field.choices) {
    const options = field.choices.map((choice) => ({
      value: field.kind === "integer" ? Number(choice) : choice,
      label: valueName(choice),
    }));
    return <Select {...shared} value={value} onChange={set} options={[{ value: undefined, label: "—" }, ...options]} />;
  }
  if (field.kind === "integer") return <NumberField {...shared} value={value} onChange={set} />;
  return <TextField {...shared} multiline={/^(text|story|note)$/.test(field.field)} value={value} onChange={set} />;
}
