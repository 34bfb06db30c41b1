/** A form for any logged command, from the fields that its replay step lists. Amendments and what-ifs share it. */

import { Refused } from "../kit/command.tsx";
import { Fold, type Schemas, useFetched, useTable } from "../kit/index.ts";
import { type Shape, requestOf } from "../log/requests.ts";
import { say } from "../words.ts";
import { Input, useChoices } from "./inputs.tsx";
import { fieldName } from "./terms.ts";

type CommandField = Schemas["CommandField"];

const stepsOf = (path: string) => path.match(/[^.[\]]+/g)!;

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
    const steps = stepsOf(path);
    const parent = steps.slice(0, -1).reduce((part, step) => part[step], edited);
    parent[steps.at(-1)!] = JSON.parse(text ?? "null");
  }
  return edited;
}

/** Left-out fields that disputes are often about. */
const USUAL = /(^|\.)(difficulty|modifiers?|threshold|test_luck)$/;

const PARTS = ["actor", "opponent", "damage", "resistance"];

/** The command's own fields, then its parts in the order that they are thrown, each ending with its modifier. */
function rank({ field }: CommandField): number {
  const [part = "", ...rest] = field.split(".");
  return rest.length ? 3 + 2 * PARTS.indexOf(part) + Number(rest[0] === "modifier" && PARTS.includes(part)) : 0;
}

interface Props {
  seq: number;
  fields: CommandField[];
  edits: Edits;
  onChange(edits: Edits): void;
  /** Another name under which the server may refuse a field. */
  alias?(path: string): string | undefined;
}

function shapeAt(shape: Shape | undefined, path: string): Shape | undefined {
  return stepsOf(path).reduce((part, step) => part?.items ?? part?.properties?.[step], shape);
}

export function CommandFields({ seq, fields, edits, onChange, alias }: Props) {
  const table = useTable();
  const choicesAt = useChoices();
  const valueOf = ({ field, value }: CommandField) => JSON.parse((field in edits ? edits[field] : value) ?? "null");
  // A step does not say what goes in a list, or in a part that was left out.
  const needsShape = fields.some(
    (field) =>
      (field.kind === "list" && valueOf(field)?.length && !choicesAt(field.field)) ||
      (field.kind === "object" && valueOf(field)),
  );
  const request = useFetched(async () => {
    if (!needsShape) return undefined;
    const entry =
      table.entry(seq) ?? (await table.seat.get("/entries/{seq}", { path: { seq }, query: { proof: true } }));
    return requestOf(JSON.parse(entry.body!).command.type);
  }, [seq, needsShape]);
  const input = (field: CommandField) => (
    <Input
      key={field.field}
      path={field.field}
      label={fieldName(field.field)}
      alias={alias?.(field.field)}
      shape={{
        ...shapeAt(request.value?.shape, field.field),
        type: field.kind === "list" ? "array" : field.kind,
        enum: field.choices?.map((choice) => (field.kind === "integer" ? Number(choice) : choice)),
      }}
      choicesAt={choicesAt}
      before={JSON.parse(field.value ?? "null") ?? undefined}
      value={valueOf(field) ?? undefined}
      onChange={(value) => {
        const text = value === undefined ? null : JSON.stringify(value);
        const { [field.field]: _, ...others } = edits;
        onChange(text === (field.value ?? null) ? others : { ...edits, [field.field]: text });
      }}
    />
  );
  // A throw against an opponent takes no difficulty.
  const opposed = fields.some(({ field, value }) => field.startsWith("opponent.") && value !== undefined);
  const isMain = ({ field, value }: CommandField) =>
    (USUAL.test(field) && !(opposed && field === "difficulty")) ||
    (value !== undefined && value !== "[]" && !/(^|\.)(id|seat|name|fight)$/.test(field));
  const main = fields.filter(isMain).sort((a, b) => rank(a) - rank(b));
  const others = fields.filter((field) => !isMain(field));
  return (
    <>
      {request.error && <Refused error={request.error} />}
      <div class="edits">{main.map(input)}</div>
      {others.length > 0 && (
        <Fold quiet title={say("Other fields", "Autres champs")}>
          <div class="edits">{others.map(input)}</div>
        </Fold>
      )}
    </>
  );
}
