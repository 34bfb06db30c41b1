/** The Foundry VTT module: its hooks, and the relay of what is played elsewhere. */

import { mayPass, sleep } from "../typescript/transport.ts";
import { MARK, api } from "./api.ts";
import { post, reveal } from "./chat.ts";
import { argumentsIn, obey } from "./command.ts";
import { invitation, registerSettings, seat } from "./seating.ts";
import { complain } from "./words.ts";

let following = new AbortController();

Hooks.once("setup", () => {
  registerSettings(follow);
  Object.assign(game.modules!.get("arbitre")!, { api });
});

Hooks.once("ready", follow);

Hooks.on("chatMessage", (_log, message) => {
  const typed = argumentsIn(message);
  if (typed !== undefined) obey(typed).catch(complain);
  return typed === undefined;
});

Hooks.on("renderChatMessageHTML", (message, html) => {
  // With no seat or no connection, the message goes on showing the entry's number.
  reveal(message, html, seat).catch((error: unknown) => console.warn("Arbitre |", error));
});

function follow(): void {
  following.abort();
  following = new AbortController();
  if (invitation()) relay(following.signal).catch(complain);
}

/** Every seat follows the log, which keeps its receipts up to date. One GM posts what it brings. */
async function relay(signal: AbortSignal): Promise<void> {
  const taken = await seatOnceReachable(signal);
  if (!taken || signal.aborted) return;
  const names = new Map(taken.info.seats.map(({ id, name }) => [id, name]));
  for await (const entry of taken.follow({ after: taken.info.last_seq, signal })) {
    if (entry.seat_added) names.set(entry.seat_added.seat, entry.seat_added.name);
    const ours = game.users!.activeGM?.id === game.userId && game.settings!.get("arbitre", "relay");
    if (ours && !entry.sealed && !entry.reference?.startsWith(MARK)) {
      await post(entry, { speaker: { alias: names.get(entry.seat) ?? entry.seat } }).catch(complain);
    }
  }
}

/** Arbitre may be started after Foundry. */
async function seatOnceReachable(signal: AbortSignal) {
  for (let told = false; !signal.aborted; told = true) {
    try {
      return await seat();
    } catch (error) {
      if (!mayPass(error)) throw error;
      if (!told) complain(error);
      await sleep(10_000);
    }
  }
  return undefined;
}
