/** What the timeline's marks, the dice's looks and the brackets in a sum mean. */

import type { ComponentChildren } from "preact";
import { Die, Fold } from "../kit/index.ts";
import { say } from "../words.ts";
import type { ReplayStep } from "./step.tsx";

export function Legend({ steps }: { steps: ReplayStep[] }) {
  const wild = steps.some(({ throws }) => throws.some(({ dice }) => dice.some(({ role }) => role === "wild")));
  const mark = (look: string) => (
    <span class="marks">
      <i class={look} />
    </span>
  );
  const keys: ([ComponentChildren, string] | false)[] = [
    [mark(""), say("A step with no dice", "Une étape sans dés")],
    [mark("rolled"), say("A roll", "Un jet")],
    [mark("decisive"), say("A roll that changed something", "Un jet qui a changé quelque chose")],
    [mark("ruling"), say("A ruling", "Une rectification")],
    [mark("replaced"), say("Played again further on, on the same dice", "Rejouée plus loin, avec les mêmes dés")],
    [mark("void"), say("Corrected or taken back", "Corrigée ou annulée")],
    wild && [<Die face={6} role="wild" />, say("The wild die: [6] in a sum", "Le dé libre : [6] dans une somme")],
    wild && [<Die face={4} role="point" />, say("Bought with a point: {4}", "Acheté avec un point : {4}")],
    !wild && ["[4]", say("In a sum, what the die showed", "Dans une somme, la face du dé")],
    [<Die face={5} counted={false} />, say("Does not count: (5)", "Ne compte pas : (5)")],
    [<Die face={3} entered />, say("Thrown by hand, so not verified", "Lancé à la main, donc invérifiable")],
  ];
  return (
    <Fold quiet title={say("Legend", "Légende")}>
      <ul class="legend">
        {keys.map(
          (key) =>
            key && (
              <li>
                <span>{key[0]}</span>
                {key[1]}
              </li>
            ),
        )}
      </ul>
    </Fold>
  );
}
