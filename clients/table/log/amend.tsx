/** Amending any entry: its logged command, with some fields changed, goes back to its own route. */

import { useState } from "preact/hooks";
import { Refused } from "../kit/command.tsx";
import { Command, Dialog, type EntryView, type Play, useFetched, useTable } from "../kit/index.ts";
import { CommandFields, type Edits, useCommandFields, withEdits } from "../replay/command-fields.tsx";
import { say } from "../words.ts";
import { type CorrectionProps, Quoted, useDependants } from "./corrections.tsx";
import { requestOf } from "./requests.ts";

async function amendable(entry: EntryView) {
  const request = await requestOf(JSON.parse(entry.body!).command.type);
  if (request) return { route: request.route, accepted: Object.keys(request.shape.properties!) };
  throw new Error(say("This entry cannot be amended. Void it.", "Cette entrée ne peut pas être corrigée. Annulez-la."));
}

function amend(play: Play, entry: EntryView, edits: Edits, { route, accepted }: { route: string; accepted: string[] }) {
  const { command } = JSON.parse(entry.body!);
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
  const target = useFetched(() => amendable(entry), [seq]);
  const dependants = useDependants();
  const error = fields.error ?? target.error;

  const send = async (play: Play, keyFor: (request: unknown) => string) => {
    const [first, ...also] = [...dependants.also].sort((a, b) => a - b);
    if (first) {
      const request = { seq: first, also, reason: say(`To amend entry ${seq}`, `Pour corriger l'entrée ${seq}`) };
      await table.seat.play("/voids", request, { key: keyFor(request) });
      dependants.clear();
    }
    await amend(play, entry, edits, target.value!).catch(dependants.learn);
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
        <Command amends={seq} submit={say("Amend", "Corriger")} disabled={!target.value} send={send} onDone={onClose}>
          <CommandFields seq={seq} fields={fields.value.fields} edits={edits} onChange={setEdits} />
          {dependants.view}
        </Command>
      )}
    </Dialog>
  );
}
