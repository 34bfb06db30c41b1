/** `/arbitre`, or `/arb`, in the chat. */

import { api } from "./api.ts";
import { tellSelf } from "./chat.ts";
import { modeNamed } from "./modes.ts";
import { leave, sit } from "./seating.ts";
import { say } from "./words.ts";

const COMMAND = /^\/arb(?:itre)?(?:\s+([^]*))?$/i;
/** A D6 code has no number of sides: `4D`, `4D+2`. */
const D6_CHECK = /^(\d+\s*d(?:\s*[+−-]\s*\d+)?)(?:\s*(?:vs\.?|contre|against|>=)\s*(\d+))?$/i;

/** What follows the command, or undefined if the message is something else. */
export function argumentsIn(message: string): string | undefined {
  // Version 14's chat sends HTML. A parsed document runs and loads nothing.
  const text = message.startsWith("<p")
    ? new DOMParser().parseFromString(message.replace(/<br|<\/p/g, " $&"), "text/html").body.textContent
    : message;
  const match = COMMAND.exec((text ?? "").trim());
  return match ? (match[1] ?? "") : undefined;
}

export async function obey(typed: string): Promise<unknown> {
  const [first = ""] = typed.split(/\s/);
  const rest = typed.slice(first.length).trim();
  const word = first.toLowerCase();
  if (["", "help", "aide", "?"].includes(word)) return tellSelf([say("Help")]);
  if (["join", "rejoindre"].includes(word)) return sit(rest);
  // A link that is pasted with no verb must not go out as a roll.
  if (/[0-9a-f-]{36}\.[\w-]{20}/.test(typed)) return sit(typed);
  if (["leave", "quitter"].includes(word)) return leave();
  if (["verify", "vérifier", "verifier"].includes(word)) return api.verify();

  const rollMode = modeNamed(word);
  const [dice = "", ...remark] = (rollMode ? rest : typed).split("#");
  const options = { rollMode, label: remark.join("#").replace(/\s+/g, " ").trim() || undefined };
  const [, code, difficulty] = D6_CHECK.exec(dice.trim()) ?? [];
  if (code) return api.check(code, { ...options, difficulty: difficulty ? Number(difficulty) : undefined });
  return dice.trim() ? api.roll(dice.trim(), options) : tellSelf([say("Help")]);
}
