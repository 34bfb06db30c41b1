/** One entry of the log. */

import type { ComponentChildren } from "preact";
import type { Game } from "../game.ts";
import { Badge, type EntryView, Icon, Throw, type ThrowProps, diceOf } from "../kit/index.ts";
import { useTable } from "../store.ts";
import { language, say, signed } from "../words.ts";

export function throwsOf(entry: EntryView, game: Game): ThrowProps[] {
  if (entry.sealed) return [];
  const { dice_roll: roll, rolls = [] } = entry;
  if (!roll) {
    const plain = () => rolls.map((each) => ({ title: each.name, dice: diceOf(each) }));
    return game.throws?.(entry) ?? plain();
  }
  const dice = roll.terms.flatMap((term) => {
    const entered = rolls.find(({ name }) => name === term.roll)?.entered ?? 0;
    const role = term.sign < 0 ? "foe" : undefined;
    return term.dice.map((die, index) => ({ ...die, role, sides: term.sides, entered: index < entered }));
  });
  return [{ dice, plus: roll.modifier ? signed(roll.modifier) : undefined, total: roll.total }];
}

export function Entry(props: { entry: EntryView; game: Game; menu?: ComponentChildren; children?: ComponentChildren }) {
  const { entry, game } = props;
  const table = useTable();
  const voided = table.voidedBy.get(entry.seq);
  const finding = table.verifier.finding(entry.seq);
  const failed = finding?.verdict === "failed";
  const marks = [entry.sealed && "sealed", voided && "voided", failed && "failed", !entry.rolls?.length && "plain"];
  return (
    <li class={["entry", ...marks].filter(Boolean).join(" ")} data-seq={entry.seq} data-type={entry.type}>
      <div class="entry-head">
        <span class="seq">{entry.seq}</span>
        <b>{table.seatName(entry.seat)}</b>
        <time dateTime={entry.at}>{clock(entry.at)}</time>
        <Marks entry={entry} />
        {props.menu}
      </div>
      {game.told?.(entry) ?? (
        <>
          {throwsOf(entry, game).map((each) => (
            <Throw {...each} />
          ))}
          <p class="entry-text">{entry.note?.text ?? entry.text}</p>
        </>
      )}
      {entry.reason && !entry.text.includes(entry.reason) && <p class="hint">{entry.reason}</p>}
      {entry.unused?.length ? (
        <p class="hint">
          {say("Entered but not needed: ", "Saisis mais inutiles : ")}
          {entry.unused.flatMap(({ faces }) => faces).join(", ")}
        </p>
      ) : null}
      {failed && (
        <p class="refusal">
          {say("This entry does not hold up: ", "Cette entrée ne tient pas : ")}
          {finding.reasons.join(say("; ", " ; "))}
        </p>
      )}
      {props.children}
    </li>
  );
}

const CLOCKS = { en: "en-GB", fr: "fr" };
const clocks = new Map<string, Intl.DateTimeFormat>();

function clock(at: string): string {
  const date = new Date(at);
  const recent = Date.now() - date.getTime() < 18 * 3_600_000;
  const key = `${language.value}${recent}`;
  const day = recent ? {} : ({ day: "numeric", month: "short" } as const);
  if (!clocks.has(key)) {
    clocks.set(key, new Intl.DateTimeFormat(CLOCKS[language.value], { ...day, hour: "2-digit", minute: "2-digit" }));
  }
  return Number.isNaN(date.getTime()) ? at : clocks.get(key)!.format(date);
}

function Marks({ entry }: { entry: EntryView }) {
  const table = useTable();
  const voided = table.voidedBy.get(entry.seq);
  const secret = entry.visibility !== "public";
  const opened = table.opened.has(entry.seq);
  return (
    <>
      {secret && !opened && (
        <Badge tone="secret">
          <Icon name="lock" />
          {entry.sealed ? say("sealed", "scellé") : entry.visibility === "blind" ? say("MJ only", "MJ seul") : "secret"}
        </Badge>
      )}
      {secret && opened && <Badge>{say("opened", "dévoilé")}</Badge>}
      {entry.rolls?.some(({ entered }) => entered > 0) && (
        <Badge tone="warn">{say("entered by hand", "saisi à la main")}</Badge>
      )}
      {entry.call && <Badge>{say("called roll", "jet demandé")}</Badge>}
      {entry.amends && <Badge>{say(`amends ${entry.amends}`, `corrige le ${entry.amends}`)}</Badge>}
      {voided && (
        <Badge tone="bad">
          {voided.amends === entry.seq
            ? say(`amended by ${voided.seq}`, `corrigé au ${voided.seq}`)
            : say(`voided by ${voided.seq}`, `annulé au ${voided.seq}`)}
        </Badge>
      )}
    </>
  );
}
