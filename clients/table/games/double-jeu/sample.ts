/** Two readers at a ford. The scores are such that nobody can fall before the last command. */

import { type Stage, say } from "../../kit/index.ts";

export async function sample({ open, invite }: Stage): Promise<string> {
  const mj = await open(say("Ambush at the ford", "Embuscade au gué"), {
    double_jeu: { mode: "duo", combat_luck: true },
  });
  const [first, second] = [
    await invite(say("First reader", "Premier lecteur")),
    await invite(say("Second reader", "Second lecteur")),
  ];
  const fight = "ford";
  const path = { fight };
  const magic = [{ name: say("Magic", "Magie"), initial: 12 }];
  await first.play("/double-jeu/heroes", { id: "clovis", name: "Clovis", skill: 10, stamina: 20 });
  await second.play("/double-jeu/heroes", { id: "lothar", name: "Lothar", skill: 8, stamina: 18, scores: magic });
  await mj.play("/double-jeu/fights", {
    id: fight,
    heroes: ["clovis", "lothar"],
    creatures: [
      { id: "ferryman", name: say("False ferryman", "Faux passeur"), skill: 7, stamina: 4 },
      { id: "eel", name: say("Giant eel", "Anguille géante"), skill: 8, stamina: 10 },
    ],
  });
  const secret = await second.play("/double-jeu/notes", {
    hero: "lothar",
    text: say(
      "I knew that the ferryman lied, and said nothing.",
      "Je savais que le passeur mentait, et je me suis tu.",
    ),
    visibility: "private",
    fight,
  });
  const assault = await first.play("/double-jeu/fights/{fight}/assaults", { assault: 1 }, { path });
  const wound = assault.double_jeu_assault!.exchanges.find(({ winner }) => winner !== "tie");
  if (wound)
    await (wound.hero.id === "clovis" ? first : second).play("/follow-ups", { seq: assault.seq, hero: wound.hero.id });
  const current = { hero: "lothar", score: "stamina", label: say("The icy current", "Le courant glacé") };
  const slip = await mj.play("/double-jeu/adjustments", { ...current, amount: -4 });
  await mj.play("/double-jeu/adjustments", {
    ...current,
    amount: -1,
    amends: slip.seq,
    reason: say("Misread: the current costs 1, not 4.", "Mal lu : le courant coûte 1 point, et non 4."),
  });
  await second.play("/double-jeu/fights/{fight}/assaults", { assault: 2 }, { path });
  await first.play("/double-jeu/fights/{fight}/assaults", { assault: 3 }, { path });
  await mj.play("/openings", { seq: secret.seq, fight });
  await mj.play("/double-jeu/fights/{fight}/to-the-end", { assault: 4 }, { path });
  return fight;
}
