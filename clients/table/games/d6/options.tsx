import { Check, Choice, NumberField, type Schemas, Stepper, say } from "../../kit/index.ts";
import { conditionName } from "./words.ts";

type Values = Schemas["D6Options"];

const RESULTS = ["stunned", "wounded", "incapacitated", "mortally_wounded", "killed"];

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
        options={[
          { value: "always", label: say("All", "Tous") },
          { value: "not_on_damage", label: say("Not damage or resistance", "Sauf dégâts et résistance") },
          { value: "never", label: say("None", "Aucun") },
        ]}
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
