/** What this device saw of the MJ's rolls. */

import { useState } from "preact/hooks";
import type { EntryView } from "../../typescript/index.ts";
import { Copy } from "../kit/copy.tsx";
import { Badge, Card, Notice } from "../kit/index.ts";
import { keep, kept } from "../storage.ts";
import { type Table, useTable } from "../store.ts";
import { say } from "../words.ts";

const mishapsOf = (table: Table) => table.sightings.filter(({ mishap }) => mishap);

const isMjsRoll = (table: Table, { seat, redoes, rolls }: EntryView) =>
  !redoes && Boolean(rolls?.length) && table.info.seats.some(({ id, role }) => id === seat && role === "mj");

function Evidence() {
  const table = useTable();
  const evidence = {
    public_key: table.info.public_key,
    receipt: table.seat.receipts.at(-1),
    mishaps: mishapsOf(table),
  };
  return (
    <Copy class="small" text={JSON.stringify(evidence, undefined, 1)}>
      {say("Copy the evidence", "Copier les preuves")}
    </Copy>
  );
}

export function WitnessNotice() {
  const table = useTable();
  const place = `mishaps.${table.info.id}.${table.seat.id}`;
  const [read, setRead] = useState(kept(place));
  const last = mishapsOf(table).at(-1);
  const mark = `${last?.announcement?.signature ?? last?.seq} ${last?.outcome}`;
  if (!last || read === mark) return null;
  const { suspect, warning } = table.watcher;
  return (
    <div class={suspect ? "witness-notice suspect" : "witness-notice"}>
      <Notice tone={suspect ? "bad" : undefined}>
        <p>{warning}</p>
        <div class="row">
          <Evidence />
          <button class="small quiet" onClick={() => (keep(place, mark), setRead(mark))}>
            {say("Noted", "Vu")}
          </button>
        </div>
      </Notice>
    </div>
  );
}

/** For the Verify tab: the whole count, which no notice that was put away can hide. */
export function WitnessCard() {
  const table = useTable();
  const { sightings, info } = table;
  if (info.role !== "player" || !(sightings.length || info.options.witnessed_rolls)) return null;
  const mishaps = mishapsOf(table);
  const count = (wanted: string) => sightings.filter(({ outcome }) => outcome === wanted).length;
  const seen = new Set(sightings.map(({ seq }) => seq));
  const from = sightings[0]?.seq ?? 0;
  const missed = table.entries.filter(
    (each) => each.seq > from && !seen.has(each.seq) && isMjsRoll(table, each),
  ).length;
  return (
    <Card title={say("The MJ's rolls, as this device saw them", "Les jets du MJ, vus de cet appareil")}>
      <p>
        {say(
          `Witnessed: ${count("witnessed")}. Still secret: ${count("sealed")}. Mishaps: ${mishaps.length}. Rolled without this device: ${missed}.`,
          `Devant vous : ${count("witnessed")}. Encore secrets : ${count("sealed")}. Incidents : ${mishaps.length}. Tirés sans cet appareil : ${missed}.`,
        )}
      </p>
      {mishaps.slice(-10).map(({ text }) => (
        <p class="hint">{text}</p>
      ))}
      {mishaps.length > 0 && <Evidence />}
    </Card>
  );
}

export function WitnessMark({ entry }: { entry: EntryView }) {
  const table = useTable();
  if (!isMjsRoll(table, entry)) return null;
  const seen = table.sightings.filter(({ seq }) => seq === entry.seq);
  const finding = table.verifier.finding(entry.seq);
  const is = (wanted: string) =>
    finding?.verdict !== "failed" && seen.every(({ outcome, hash }) => outcome === wanted && hash === entry.hash);
  if (seen.length) {
    if (is("witnessed")) return <Badge tone="good">{say("witnessed by you", "tiré devant vous")}</Badge>;
    if (!is("amended")) return <Badge tone="warn">{say("not vouched for", "sans garantie")}</Badge>;
    return finding?.drawn ? <Badge>{say("new dice witnessed by you", "nouveaux dés tirés devant vous")}</Badge> : null;
  }
  const witnesses = entry.witnessing?.witnesses;
  if (!witnesses) {
    const expected = table.info.options.witnessed_rolls || table.sightings.some(({ seq = 0 }) => seq < entry.seq);
    return expected ? <Badge>{say("not witnessed", "sans témoin")}</Badge> : null;
  }
  // A host can invent witnesses, so a player is told only what their own device knows.
  if (table.info.role === "player") return <Badge>{say("not witnessed here", "pas vu de cet appareil")}</Badge>;
  const late = witnesses.filter(({ share }) => !share).map(({ seat }) => table.seatName(seat));
  if (late.length) return <Badge>{say("no answer: ", "sans réponse : ") + late.join(", ")}</Badge>;
  return <Badge>{say("with witnesses", "avec témoins")}</Badge>;
}
