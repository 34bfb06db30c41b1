/** Stepping through the file's fights, with the table page's own components. */

import { useErrorBoundary, useMemo, useState } from "preact/hooks";
import { gameOf } from "../table/games/index.ts";
import { Card, Empty, Refused, Select, useFetched } from "../table/kit/index.ts";
import { Legend } from "../table/replay/legend.tsx";
import { stretchOf } from "../table/replay/scope.ts";
import { Aftermath, type ReplayStep, Step } from "../table/replay/step.tsx";
import { Timeline } from "../table/replay/timeline.tsx";
import { WHOLE_LOG } from "../table/route.ts";
import { say } from "../table/words.ts";
import { type Contents, ask } from "./python.ts";

/** It starts at the first entry that failed, or else at the latest fight. */
export function Fights({ contents, failed }: { contents: Contents; failed?: number }) {
  const first = (!failed && contents.fights[0]?.id) || WHOLE_LOG;
  const [fight, setFight] = useState(first);
  const chooser = (
    <Select
      hideLabel
      label={say("What to replay", "Que revoir")}
      value={fight}
      onChange={setFight}
      options={[
        ...contents.fights.map(({ id, name }) => ({ value: id, label: name })),
        { value: WHOLE_LOG, label: say("The whole log", "Tout le journal") },
      ]}
    />
  );
  return (
    <Card title={say("Replay", "Revoir")} aside={chooser} class="replay">
      <Steps key={fight} {...{ contents, failed }} fight={fight === WHOLE_LOG ? undefined : fight} />
    </Card>
  );
}

function Steps({ contents, fight, failed }: { contents: Contents; fight?: string; failed?: number }) {
  const last = contents.entries;
  const [wanted, goTo] = useState(fight ? 1 : Math.max(1, Math.min(failed ?? 1, last)));
  const scope = fight ? { fight } : stretchOf(wanted, last);
  const { value: steps = [], error, loading } = useFetched(() => ask("steps", scope), [scope], fight ? 0 : 120);
  const seqs = useMemo(
    () => (fight ? steps.map(({ seq }) => seq) : Array.from({ length: last }, (_, index) => index + 1)),
    [fight && steps],
  );
  const found = seqs.findIndex((seq) => seq >= wanted);
  const index = found < 0 ? seqs.length - 1 : found;
  const step = steps.find(({ seq }) => seq === seqs[index]);
  const scene = useFetched(() => step && !loading && ask("scene", { seq: step.seq }), [step?.seq, loading], 60);
  // A forged state can hold anything.
  const [undrawn] = useErrorBoundary();
  const game = gameOf(contents.ruleset);
  const state = undrawn ? undefined : scene.value?.[game.key];
  const wasNoMistake = ({ seq, voided }: ReplayStep) => {
    const ruledOn = steps.find((each) => each.seq === voided?.retrial)?.ruled_on;
    return Boolean(voided?.follow_up || (voided?.retrial && voided.amended && !ruledOn?.includes(seq)));
  };
  return (
    <>
      {error && <Refused error={error} />}
      {seqs.length > 0 && <Timeline {...{ seqs, index, steps, wasNoMistake }} onGo={goTo} />}
      {!step && !error && (
        <Empty>
          {loading
            ? say("Deciding it all again…", "Tout est arbitré de nouveau…")
            : say("This entry is missing or cannot be read.", "Cette entrée manque, ou elle est illisible.")}
        </Empty>
      )}
      {step && (
        <>
          <Step {...{ step, wasNoMistake }} onGo={goTo}>
            <Aftermath
              step={step}
              game={state ? game : { ...game, Summary: undefined }}
              fight={fight ?? step.fight}
              state={{ ...scene, value: state }}
            />
          </Step>
          <Legend steps={steps} />
        </>
      )}
    </>
  );
}
