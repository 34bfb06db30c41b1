/** Verifying with this browser's own code: the live log, or an exported file. */

import { useMemo, useState } from "preact/hooks";
import { keptReceipts, parseReceipt, readExport, verifyExport } from "../../typescript/index.ts";
import { Refused } from "../kit/command.tsx";
import { Copy, Takeaway } from "../kit/copy.tsx";
import { Act, Card, Fold, Icon, Notice, TextField, useFetched, useTable } from "../kit/index.ts";
import { ReadAll } from "../log/log.tsx";
import { count, language, say } from "../words.ts";
import { TopBar } from "./frame.tsx";
import { DropZone, Progress, exportName, receiptsIn, useDrop } from "./log-files.tsx";
import { ReportView } from "./report.tsx";
import { WholeVerifier } from "./whole-verifier.tsx";
import { WitnessCard } from "./witnesses.tsx";

function Pasted(props: { value: string; onChange(value: string): void }) {
  return (
    <Fold title={say("Check against someone's receipts", "Comparer aux reçus de quelqu'un")}>
      <TextField multiline verbatim label={say("Receipts", "Reçus")} placeholder="arbitre1.…" {...props} />
    </Fold>
  );
}

export function VerifyView() {
  return (
    <>
      <Live />
      <WitnessCard />
      <WholeVerifier />
      <SameLog />
      <Keepsakes />
      <FileCheck />
    </>
  );
}

export function VerifyPage() {
  return (
    <>
      <TopBar />
      <main class="board stack alone">
        <h1>{say("Verify a log", "Vérifier un journal")}</h1>
        <FileCheck />
      </main>
    </>
  );
}

function Live() {
  const table = useTable();
  const { seat, verifier } = table;
  const [pasted, setPasted] = useState("");
  // The receipts first: the log must then reach at least as far as they do.
  const { value: held, error } = useFetched(
    async (signal) => {
      const { receipts } = seat;
      const { last_seq, receipt } = await seat.refresh(signal);
      return { receipts: [...new Set([...receipts, receipt])], last_seq };
    },
    [table.seq],
  );
  const ready = held && verifier.seq >= held.last_seq;
  const report = useMemo(
    () => (ready ? verifier.report({ receipts: [...receiptsIn(pasted), ...held.receipts] }) : undefined),
    [ready, held, verifier, verifier.seq, pasted],
  );
  return (
    <Card
      title={say("This table's log", "Le journal de cette table")}
      subtitle={say(
        "Checked here, as it arrives, without taking the server's word.",
        "Contrôlé ici, au fil de la partie, sans croire le serveur sur parole.",
      )}
    >
      {error && <Refused error={error} />}
      {report ? (
        <ReportView report={report} />
      ) : table.readAll ? (
        <ReadAll />
      ) : (
        <Progress done={verifier.seq} total={table.seq} />
      )}
      <Pasted value={pasted} onChange={setPasted} />
    </Card>
  );
}

function SameLog() {
  const table = useTable();
  const [typed, setTyped] = useState("");
  const { verifier } = table;
  const seq = typed.trim() ? Number(typed) : verifier.seq;
  // Long enough that a host cannot find two logs with one code.
  const code = verifier.finding(seq)?.holds.chain && table.entry(seq)?.hash.slice(0, 20).toUpperCase();
  return (
    <Card
      title={say("Were you shown the same log?", "Avez-vous le même journal ?")}
      subtitle={say(
        "Compare this code with another player's, for the same entry. If it is the same, so is everything up to there.",
        "Comparez ce code à celui d'un autre joueur, pour la même entrée. S'il est identique, tout ce qui précède l'est aussi.",
      )}
    >
      <TextField
        verbatim
        label={say("Entry number", "Numéro de l'entrée")}
        placeholder={String(verifier.seq)}
        value={typed}
        onChange={setTyped}
      />
      <p class="log-code" role="status">
        {code ? (
          <>
            {say(`Entry ${seq}: `, `Entrée ${seq} : `)}
            <b>{code.match(/..../g)?.join(" ")}</b>
          </>
        ) : (
          say(
            `This device has not checked such an entry. Type a number from 1 to ${verifier.seq}.`,
            `Cet appareil n'a pas contrôlé cette entrée. Saisissez un numéro de 1 à ${verifier.seq}.`,
          )
        )}
      </p>
    </Card>
  );
}

