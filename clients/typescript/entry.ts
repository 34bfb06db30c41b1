/** One entry as it was hashed, and the checks that need no other. */

import type { EntryView, Roll } from "./routes.ts";
import { HEX_32, canonical, faces, isObject } from "./format.ts";
import type { Say } from "./words.ts";

const HEADER_TEXTS = ["session", "at", "seat", "visibility", "digest", "commitment", "prev"] as const;
const HEADER_FIELDS = [...HEADER_TEXTS, "seq", "readers", "notice"] as const;
const SHOWN = ["seed", "nonce", "rules", "fight", "label", "reference", "reason", "amends", "voids", "opens"] as const;
const MOST_SIDES = 2 ** 32;

export type Header = Pick<EntryView, (typeof HEADER_FIELDS)[number]>;

export interface LoggedBody extends Pick<EntryView, (typeof SHOWN)[number]> {
  seed: string;
  nonce: string;
  rules: number;
  rolls: Roll[];
  event: Record<string, unknown>;
}

/** The faces that an amendment of an entry must keep, by roll name. */
export type Kept = ReadonlyMap<string, Roll>;

const isText = (value: unknown) => typeof value === "string";
const listOf = (value: unknown, fits: (item: unknown) => boolean) => Array.isArray(value) && value.every(fits);

export function isHeader(value: unknown): value is Header {
  return (
    isObject(value) &&
    HEADER_TEXTS.every((field) => isText(value[field])) &&
    ["public", "private", "blind"].includes(value.visibility as string) &&
    Number.isSafeInteger(value.seq) &&
    listOf(value.readers, isText) &&
    isObject(value.notice)
  );
}

export function isBody(value: unknown): value is LoggedBody {
  return (
    isObject(value) &&
    isText(value.seed) &&
    HEX_32.test(value.seed) &&
    isText(value.nonce) &&
    Number.isSafeInteger(value.rules) &&
    Number.isSafeInteger(value.amends ?? 0) &&
    listOf(value.opens ?? [], Number.isSafeInteger) &&
    listOf(value.rolls, isRoll) &&
    isObject(value.event)
  );
}

function isRoll(value: unknown): boolean {
  return (
    isObject(value) &&
    isText(value.name) &&
    listOf([value.sides, value.entered], Number.isSafeInteger) &&
    listOf(value.faces, Number.isSafeInteger)
  );
}

export function headerOf(view: EntryView): Header {
  return Object.fromEntries(HEADER_FIELDS.map((field) => [field, view[field]])) as Header;
}

/** Null when the view is sealed, and something that `isBody` refuses when it is garbled. */
export function bodyOf(view: EntryView): unknown {
  try {
    return view.sealed ? null : JSON.parse(view.body ?? "");
  } catch {
    return false;
  }
}

/** Whether a view shows what its body holds, since people read the first and the digest covers the second. */
export function showsBody(view: EntryView, body: LoggedBody): boolean {
  const shared = Object.fromEntries(Object.entries(body).filter(([field]) => field in view));
  return (
    SHOWN.every((field) => canonical(view[field] ?? null) === canonical(body[field] ?? null)) &&
    contains(view, { ...shared, ...body.event, rolls: body.rolls })
  );
}

/** A later release may show an old event with more fields than were logged. */
function contains(shown: unknown, logged: unknown): boolean {
  if (Array.isArray(logged)) {
    return Array.isArray(shown) && shown.length === logged.length && logged.every((x, i) => contains(shown[i], x));
  }
  if (isObject(logged)) return isObject(shown) && Object.keys(logged).every((key) => contains(shown[key], logged[key]));
  return (shown ?? null) === logged;
}

export function keptAfter(before: Kept, rolls: Roll[]): Kept {
  const longer = rolls.filter((roll) => roll.faces.length > (before.get(roll.name)?.faces.length ?? 0));
  return longer.length ? new Map([...before, ...longer.map((roll) => [roll.name, roll] as const)]) : before;
}

/** Each face must be kept from the amended entry, entered by hand, or the next of its stream. */
export function checkDice(body: LoggedBody, kept: Kept, say: Say) {
  const result = { faults: [] as string[], drawn: 0, entered: 0 };
  if (new Set(body.rolls.map((roll) => roll.name)).size < body.rolls.length) {
    result.faults.push(say("two of its rolls have one name", "deux de ses jets portent le même nom"));
  }
  for (const roll of body.rolls) {
    const { name, sides, entered } = roll;
    const count = roll.faces.length;
    const earlier = kept.get(name);
    const possible =
      sides >= 1 &&
      sides <= MOST_SIDES &&
      entered >= 0 &&
      entered <= count &&
      roll.faces.every((face) => face >= 1 && face <= sides) &&
      (!earlier || (earlier.sides === sides && Math.min(earlier.entered, count) === entered));
    if (!possible) {
      result.faults.push(say(`the roll ${name} is impossible`, `le jet ${name} est impossible`));
      continue;
    }
    const given = earlier ? earlier.faces.slice(0, count) : roll.faces.slice(0, entered);
    const shown = roll.faces.join(", ");
    const due = given.concat(faces(body.seed, body.nonce, name, sides, count - given.length)).join(", ");
    if (shown !== due) {
      result.faults.push(
        say(
          `the roll ${name} shows ${shown}, and its seed gives ${due}`,
          `le jet ${name} montre ${shown}, et sa graine donne ${due}`,
        ),
      );
    }
    result.drawn += count - given.length;
    result.entered += earlier ? 0 : entered;
  }
  return result;
}
