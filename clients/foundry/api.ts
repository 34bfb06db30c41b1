/** What macros get as `game.modules.get("arbitre").api`. */

import type { CommandBody, CommandPath, EntryView, Report, Schemas } from "../typescript/index.ts";
import { type Posting, post, tellSelf } from "./chat.ts";
import { VISIBILITIES, modeOf } from "./modes.ts";
import { seat } from "./seating.ts";
import { say } from "./words.ts";

/** It starts the `reference` of entries made here, which their author posts and the relay therefore leaves alone. */
export const MARK = "foundry:";

export interface Options {
  /** `public`, `gm`, `blind` or `self`, or Foundry's name for one. The default is the chat's. */
  rollMode?: string;
  speaker?: Posting["speaker"];
  label?: string;
  /** The route's parameters, such as `{ fight: "cantina" }`. */
  path?: Record<string, string>;
}

/** Send any command, and show its entry in the chat. */
async function play<P extends CommandPath>(route: P, body: CommandBody<P>, options: Options = {}): Promise<EntryView> {
  const mode = modeOf(options.rollMode);
  const speaker = options.speaker ?? ChatMessage.getSpeaker();
  const given = (body ?? {}) as Partial<Schemas["RollDiceRequest"]>;
  const fields = {
    ...given,
    label: given.label ?? options.label,
    visibility: given.visibility ?? VISIBILITIES[mode],
    reference: MARK + (given.reference ?? ""),
  };
  const taken = await seat();
  const send = taken.play as (route: string, body: object, options: object) => Promise<EntryView>;
  const entry = await send.call(taken, route, fields, { path: options.path });
  // A reply that holds a token is not an entry.
  if (entry.hash) await post(entry, { speaker, toSelf: mode === "self" });
  return entry;
}

async function verify(): Promise<Report> {
  const report = await (await seat()).verify();
  const failed = report.findings.filter(({ verdict }) => verdict === "failed").slice(0, 10);
  await tellSelf([
    report.ok ? say("Sound", report.counts) : say("Broken"),
    ...failed.map(({ seq, reasons }) => say("Failed", { seq, reasons: reasons.join(" / ") })),
    ...report.faults.slice(0, 10),
    say("NotChecked"),
    ...report.notChecked,
  ]);
  return report;
}

export const api = {
  play,
  roll: (notation: string, options?: Options) => play("/rolls", { notation }, options),
  check: (code: string, { difficulty, ...options }: Options & { difficulty?: number } = {}) =>
    play("/d6/checks", { actor: { code }, difficulty }, options),
  verify,
  seat,
};
