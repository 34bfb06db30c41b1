import { type Game, type Schemas, say } from "../../kit/index.ts";

export const doubleJeu: Game<Schemas["DoubleJeuState"], Schemas["DoubleJeuOptions"]> = {
  id: "double-jeu",
  key: "double_jeu",
  title: "Double Jeu",
  blurb: () => say("Gamebooks for two: Skill, Stamina and Luck.", "Les livres-jeux à deux : Habileté, Endurance et Chance."),
  Play: () => null,
  Options: () => null,
  Summary: () => null,
  async sample({ open }) {
    const mj = await open(say("Sample fight", "Combat d'exemple"));
    await mj.play("/rolls", { notation: "2d6", fight: "sample" });
    return "sample";
  },
};
