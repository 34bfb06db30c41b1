import { type Game, type Schemas, say } from "../../kit/index.ts";
import { FightSummary } from "./fight.tsx";
import { type State, fightName, inPlay, kindOf } from "./model.ts";
import { MendRound } from "./modifiers.tsx";
import { OptionsForm, optionsInWords } from "./options.tsx";
import { Play } from "./play.tsx";
import { throwsOf, told } from "./round.tsx";
import { sample } from "./sample.ts";
import "./style.css";

function Summary({ state, fight }: { state: State; fight?: string }) {
  const shown = state.fights.find(({ id }) => id === fight) ?? (fight ? undefined : state.fights.at(-1));
  if (shown) return <FightSummary state={state} fight={shown} />;
  return (
    <ul class="list">
      {inPlay(state).map((character) => (
        <li key={character.id}>
          <span class="name">{character.name}</span>
          <span class="hint">{kindOf(character)}</span>
        </li>
      ))}
    </ul>
  );
}

export const deJdr: Game<State, Schemas["DeJdrOptions"]> = {
  id: "de-jdr",
  key: "de_jdr",
  title: "DE-JDR",
  blurb: () =>
    say(
      "Everyone declares in secret, then the round is resolved at once.",
      "Chacun déclare en secret, puis le round se résout d'un coup.",
    ),
  Play,
  Options: OptionsForm,
  optionsInWords,
  Summary,
  throws: throwsOf,
  told,
  Actions: MendRound,
  fights: (state) => state.fights.map((fight, index) => ({ id: fight.id, name: `${index + 1}. ${fightName(fight)}` })),
  characters: inPlay,
  sample,
};
