/** The game's words. */

import { type Schemas, glossary, language, say } from "../../kit/index.ts";

export const characteristic = glossary({
  agility: ["Agility", "Agilité"],
  crafting: ["Crafting", "Artisanat"],
  defence: ["Defence", "Défense"],
  stealth: ["Stealth", "Discrétion"],
  strength: ["Strength", "Force"],
  initiative: ["Initiative", "Initiative"],
  magic: ["Magic", "Magie"],
  melee: ["Melee", "Mêlée"],
  perception: ["Perception", "Perception"],
  sabotage: ["Sabotage", "Sabotage"],
  knowledge: ["Knowledge", "Savoir"],
  first_aid: ["First aid", "Secourisme"],
  survival: ["Survival", "Survie"],
  shooting: ["Shooting", "Tir"],
  will: ["Will", "Volonté"],
});

/** In the alphabetical order of the page's language. */
export function characteristics() {
  return characteristic.options().sort((a, b) => a.label.localeCompare(b.label, language.value));
}

export const archetype = glossary({
  warrior: ["Warrior", "Guerrier"],
  paladin: ["Paladin", "Paladin"],
  hunter: ["Hunter", "Chasseur"],
  mage: ["Mage", "Mage"],
  priest: ["Priest", "Prêtre"],
  monk: ["Monk", "Moine"],
  thief: ["Thief", "Voleur"],
});

export const gift = glossary({
  warrior: ["Keeps the better of two dice in melee.", "Garde le meilleur de deux dés en mêlée."],
  paladin: ["Abjures the undead and demons, once a fight.", "Abjure morts-vivants et démons, une fois par combat."],
  hunter: ["May fight beside an animal companion.", "Peut combattre avec un compagnon animal."],
  mage: ["Casts arcane spells, without armour.", "Lance des sorts des Arcanes, sans armure."],
  priest: ["Casts spiritual spells, without armour.", "Lance des sorts spirituels, sans armure."],
  monk: ["Uses Ki arts, in light armour at most.", "Pratique le Ki, en armure légère au plus."],
  thief: [
    "Vanishes once a fight, in light armour at most.",
    "Disparaît une fois par combat, en armure légère au plus.",
  ],
});

export const weapon = glossary({
  unarmed: ["No weapon", "Sans arme"],
  common: ["Common weapon", "Arme courante"],
  one_handed: ["One-handed weapon", "Arme à une main"],
  bare_handed: ["Bare-handed fighting", "Combat à mains nues"],
  dual_wield: ["Dual wielding", "Ambidextrie"],
  two_handed: ["Two-handed weapon", "Arme de guerre"],
});

export const armour = glossary({
  none: ["No armour", "Sans armure"],
  light: ["Light armour", "Armure légère"],
  medium: ["Medium armour", "Armure intermédiaire"],
  heavy: ["Heavy armour", "Armure lourde"],
});

export const nature = glossary({
  living: ["Living", "Vivant"],
  undead: ["Undead", "Mort-vivant"],
  demon: ["Demon", "Démon"],
});

export const element = glossary({
  fire: ["fire", "feu"],
  frost: ["frost", "givre"],
  arcane: ["arcane", "arcanes"],
  shadow: ["shadow", "ombre"],
});

export const action = glossary({
  melee: ["Strike", "Frapper"],
  shoot: ["Shoot", "Tirer"],
  cast: ["Cast a spell", "Lancer un sort"],
  charge: ["Charge", "Charger"],
  disengage: ["Disengage", "Se désengager"],
  flee: ["Flee", "Fuir"],
  recover: ["Recover a body", "Récupérer un corps"],
  abjure: ["Abjure", "Abjurer"],
  vanish: ["Vanish", "Disparaître"],
  wait: ["Wait", "Attendre"],
});

