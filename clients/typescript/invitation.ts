/** Addresses, tokens and invitation links, as people paste them. */

import { BadInvitation } from "./errors.ts";
import { speaking, unpasted } from "./words.ts";

export interface Invitation {
  server: string;
  token: string;
  session: string;
}

const TOKEN = /^([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\.[\w-]{43}$/;
const LINK = /^(.*?)(?:#|%23)\/?join\/([^/?&]*)/;
const LOCAL = /^(localhost|[\d.]+|\[.*\]|[^.:/]+|[^:/]+\.(local|lan))(:\d+)?(\/|$)|^[^/]+:\d+(\/|$)/i;

/** Read `<server>/#/join/<token>`, or a bare token given with its server. A link's own server always wins. */
export function parseInvitation(linkOrToken: string, server = "", language?: string): Invitation {
  const say = speaking(language);
  const text = unpasted(linkOrToken).replace(/^Bearer/i, "");
  const [, linked, token = text] = LINK.exec(text) ?? [];
  const session = TOKEN.exec(token)?.[1];
  if (!session) {
    throw new BadInvitation(
      say(
        "This is not an invitation link or a token, or it was cut. Copy the whole of it again.",
        "Ce n'est ni un lien d'invitation ni un jeton, ou il a été tronqué. Copiez-le de nouveau en entier.",
      ),
    );
  }
  return { server: serverAddress(linked || server, language), token, session };
}

/** With no final slash. It may have a path, behind a proxy. */
export function serverAddress(typed: string, language?: string): string {
  const text = unpasted(typed);
  try {
    const url = new URL(text.includes("://") ? text : `${LOCAL.test(text) ? "http" : "https"}://${text}`);
    if (/^https?:$/.test(url.protocol)) return url.origin + url.pathname.replace(/\/+$/, "");
  } catch {
    // Refused below.
  }
  throw new BadInvitation(
    speaking(language)(
      "Give the address of the Arbitre server, such as https://arbitre.example.org, or a whole invitation link.",
      "Donnez l'adresse du serveur Arbitre, comme https://arbitre.example.org, ou un lien d'invitation entier.",
    ),
  );
}

export function invitationLink(server: string, token: string): string {
  return `${serverAddress(server)}/#/join/${token}`;
}
