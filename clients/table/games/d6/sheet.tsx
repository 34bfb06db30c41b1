/** The parts of a sheet, as they are drawn. */

import type { ComponentChildren } from "preact";
import { Badge, type Schemas, count, say } from "../../kit/index.ts";
import { ATTRIBUTES, type Sheet, attributeOf, damageText, isAttribute, isDown, keyOf } from "./sheets.ts";
import { skillCode, skillName } from "./sheets.ts";
import { conditionName, damageTypeName, scaleName, term } from "./words.ts";

export function Line({ name, code, was, note }: { name: string; code?: string; was?: string; note?: string }) {
  return (
    <>
      <span class="d6-what">{name.split("/").map((part, index) => (index ? ["/", <wbr />, part] : part))}</span>{" "}
      <span class="d6-leader" />
      {note && <small>{note} </small>}
      {was && <s aria-hidden="true">{was}</s>}
      <b>{code}</b>
    </>
  );
}

function still(skill: string, code: string) {
  return (
    <div class="d6-line">
      <Line name={skillName(skill)} code={code} />
    </div>
  );
}

interface LinesProps {
  sheet: Sheet;
  /** Draws what can be thrown. By default, as plain text. */
  line?(skill: string, code: string): ComponentChildren;
}

/** Each attribute over its skills, then the rest. */
export function SheetLines({ sheet, line = still }: LinesProps) {
  const { attributes, hull, armour, weapons, special_abilities: abilities } = sheet;
  // A skill that an ability helps throws more than its attribute, so it has a line even when it is not listed.
  const helped = abilities.flatMap(({ skills }) => skills).filter((name) => !isAttribute(name));
  const skills = [...helped.map((name) => ({ name, attribute: attributeOf(name) })), ...sheet.skills];
  const listed = [...new Map(skills.map((skill) => [keyOf(skill.name), skill])).values()];
  const item = (name: string) => <li key={name}>{line(name, skillCode(sheet, name)!)}</li>;
  return (
    <div class="d6-sheet">
      {attributes &&
        ATTRIBUTES.map((attribute) => (
          <ul key={attribute} class="d6-block">
            {item(attribute)}
            {listed.filter((skill) => skill.attribute === attribute).map(({ name }) => item(name))}
          </ul>
        ))}
      {hull && (
        <ul class="d6-block">
          {item("Hull")}
          <li class="d6-line">
            <Line name={term("scale")} code={scaleName(sheet.scale)} />
          </li>
        </ul>
      )}
      {weapons.length > 0 && (
        <Gear title={term("weapons")}>
          {weapons.map(({ name, damage }) => (
            <li class="d6-line">
              <Line name={name} code={damageText(damage)} />
            </li>
          ))}
        </Gear>
      )}
      {armour && (
        <Gear title={armour.name ?? term("armour")}>
          {damageTypeName.options().map(({ value, label }) => (
            <li class="d6-line">
              <Line name={label} code={armour[value]} />
            </li>
          ))}
        </Gear>
      )}
      {abilities.length > 0 && (
        <Gear title={term("abilities")}>
          {abilities.map(({ name, code, bonus, skills }) =>
            code ? (
              item(name)
            ) : (
              <li key={name} class="d6-line">
                <Line name={bonus ? `${name} (${skills.map(skillName).join(", ")})` : name} code={bonus} />
              </li>
            ),
          )}
        </Gear>
      )}
    </div>
  );
}

function Gear({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <div class="d6-gear">
      <h3 class="eyebrow">{title}</h3>
      <ul>{children}</ul>
    </div>
  );
}

export function ConditionBadge({ condition }: { condition: string | null | undefined }) {
  if (!condition || condition === "unharmed") return null;
  return <Badge tone={isDown(condition) ? "bad" : "warn"}>{conditionName(condition)}</Badge>;
}

/** What `lasting_wounds` counts. */
export function Countdowns({ health }: { health: Schemas["D6Health"] }) {
  const rounds = (n: number) => count(n, ["round", "rounds"], ["round", "rounds"]);
  const { stunned_rounds: stunned, dying_rounds: dying } = health;
  return (
    <>
      {stunned > 0 && <Badge tone="warn">{say(`−1D for ${rounds(stunned)}`, `−1D pendant ${rounds(stunned)}`)}</Badge>}
      {dying > 0 && health.condition === "mortally_wounded" && (
        <Badge tone="bad">{say(`dying for ${rounds(dying)}`, `agonise depuis ${rounds(dying)}`)}</Badge>
      )}
    </>
  );
}
