import { Check, Choice, NumberField, type Schemas, Stepper, glossary, say } from "../../kit/index.ts";
import { conditionName } from "./words.ts";

type Values = Schemas["D6Options"];

const RESULTS = ["stunned", "wounded", "incapacitated", "mortally_wounded", "killed"];

const wildOne = glossary({ complication: ["complication", "complication"], cancel: ["cancels", "annulation"] });
const wildDie = glossary({
  always: ["All", "Tous"],
  not_on_damage: ["Not damage or resistance", "Sauf dégâts et résistance"],
  never: ["None", "Aucun"],
});

export function Options({ value, onChange }: { value: Values; onChange(value: Values): void }) {
  const bind = <Key extends keyof Values>(key: Key) => ({
    name: `options.d6.${key}`,
    value: value[key],
    onChange: (chosen: Values[Key]) => onChange({ ...value, [key]: chosen }),
  });
  return (
    <>
      <Choice
        label={say("A 1 on the wild die", "Un 1 au dé libre")}
        {...bind("wild_one")}
        options={[
          {
            value: "complication",
            label: "Complication",
            hint: say("It counts, and something goes wrong.", "Il compte, et quelque chose tourne mal."),
          },
          {
            value: "cancel",
            label: say("Cancels", "Annulation"),
            hint: say("It is struck out, with the best other die.", "Il est barré, avec le meilleur des autres dés."),
          },
        ]}
        hint={say(
          "The MJ can choose the other reading for any one roll.",
          "Le MJ peut choisir l'autre lecture pour un jet.",
        )}
      />
      <Choice
        label={say("Rolls with a wild die", "Jets avec dé libre")}
        {...bind("wild_die")}
        options={wildDie.options()}
        hint={say(
          "On a 6, the wild die is thrown again and adds up.",
          "Sur un 6, le dé libre se relance et s'additionne.",
        )}
      />
      <Check
        label={say("Lasting wounds", "Blessures durables")}
        {...bind("lasting_wounds")}
        hint={say(
          "Wounds add up and cost dice, and a mortal one kills in time. Otherwise a sheet only keeps its worst result.",
          "Les blessures se cumulent et coûtent des dés, et une blessure mortelle finit par tuer. Sinon, la fiche ne garde que le pire résultat.",
        )}
      />
      <Stepper
        label={say("Character Points on one roll", "Points de personnage par jet")}
        {...bind("max_character_points")}
        min={0}
        max={10}
        hint={say(
          "At most. Each buys a die, before or after the roll.",
          "Au plus. Chacun achète un dé, avant ou après le jet.",
        )}
      />
      <fieldset class="stack tight">
        <legend>{say("Damage table", "Table de dégâts")}</legend>
        <div class="fields d6-thresholds">
          {RESULTS.map((result, row) => (
            <NumberField
              key={result}
              label={conditionName(result)}
              name={`options.d6.damage_table[${row}]`}
              value={value.damage_table[row]}
              onChange={(least) =>
                onChange({ ...value, damage_table: value.damage_table.map((old, at) => (at === row ? least! : old)) })
              }
              min={-100}
              max={1000}
              required
            />
          ))}
        </div>
        <p class="hint">
          {say(
            "By how much damage must exceed resistance for each result. Vehicles use the same numbers.",
            "L'écart entre dégâts et résistance à partir duquel vaut chaque résultat. Les véhicules suivent les mêmes seuils.",
          )}
        </p>
      </fieldset>
    </>
  );
}

export function optionsInWords(options: Values): Record<keyof Values, [string, string | number | boolean]> {
  const thresholds = RESULTS.map(
    (result, row) => `${conditionName(result).toLowerCase()} ${options.damage_table[row]}`,
  );
  return {
    wild_one: [say("a 1 on the wild die", "un 1 au dé libre"), wildOne(options.wild_one)],
    wild_die: [say("rolls with a wild die", "jets avec dé libre"), wildDie(options.wild_die).toLowerCase()],
    lasting_wounds: [say("lasting wounds", "blessures durables"), options.lasting_wounds],
    max_character_points: [
      say("Character Points on one roll", "points de personnage par jet"),
      options.max_character_points,
    ],
    damage_table: [say("damage table", "table de dégâts"), thresholds.join(", ")],
  };
}
