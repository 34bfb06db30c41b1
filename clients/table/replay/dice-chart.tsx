/** How often each seat's dice showed each face, against what fair dice show. */

import { Refused } from "../kit/command.tsx";
import { Badge, Card, Die, Empty, type Schemas, useFetched, useTable } from "../kit/index.ts";
import { glossary, number, say } from "../words.ts";

const verdictName = glossary({
  ordinary: ["not cursed", "pas maudits"],
  too_few: ["too few to tell", "trop peu de dés"],
  unusual: ["unusual", "inhabituel"],
});
/** Larger dice have too many faces to draw. */
const MOST_FACES = 20;

export function DiceChart() {
  const table = useTable();
  const { value, error } = useFetched((signal) => table.seat.get("/dice-fairness", { signal }), [table.seq], 400);
  const seats = value?.seats.filter(({ drawn, entered }) => drawn + entered > 0);
  return (
    <Card
      title={say("Are my dice cursed?", "Mes dés sont-ils maudits ?")}
      subtitle={say(
        "Each seat's faces. The dashed line is what fair dice show on average.",
        "Les faces de chaque place. En pointillé, la moyenne de dés équilibrés.",
      )}
    >
      {error && <Refused error={error} />}
      {seats?.length === 0 && <Empty>{say("No die has been rolled yet.", "Aucun dé n'a encore été lancé.")}</Empty>}
      <div class="grid charts">
        {seats?.map(({ seat, name, text, verdict, dice }) => (
          <section key={seat} class="stack tight">
            <div class="row spread">
              <h3>{name}</h3>
              <Badge tone={verdict === "ordinary" ? "good" : verdict === "unusual" ? "warn" : undefined}>
                {verdictName(verdict)}
              </Badge>
            </div>
            {dice
              .filter(({ sides, count }) => sides <= MOST_FACES && (count >= sides || dice.length === 1))
              .map((die) => (
                <Faces die={die} />
              ))}
            <p class="hint">{text}</p>
          </section>
        ))}
      </div>
    </Card>
  );
}

function Faces({ die: { sides, faces, expected } }: { die: Schemas["DieFairness"] }) {
  const tallest = Math.max(expected, ...faces);
  const height = (times: number) => `${(times / tallest) * 100}%`;
  const told = faces.map((times, index) => `${index + 1} × ${times}`).join(", ");
  return (
    <div
      class="chart"
      role="img"
      aria-label={`d${sides}, ${told}. ${say("Expected", "Attendu")} ${number(expected, 1)}`}
    >
      <div class="columns">
        {faces.map((times) => (
          <i style={{ height: height(times) }}>
            <span>{times || ""}</span>
          </i>
        ))}
        <hr style={{ bottom: height(expected) }} />
      </div>
      <div class="axis">
        {faces.map((_, index) => (
          <span>{sides === 6 ? <Die face={index + 1} /> : index + 1}</span>
        ))}
      </div>
    </div>
  );
}
