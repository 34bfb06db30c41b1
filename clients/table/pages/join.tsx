import { useState } from "preact/hooks";
import { Unreachable, join } from "../../typescript/index.ts";
import { useFetched } from "../kit/fetched.ts";
import { remember } from "../known.ts";
import { HOME, go, href } from "../route.ts";
import { language, say } from "../words.ts";
import { Interlude } from "./frame.tsx";

/** An invitation. Once its token is kept, it leaves the address bar and the history. */
export function Join({ token }: { token: string }) {
  const [attempt, setAttempt] = useState(0);
  const { error } = useFetched(async () => {
    const seat = await join(token.replace(/[?&%].*/, ""), { server: HOME, language: language.value });
    remember(seat);
    go(href("table", seat.session), "replace");
  }, [attempt]);
  if (!error) return <Interlude title={say("Taking your seat…", "Vous prenez place…")} />;
  return (
    <Interlude title={say("This invitation does not work", "Cette invitation ne fonctionne pas")} error={error.message}>
      {error instanceof Unreachable ? (
        <button onClick={() => setAttempt(attempt + 1)}>{say("Try again", "Réessayer")}</button>
      ) : (
        <p>{say("Ask your MJ for a new link.", "Demandez un nouveau lien à votre MJ.")}</p>
      )}
    </Interlude>
  );
}
