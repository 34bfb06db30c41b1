import type { Game } from "../game.ts";
import { gameOf } from "../games/index.ts";
import type { EntryView } from "../kit/index.ts";
import type { Table } from "../store.ts";
import { glossary, say } from "../words.ts";

export const whoEntersDice = glossary({
  mj: ["The MJ", "Le MJ"],
  all: ["Everyone", "Tout le monde"],
  never: ["Nobody", "Personne"],
});

/** An entry in one line. The server tells a change of options by their names in the API, so the page words it. */
export function entryText(entry: EntryView, table: Table): string {
  const change = entry.options_changed;
  const game = change?.changed.length ? gameOf(table.info.ruleset) : undefined;
  if (!change || !game) return entry.text;
  const words: ReturnType<Game["optionsInWords"]> = {
    ...game.optionsInWords(change.options[game.key]),
    entered_dice: [
      say("who may enter real dice", "qui peut saisir de vrais dés"),
      whoEntersDice(change.options.entered_dice).replace(/^./, (first) => first.toLowerCase()),
    ],
  };
  if (!change.changed.every((option) => words[option])) return entry.text;
  const told = change.changed.map((option) => {
    const [name, value] = words[option]!;
    const shown = value === true ? say("yes", "oui") : value === false ? say("no", "non") : value;
    return name + say(": ", " : ") + shown;
  });
  return say("From now on, ", "Désormais, ") + told.join(say("; ", " ; "));
}
