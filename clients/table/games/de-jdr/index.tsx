import { type Game, type Schemas, say } from "../../kit/index.ts";

export const deJdr: Game<Schemas["DeJdrState"], Schemas["DeJdrOptions"]> = {
  id: "de-jdr",
  key: "de_jdr",
  title: "DE-JDR",
  blurb: () => say("Everyone declares in secret, then the round is resolved at once.", "Chacun déclare en secret, puis le tour se résout d'un coup."),
  Play: () => null,
  Options: () => null,
  Summary: () => null,
  async sample({ open }) {
    const mj = await open(say("Sample fight", "Combat d'exemple"));
    await mj.play("/rolls", { notation: "2d6", fight: "sample" });
    return "sample";
  },
};
