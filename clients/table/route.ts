/** Addresses. They live in the fragment, which a browser never sends to a server. */

import { Server } from "../typescript/index.ts";
import { Signal } from "./signal.ts";
import { language } from "./words.ts";

/** The service's own address, with its path when a proxy gives it one. */
export const HOME = new URL(".", location.href).href.replace(/\/$/, "");

export function server(): Server {
  return new Server(HOME, { language: language.value });
}

const read = () => location.hash.replace(/^#\/?/, "").split("/");

/** The parts of the fragment: `#/table/<session>/replay/<fight>/<seq>`. */
export const route = new Signal(read());
addEventListener("hashchange", () => route.set(read()));

export function href(...parts: (string | number)[]): string {
  return `#/${parts.join("/")}`;
}

/** `replace` leaves no trace of the present address in the history. */
export function go(to: string, how: "push" | "replace" = "push"): void {
  history[`${how}State`](null, "", to);
  route.set(read());
}

/** In place of a fight's id, which cannot hold this sign. */
export const WHOLE_LOG = "~";

export function replayHref(session: string, fight = WHOLE_LOG, seq?: number): string {
  return href("table", session, "replay", fight, ...(seq ? [seq] : []));
}
