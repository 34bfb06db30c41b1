import { type Game, type Schemas, say } from "../../kit/index.ts";

export const d6: Game<Schemas["D6State"], Schemas["D6Options"]> = {
  id: "d6",
  key: "d6",
  title: "Star Wars D6",
  blurb: () => say("Handfuls of dice, and one wild die that can change everything.", "Des poignées de dés, et un dé libre qui peut tout changer."),
  Play: () => null,
  Options: () => null,
  Summary: () => null,
  async sample({ open }) {
    const mj = await open(say("Sample fight", "Combat d'exemple"));
    await mj.play("/rolls", { notation: "2d6", fight: "sample" });
    return "sample";
  },
};
