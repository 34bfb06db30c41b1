/** The odds before rolling. */

import { Odds, type Schemas, percent, say, server, useFetched, useTable } from "../../kit/index.ts";
import type { Plan, Plans } from "./plans.ts";
import { optionsOf } from "./sheets.ts";
import { conditionName, poolName } from "./words.ts";

const TYPING = 200;
/** A sheet asks for each of its codes once, whatever the difficulty. */
const spreads = new Map<string, Promise<Schemas["D6CheckOdds"]>>();

function useWildDie() {
  const { wild_one, wild_die } = optionsOf(useTable());
  return { wild_one, wild_die } as Pick<Schemas["D6CheckOddsRequest"], "wild_one" | "wild_die">;
}

function spreadOf(question: Schemas["D6CheckOddsRequest"]) {
  const key = JSON.stringify(question);
  if (!spreads.has(key)) {
    const answer = server().ask("/v1/odds/d6/checks", question);
    answer.catch(() => spreads.delete(key));
    spreads.set(key, answer);
  }
  return spreads.get(key)!;
}

export function useChance(plan: Plan | undefined, difficulty: number | undefined): number | undefined {
  const wild = useWildDie();
  const question = plan && difficulty !== undefined && { actor: plan.odds, ...wild };
  const { value, loading } = useFetched(() => question && spreadOf(question), [question], TYPING);
  if (!value || loading || difficulty === undefined) return undefined;
  // The wild die can reach any total, and the table stops at the negligible ones.
  const reaching = value.totals.findIndex(({ total }) => total >= difficulty);
  if (reaching < 0) return wild.wild_die === "never" ? 0 : value.error_bound;
  return reaching === 0 ? 1 : value.totals[reaching]!.at_least;
}

/** The codes that will be thrown, once wounds, scale and the rest are counted. */
function Codes({ plans, pools, note }: { plans: Plans; pools: (keyof Plans)[]; note?: string }) {
  return (
    <p class="d6-codes">
      {pools.map((pool) => (
        <span>
          <span class="eyebrow">{poolName(pool)}</span> <b data-pool={pool}>{plans[pool]?.code ?? "?"}</b>
        </span>
      ))}
      {note && <span class="hint">{note}</span>}
    </p>
  );
}

function Unknown() {
  return (
    <p class="hint">
      {say(
        "No odds: a code is secret, unreadable, or has no die left.",
        "Chances inconnues : un code est secret, illisible, ou n'a plus de dé.",
      )}
    </p>
  );
}

export function CheckOdds({ plans, difficulty, label }: { plans: Plans; difficulty?: number; label: string }) {
  const chance = useChance(plans.actor, difficulty);
  return (
    <div class="d6-odds">
      <Codes plans={plans} pools={["actor"]} />
      {chance !== undefined && <Odds label={label} probability={chance} tone="good" />}
    </div>
  );
}

export function OpposedOdds({ plans, kind }: { plans: Plans; kind: "attack" | "contest" }) {
  const { actor, opponent } = plans;
  const wild = useWildDie();
  const question = actor && opponent && { actor: actor.odds, opponent: opponent.odds, kind, ...wild };
  const { value } = useFetched(
    (signal) => question && server().ask("/v1/odds/d6/opposed-rolls", question, { signal }),
    [question],
    TYPING,
  );
  const label = kind === "attack" ? say("Hits", "Touche") : say("Wins", "L'emporte");
  return (
    <div class="d6-odds">
      <Codes plans={plans} pools={["actor", "opponent"]} />
      {!question && <Unknown />}
      {question && value && <Odds label={label} probability={value.actor} tone="good" />}
      {question && value && kind === "contest" && <Odds label={say("Draw", "Égalité")} probability={value.draw} />}
    </div>
  );
}

export function DamageOdds({ plans, target, note }: { plans: Plans; target: "character" | "vehicle"; note?: string }) {
  const { damage, resistance } = plans;
  const rules = { ...useWildDie(), target, damage_table: optionsOf(useTable()).damage_table };
  const question = damage && resistance && { damage: damage.odds, resistance: resistance.odds, ...rules };
  const { value } = useFetched(
    (signal) => question && server().ask("/v1/odds/d6/damage-rolls", question, { signal }),
    [question],
    TYPING,
  );
  return (
    <div class="d6-odds">
      <Codes plans={plans} pools={["damage", "resistance"]} note={note} />
      {!question && <Unknown />}
      {question && value && (
        <>
          <div class="d6-spread" aria-hidden="true">
            {value.results.map(({ exactly }, row) => (
              <i class={`d6-row-${row}`} style={{ width: `${exactly * 100}%` }} />
            ))}
          </div>
          <ul class="d6-results">
            {value.results.map(({ result, exactly }, row) => (
              <li>
                <i class={`d6-row-${row}`} />
                <span>{conditionName(result)}</span> <b>{percent(exactly)}</b>
              </li>
            ))}
          </ul>
        </>
      )}
    </div>
  );
}
