/** Taking in an export and receipts: what the Verify tab shares with the whole verifier's site. */

import { useEffect } from "preact/hooks";
import { Icon, Meter } from "../kit/index.ts";
import { number, say } from "../words.ts";

export function exportName({ name, last_seq }: { name: string; last_seq: number }): string {
  return `arbitre-${name.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 60)}-${last_seq}.json`;
}

/** The receipts in a pasted conversation. One that is cut is kept, to be reported. */
export function receiptsIn(pasted: string): string[] {
  const pieces = pasted.split(/(?=arbitre1\.)/i).filter((piece) => /^arbitre1\./i.test(piece));
  const whole = /^arbitre1\.[\w-]{36}\.\d+\.\w{64}\.\w{128}/i;
  const receipts = pieces.map((piece) => whole.exec(piece.replace(/\s/g, ""))?.[0] ?? piece);
  return receipts.length || !pasted.trim() ? receipts : [pasted];
}

export function Progress({ done, total }: { done: number; total: number }) {
  const label = say(
    `Checking entry ${number(done)} of ${number(total)}…`,
    `Contrôle de l'entrée ${number(done)} sur ${number(total)}…`,
  );
  return (
    <div class="stack tight">
      <p>{label}</p>
      <Meter label={say("Checked", "Contrôlé")} value={done} max={total} tone="good" />
    </div>
  );
}

/** A file may be dropped anywhere: one that missed the mark would replace the page. */
export function useDrop(onFiles: (files: File[]) => void): void {
  useEffect(() => {
    const handle = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      if (event.type === "drop") onFiles([...event.dataTransfer.files]);
    };
    const stopper = new AbortController();
    for (const type of ["dragover", "drop"] as const) addEventListener(type, handle, { signal: stopper.signal });
    return () => stopper.abort();
  }, []);
}

export function DropZone(props: { name?: string; multiple?: boolean; slim?: boolean; onFiles(files: File[]): void }) {
  return (
    <label class={props.slim ? "drop slim" : "drop"}>
      <Icon name="log" />
      <b>{props.name ?? say("Drop an export here, or choose one", "Déposez un export ici, ou choisissez-le")}</b>
      <input
        type="file"
        multiple={props.multiple}
        onChange={({ currentTarget }) => {
          props.onFiles([...(currentTarget.files ?? [])]);
          // The same file, edited, can then be chosen again.
          currentTarget.value = "";
        }}
      />
    </label>
  );
}