export const actionHint = glossary({
  melee: ["Melee against Defence. One blow puts the target out.", "Mêlée contre Défense. Un coup met hors de combat."],
  shoot: ["Shooting against Defence. One hit puts the target out.", "Tir contre Défense. Un coup met hors de combat."],
  charge: ["Engages the target, with no roll and no blow.", "Engage la cible au corps à corps, sans jet ni coup."],
  disengage: ["Breaks away from every opponent, with no roll.", "Rompt tous les corps à corps, sans jet."],
  flee: ["Leaves the fight, unless someone closes in first.", "Quitte le combat, sauf si l'on vous engage avant."],
  recover: ["Picks up a body, to carry it off by fleeing.", "Ramasse un corps, pour l'emporter en fuyant."],
  abjure: [
    "Will against Will destroys an undead or a demon. Once a fight, and wasted on the living.",
    "Volonté contre Volonté, pour détruire un mort-vivant ou un démon. Une fois par combat, et perdu sur un vivant.",
  ],
  vanish: [
    "Stealth against the best Perception. Then flee, or come back and act first. Once a fight.",
    "Discrétion contre la meilleure Perception. Fuyez ensuite, ou revenez avec l'initiative. Une fois par combat.",
  ],
  wait: ["Does nothing this round.", "Ne fait rien pendant ce round."],
});

export const actionClass = glossary({
  first: ["With the initiative", "Avec l'initiative"],
  trivial: ["Trivial actions", "Actions triviales"],
  risky: ["Risky actions", "Actions risquées"],
  none: ["No action", "Sans action"],
});

export const outReason = glossary({
  defeated: ["out", "hors de combat"],
  destroyed: ["destroyed", "en poussière"],
  controlled: ["under control", "sous contrôle"],
  fled: ["fled", "en fuite"],
});

export const school = glossary({
  arcane: ["Arcane (mages)", "Arcanes (mages)"],
  spiritual: ["Spiritual (priests)", "Spirituelle (prêtres)"],
  ki: ["Ki (monks)", "Ki (moines)"],
});

export const casting = glossary({ instant: ["Instant", "Instantané"], incanted: ["Incanted", "Incanté"] });

export const reach = glossary({
  opponent: ["One opponent", "Un adversaire"],
  linked_opponent: ["One opponent in melee", "Un adversaire au contact"],
  around_caster: ["All in melee with the caster", "Tous ceux au contact du lanceur"],
  opponent_and_linked: ["One opponent and all in melee with it", "Un adversaire et tous ceux à son contact"],
  caster: ["The caster", "Le lanceur"],
  ally: ["An ally", "Un allié"],
  caster_or_ally: ["The caster or an ally", "Le lanceur ou un allié"],
});

export const effect = glossary({
  defeat: ["Puts out", "Met hors de combat"],
  control: ["Takes control", "Prend le contrôle"],
  stun: ["Stuns and slows", "Étourdit et ralentit"],
  protect: ["Adds to Defence", "Renforce la Défense"],
  narrate: ["A roll for the MJ to tell", "Un jet que le MJ raconte"],
});

export function spellName({ id, name, name_fr }: Schemas["DeJdrSpell"]): string {
  return (language.value === "fr" ? (name_fr ?? name) : (name ?? name_fr)) ?? id;
}

export function spellHint(spell: Schemas["DeJdrSpell"]): string {
  const against = characteristic(spell.resisted_by ?? "defence");
  const rolled = !["protect", "narrate"].includes(spell.effect);
  return [
    casting(spell.casting) + (spell.element ? `, ${element(spell.element)}` : ""),
    reach(spell.reach),
    rolled && say(`Magic against ${against}`, `Magie contre ${against}`),
    effect(spell.effect) + (spell.effect === "protect" ? ` (+${spell.bonus ?? 2})` : ""),
  ]
    .filter(Boolean)
    .map((part) => `${part}.`)
    .join(" ");
}

export function listing(names: string[]): string {
  return new Intl.ListFormat(language.value === "fr" ? "fr" : "en-GB").format(names);
}
