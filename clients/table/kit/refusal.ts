/** Which field of a form a refusal belongs beside. */

import { createContext } from "preact";

export interface Refusals {
  /** The names of the fields on show, by their elements' ids. */
  fields: Map<string, string[]>;
  /** `at` is the id of the field to blame. */
  refusal?: { error: Error; at?: string };
}

export const RefusalContext = createContext<Refusals | undefined>(undefined);

const within = (inner: string, outer: string) => inner.startsWith(`${outer}.`) || inner.startsWith(`${outer}[`);

/** The field of that name, or else one that holds it, or else the first that it holds. */
export function blame(fields: Refusals["fields"], field: string | undefined): string | undefined {
  if (!field) return undefined;
  const find = (fits: (name: string) => boolean) => [...fields].find(([, names]) => names.some(fits))?.[0];
  return find((name) => name === field) ?? find((name) => within(field, name)) ?? find((name) => within(name, field));
}
