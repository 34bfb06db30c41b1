// A table on the live server, whose network a test can meddle with.

import fs from "node:fs";

export const arbitre = await import(
  `data:text/javascript;base64,${fs.readFileSync(process.env.ARBITRE_BUNDLE, "base64")}`
);
export const URL = process.env.ARBITRE_URL;

export function newStorage() {
  const items = new Map();
  return { getItem: (key) => items.get(key) ?? null, setItem: (key, value) => items.set(key, value) };
}

/** Ann's requests are listed in `network.calls`, and go through `network.meddle(call, send)`. */
export async function table(options = {}) {
  const mj = await new arbitre.Server(URL).open({ ruleset: "d6" });
  const { token } = await mj.play("/seats", { id: "ann", name: "Ann" });
  const network = { calls: [], meddle: (call, send) => send() };
  const annFetch = async (url, init) => {
    const call = { url, ...init, json: init.body && JSON.parse(init.body), key: init.headers.get("Idempotency-Key") };
    network.calls.push(call);
    return network.meddle(call, (body = init.body) => fetch(url, { ...init, body }));
  };
  const annOptions = { server: URL, fetch: annFetch, storage: newStorage(), ...options };
  const rejoin = () => arbitre.join(token, annOptions);
  const posts = () => network.calls.filter((call) => call.json);
  return { mj, ann: await rejoin(), token, network, posts, rejoin };
}

export async function take(entries, count) {
  const taken = [];
  for await (const entry of entries) if (taken.push(entry) === count) break;
  return taken;
}
