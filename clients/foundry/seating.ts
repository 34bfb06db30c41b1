/** This user's seat, and the settings. */

import { type Seat, join } from "../typescript/index.ts";
import { asHtml, say } from "./words.ts";

declare global {
  interface SettingConfig {
    "arbitre.invitation": string;
    "arbitre.relay": boolean;
  }
}

/** A client setting is shared by all the worlds and users of a browser, so its key names them. */
const key = () => `invitation-${game.world!.id}-${game.userId}` as "invitation";

let held: { invitation: string; seat: Promise<Seat> } | undefined;

export function registerSettings(onChange: () => void): void {
  // Not in the world's settings, which every player can read.
  game.settings!.register("arbitre", key(), {
    name: "ARBITRE.Invitation",
    hint: "ARBITRE.InvitationHint",
    scope: "client",
    config: true,
    type: String,
    default: "",
    onChange,
  });
  game.settings!.register("arbitre", "relay", {
    name: "ARBITRE.Relay",
    hint: "ARBITRE.RelayHint",
    scope: "world",
    config: true,
    type: Boolean,
    default: true,
  });
}

export function invitation(): string {
  return game.settings!.get("arbitre", key()).trim();
}

export async function seat(): Promise<Seat> {
  const wanted = invitation();
  if (!wanted) throw new Error(say("NoSeat"));
  if (held?.invitation !== wanted) held = { invitation: wanted, seat: connect(wanted) };
  const attempt = held;
  return attempt.seat.catch((error: unknown) => {
    if (held === attempt) held = undefined;
    throw error;
  });
}

/** The seat in use is kept unless the new one answers. */
export async function sit(linkOrToken: string): Promise<void> {
  const taken = await connect(linkOrToken);
  held = { invitation: taken.link, seat: Promise.resolve(taken) };
  await game.settings!.set("arbitre", key(), taken.link);
  const name = taken.info.seats.find(({ id }) => id === taken.id)?.name ?? taken.id;
  ui.notifications?.info(asHtml(say("Joined", { name })));
}

export async function leave(): Promise<void> {
  await game.settings!.set("arbitre", key(), "");
  ui.notifications?.info(say("Left"));
}

/** A bare token is for the server that the module was installed from. */
function connect(linkOrToken: string): Promise<Seat> {
  const server = game.modules!.get("arbitre")?.manifest?.replace(/\/foundry\/module\.json$/, "");
  // A player is waiting at the chat, and may safely send the same command again.
  return join(linkOrToken, { server, language: game.i18n!.lang, retryFor: 10_000 });
}
