/** Amending any entry: its logged command, with some fields changed, goes back to its own route. */

import { useState } from "preact/hooks";
import { Refused } from "../kit/command.tsx";
import { Command, Dialog, type EntryView, type Play, useFetched, useTable } from "../kit/index.ts";
import { CommandFields, type Edits, useCommandFields, withEdits } from "../replay/command-fields.tsx";
import { server } from "../route.ts";
import { say } from "../words.ts";
import { type CorrectionProps, Quoted, useDependants } from "./corrections.tsx";
/** A command's request is named after its type, but for these. */
import REQUESTS from "./requests.json";

interface OpenApi {
  paths: Record<string, { post?: { requestBody?: { content: Record<string, { schema: { $ref?: string } }> } } }>;
  components: { schemas: Record<string, { properties: object }> };
}

/** The route that takes a type of command, and the fields that it accepts. */
function routeOf(type: string, { paths, components }: OpenApi): { route: string; accepted: string[] } {
  const wanted = `${(REQUESTS as Record<string, string>)[type] ?? type.replaceAll("_", "")}Request`.toLowerCase();
  for (const [path, { post }] of Object.entries(paths)) {
    const schema = post?.requestBody?.content["application/json"]?.schema.$ref?.split("/").at(-1);
    if (schema?.toLowerCase() !== wanted) continue;
    return {
      route: path.replace("/v1/sessions/{session}", ""),
      accepted: Object.keys(components.schemas[schema]!.properties),
    };
  }
  throw new Error(say("This entry cannot be amended. Void it.", "Cette entrée ne peut pas être corrigée. Annulez-la."));
}

function amend(play: Play, entry: EntryView, edits: Edits, openApi: OpenApi) {
  const { command } = JSON.parse(entry.body!);
  const { route, accepted } = routeOf(command.type, openApi);
  const fields = withEdits(command[command.type], edits);
  const body = Object.fromEntries(Object.entries(fields).filter(([name]) => accepted.includes(name)));
  const path = Object.fromEntries(Object.entries(fields).filter(([name]) => route.includes(`{${name}}`)));
  return play(route as "/rolls", { label: entry.label, ...body } as never, { path });
}

export function AmendDialog({ entry, onClose }: CorrectionProps) {
  const table = useTable();
  const { seq } = entry;
  const [edits, setEdits] = useState<Edits>({});
  const fields = useCommandFields(seq);
  const openApi = useFetched(
    () => server().get("/openapi.json" as "/healthz") as Promise<unknown> as Promise<OpenApi>,
    [],
  );
  const dependants = useDependants();
  const error = fields.error ?? openApi.error;

  const send = async (play: Play, keyFor: (request: unknown) => string) => {
    const [first, ...also] = [...dependants.also].sort((a, b) => a - b);
    if (first) {
      const request = { seq: first, also, reason: say(`To amend entry ${seq}`, `Pour corriger l'entrée ${seq}`) };
      await table.seat.play("/voids", request, { key: keyFor(request) });
      dependants.clear();
    }
    await amend(play, entry, edits, openApi.value!).catch(dependants.learn);
  };
  return (
    <Dialog title={say(`Amend entry ${seq}`, `Corriger l'entrée ${seq}`)} onClose={onClose}>
      <Quoted seqs={[seq]} />
      <p class="hint">
        {say(
          "Change what was wrong. It is decided again on the same dice, and both entries stay in the log.",
          "Changez ce qui était faux. Le jet est arbitré de nouveau avec les mêmes dés, et les deux entrées restent au journal.",
        )}
      </p>
      {error && <Refused error={error} />}
      {fields.value && (
        <Command amends={seq} submit={say("Amend", "Corriger")} disabled={!openApi.value} send={send} onDone={onClose}>
          <CommandFields fields={fields.value.fields} edits={edits} onChange={setEdits} />
          {dependants.view}
        </Command>
      )}
    </Dialog>
  );
}
