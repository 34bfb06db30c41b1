/** A table's page opens the verifier, which may be on another host, and hands it a log from window to window. */

export interface Handed {
  file: File;
  receipts: string[];
  language: "en" | "fr";
}

const FRAGMENT = "#handed";
// Copies of the verifier outlive the page that was built with them: keep these names, and the fields of `Handed`.
const READY = "arbitre-verifier-ready";
const LOG = "arbitre-verifier-log";

/** Call it within a tap. Only the window that it opens gets the log, and only while it shows that origin. */
export function hand(address: URL, log: () => Promise<Handed>): Promise<Handed> | undefined {
  const opened = open(new URL(FRAGMENT, address));
  if (!opened) return undefined;
  const handed = log();
  // It asks again when it is reloaded.
  addEventListener("message", async ({ source, origin, data }) => {
    if (source !== opened || origin !== address.origin || data !== READY) return;
    const log = await handed.catch(() => undefined);
    if (log) opened.postMessage({ type: LOG, ...log }, address.origin);
  });
  return handed;
}

export const expectsLog = location.hash === FRAGMENT;

export function receive(onLog: (log: Handed, origin: string) => void): void {
  addEventListener("message", ({ source, origin, data }) => {
    if (source !== opener || data?.type !== LOG) return;
    if (data.file instanceof File && Array.isArray(data.receipts)) onLog(data, origin);
  });
  if (expectsLog) opener?.postMessage(READY, "*");
}