function Keepsakes() {
  const { seat, seq } = useTable();
  // The table's own `info` is read again only when a seat or an option changes, so its receipt may be hours old.
  const { value: info = seat.info } = useFetched((signal) => seat.refresh(signal), [seq]);
  const download = async () => {
    const url = URL.createObjectURL(await seat.export());
    Object.assign(document.createElement("a"), {
      href: url,
      download: exportName(info),
    }).click();
    setTimeout(() => URL.revokeObjectURL(url), 60_000);
  };
  return (
    <Card title={say("Keep the proof", "Garder les preuves")}>
      <p>
        {say(
          `A receipt is the host's signature on the log so far. Paste this one, for entry ${info.last_seq}, in your group's chat: it will show up any rewriting of what came before.`,
          `Un reçu est la signature de l'hébergeur sur le journal à cet instant. Collez celui-ci, pour l'entrée ${info.last_seq}, dans la discussion du groupe : il trahira toute réécriture de ce qui précède.`,
        )}
      </p>
      <Takeaway label={say("Latest receipt", "Dernier reçu")} text={info.receipt} />
      <div class="row">
        <Copy text={info.receipt}>{say("Copy the receipt", "Copier le reçu")}</Copy>
        <Copy
          text={seat.receipts.join("\n")}
        >{`${say("Copy all kept here", "Copier tous ceux gardés ici")} (${seat.receipts.length})`}</Copy>
        <Act send={download}>
          <Icon name="download" />
          {say("Download the export", "Télécharger l'export")}
        </Act>
      </div>
      <p class="hint">
        {say(
          "The export holds all that your seat may read, its secrets included.",
          "L'export contient tout ce que votre place peut lire, secrets compris.",
        )}
      </p>
    </Card>
  );
}

let chosenFiles = 0;

function FileCheck() {
  const [chosen, setChosen] = useState<{ file: File; id: number }>();
  const [pasted, setPasted] = useState("");
  const [progress, setProgress] = useState({ done: 0, total: 0 });
  const choose = ([file]: File[]) => file && setChosen({ file, id: ++chosenFiles });
  useDrop(choose);
  const { value, error, loading } = useFetched(
    async () => {
      if (!chosen) return undefined;
      const log = await readExport(chosen.file, language.value);
      const kept = keptReceipts(log.session);
      // An honest export is older than the receipts kept since.
      const covered = kept.filter((receipt) => (parseReceipt(receipt)?.seq ?? 0) <= log.entries.length);
      const receipts = [...receiptsIn(pasted), ...covered];
      const onProgress = (done: number, total: number) => setProgress({ done, total });
      const report = await verifyExport(log, { language: language.value, receipts, onProgress });
      return { report, receipts: receipts.length, later: covered.length < kept.length };
    },
    [chosen?.id, pasted],
    pasted ? 300 : 0,
  );
  return (
    <Card
      class="file-check"
      title={say("An exported file", "Un fichier exporté")}
      subtitle={say(
        "It is read in this browser, and sent nowhere.",
        "Il est lu dans ce navigateur, et n'est envoyé nulle part.",
      )}
    >
      <DropZone name={chosen?.file.name} onFiles={choose} />
      {chosen && loading && <Progress {...progress} />}
      {!loading && error && <Refused error={error} />}
      {!loading && value && (
        <ReportView report={value.report}>
          {value.receipts ? (
            <p>
              {say("Compared with ", "Comparé à ") +
                count(
                  value.receipts,
                  ["receipt kept apart.", "receipts kept apart."],
                  ["reçu gardé à part.", "reçus gardés à part."],
                )}
            </p>
          ) : (
            <Notice tone="warn">
              {say(
                "No receipt was kept apart from this file. It may agree with itself and still not be the log that was played: ask a player for a receipt.",
                "Aucun reçu n'a été gardé en dehors de ce fichier. Il peut être cohérent sans être le journal qui a été joué : demandez un reçu à un joueur.",
              )}
            </Notice>
          )}
          {value.later && (
            <Notice tone="warn">
              {say(
                "This browser has seen later entries than the file's last. It was exported earlier, or cut.",
                "Ce navigateur a vu des entrées postérieures à la fin du fichier. Il a été exporté plus tôt, ou coupé.",
              )}
            </Notice>
          )}
        </ReportView>
      )}
      <Pasted value={pasted} onChange={setPasted} />
    </Card>
  );
}
