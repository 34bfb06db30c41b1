/** Checking the entry that a command made, against what was held before it was sent. */

import { type Kept, bodyOf, checkDice, headerOf, isBody, keptAfter, showsBody } from "./entry.ts";
import { BrokenProof } from "./errors.ts";
import { commitmentTo, hashOf } from "./format.ts";
import type { Sending } from "./memory.ts";
import type { EntryView } from "./routes.ts";
import type { Say } from "./words.ts";

export interface Log {
  entry(seq: number): Promise<EntryView>;
  after(seq: number): AsyncIterable<EntryView>;
}

/** True when the host cannot have chosen the dice, false when that cannot be told. Throws when the entry lies. */
export async function witness(entry: EntryView, seat: string, sent: Sending, log: Log, say: Say): Promise<boolean> {
  const broken = (reason: string) =>
    new BrokenProof(
      say(`Entry ${entry.seq} does not hold up: ${reason}.`, `L'entrée ${entry.seq} ne tient pas : ${reason}.`),
      entry,
    );
  const opened = (view: EntryView) => {
    const body = bodyOf(view);
    if (isBody(body) && hashOf(body) === view.digest && showsBody(view, body)) return body;
    throw broken(say("it shows other values than those logged", "elle affiche autre chose que le journal"));
  };
  const keptFrom = async (amends: number | undefined, before: number): Promise<Kept | undefined> => {
    if (!amends) return new Map();
    const view = amends < before ? await log.entry(amends) : undefined;
    if (!view || view.sealed) return undefined;
    const body = opened(view);
    const earlier = await keptFrom(body.amends, amends);
    return earlier && keptAfter(earlier, body.rolls);
  };

  if (hashOf(headerOf(entry)) !== entry.hash || entry.seat !== seat) {
    throw broken(say("its header was changed", "son en-tête a été modifié"));
  }
  if (entry.sealed && entry.visibility === "blind") return false;
  const body = opened(entry);
  if (body.nonce !== sent.nonce) throw broken(say("its nonce is not the one sent", "son nonce n'est pas celui envoyé"));
  const kept = await keptFrom(body.amends, entry.seq);
  const [fault] = kept ? checkDice(body, kept, say).faults : [];
  if (fault) throw broken(fault);
  const commitment = commitmentTo(body.seed);
  if (commitment === sent.commitment) return kept !== undefined;

  // The same seat may have played from another device in between. Its new seed is then one that we held no receipt for.
  for await (const other of log.after(sent.after)) {
    if (other.seq >= entry.seq) break;
    if (other.seat === seat && other.commitment === commitment) return false;
  }
  throw broken(say("its seed is not the one that was committed to", "sa graine n'est pas celle qui était promise"));
}
