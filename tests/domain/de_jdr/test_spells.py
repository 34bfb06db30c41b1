import pytest

from tests.domain.de_jdr.arena import Arena, outcomes, sheet

MAGE, PRIEST, MONK = (sheet("A", archetype) for archetype in ("mage", "priest", "monk"))
ELEMENTS = ["fire", "frost", "arcane"]


@pytest.mark.parametrize(
    ("spell", "element"),
    [*zip(["fireball", "frostbolt", "arcane_missile"], ELEMENTS, strict=True), ("shadow_bolt", "shadow")],
)
def test_a_bolt_puts_one_opponent_out_unless_immune(spell, element):
    game = Arena("A BC", A=PRIEST if element == "shadow" else MAGE, C=sheet("C", immunities=[element]))
    assert outcomes(game.round(f"A {spell} C", "attack.A 10"))[0] == "A C:immune"
    assert outcomes(game.round(f"A {spell} B", "attack.A 2, defence.B.A 1"))[0] == "A B:out"
    assert game.allowed("A")[spell] == ("trivial", "C")
    game.round("C charge A")
    assert game.allowed("A")[spell] == ("risky", "C")


@pytest.mark.parametrize(
    ("spell", "element"), list(zip(["dragon_breath", "cone_of_cold", "arcane_explosion"], ELEMENTS, strict=True))
)
def test_an_instant_burst_hits_everyone_linked_to_the_caster(spell, element):
    game = Arena("A BCDE", "AB AC AD", A=MAGE, D=sheet("D", immunities=[element]))
    round = game.round(f"A {spell}", "attack.A 5, defence.B.A 4, defence.C.A 5")
    assert (outcomes(round)[0], round.steps[0].action_class) == ("A B:out C:resisted D:immune", "trivial")
    assert game.refuses(f"A {spell} C").code == "takes_no_target"
    assert Arena("A B", A=MAGE).refuses(f"A {spell}").code == "not_engaged"


@pytest.mark.parametrize(
    ("spell", "element"), list(zip(["flame_pillar", "frost_storm", "arcane_orb"], ELEMENTS, strict=True))
)
def test_an_area_spell_spares_no_ally(spell, element):
    game = Arena("ACD B", "BC BD", A=MAGE, D=sheet("D", immunities=[element]))
    round = game.round(f"A {spell} B", "attack.A 5, defence.B.A 1, defence.C.A 1")
    assert outcomes(round)[0] == "A B:out C:out D:immune"


def test_nor_a_caster_linked_to_the_target():
    round = Arena("A B", "AB", A=MAGE).round("A flame_pillar B", "attack.A 5, defence.B.A 1, defence.A.A 1")
    assert (outcomes(round)[0], round.over, round.winner) == ("A B:out A:out", True, None)


def test_a_burst_around_a_caster_with_no_link_left_does_nothing():
    game = Arena("AC BD", "AB", A=MAGE)
    round = game.round("A cone_of_cold, C shoot B", "initiative.A 1, initiative.C 2, attack.C 2, defence.B.C 1")
    assert outcomes(round)[1] == "A no_link"


def test_an_immunity_may_be_typed_in_french():
    game = Arena("A B", A=MAGE, B=sheet("B", immunities=[" Feu"]))
    assert outcomes(game.round("A fireball B", "attack.A 10"))[0] == "A B:immune"


@pytest.mark.parametrize(
    ("caster", "words", "fit", "heavy", "named"),
    [
        ("mage", "A fireball B", "none", "light", "armure légère"),
        ("priest", "A shadow_bolt B", "none", "light", "armure légère"),
        ("monk", "A levitation", "light", "medium", "armure intermédiaire"),
    ],
)
def test_armour_stops_a_caster_and_a_shield_does_not(caster, words, fit, heavy, named):
    refusal = Arena("A B", A=sheet("A", caster, armour=heavy)).refuses(words)
    assert (refusal.rule, f"{heavy} armour" in refusal.en, named in refusal.fr) == (caster, True, True)
    assert Arena("A B", A=sheet("A", caster, armour=fit, shield=True)).declare(words).action == "cast"


def test_a_caster_keeps_to_one_school():
    refusal = Arena("A B", A=PRIEST).refuses("A fireball B")
    assert (refusal.field, refusal.allowed) == ("spell", ["shadow_bolt", "mind_control", "shield"])


@pytest.mark.parametrize(("initiative", "slowed"), [(5, 1), (0, 0)])
def test_the_vibrating_palm_takes_an_action_and_lowers_the_next_initiative(initiative, slowed):
    game = Arena("A B", "AB", A=MONK, B=sheet("B", initiative=initiative))
    round = game.round("A vibrating_palm B, B melee A", "attack.A 2, defence.B.A 1")
    assert (outcomes(round), round.steps[0].action_class) == (["A B:stunned", "B stunned"], "first")
    assert game["B"].state == "engaged"
    for value in (slowed, initiative):
        dice = "initiative.A 1, initiative.B 9, attack.A 1, defence.B.A 1, attack.B 1, defence.A.B 1"
        assert game.round("A melee B, B melee A", dice).steps[0].initiative[0].value == value


def test_the_palm_takes_only_an_action_still_to_come():
    game = Arena("A B", "AB", A=MONK, B=sheet("B", "monk"))
    dice = "initiative.A 1, initiative.B 2, attack.B 1, defence.A.B 1, attack.A 2, defence.B.A 1"
    assert outcomes(game.round("A vibrating_palm B, B vibrating_palm A", dice)) == ["B A:resisted", "A B:stunned"]
    assert outcomes(game.round("B disengage"))[0] == "B"


def test_mind_control_is_resisted_by_will():
    game = Arena("A B", A=PRIEST, B=sheet("B", will=1, defence=5, armour="heavy"))
    game.round("A mind_control B", "attack.A 3, defence.B.A 1")
    assert game["B"].out_reason == "controlled"


def test_the_shield_adds_two_until_the_next_round_ends_and_does_not_stack():
    game, shot = Arena("AC B", A=PRIEST), "attack.B 1, defence.C.B 1"
    rounds = [game.round("A shield C, B shoot C", f"initiative.A 2, initiative.B 1, {shot}") for _ in range(2)]
    rounds += [game.round("B shoot C", shot) for _ in range(2)]
    assert [e.defence.bonus for r in rounds for step in r.steps for e in step.effects if e.defence] == [2, 2, 2, 0]
    assert game.refuses("A shield B").allowed == ["A", "C"]
    assert game.declare("A shield").target == "A"


def test_healing_is_a_roll_for_the_mj_and_brings_nobody_back():
    game = Arena("ACDE B", A=PRIEST)
    game.rule(put_out=[{"character": "C"}, {"character": "E", "out_reason": "fled"}])
    assert game.allowed("A")["healing"] == ("trivial", "CD")
    assert (game.round("A healing C", "attack.A 7").steps[0].attack.total, game["C"].state) == (7, "out")


def test_levitation_is_a_roll_for_the_mj():
    game = Arena("A B", A=MONK)
    game.round("A levitation", "attack.A 7")
    assert game.text("fr") == "Round 1. A lance Lévitation, Magie 0 + [7] = 7 ; B attend"


WARD = {"id": "shield", "school": "arcane", "casting": "incanted", "reach": "caster", "effect": "protect", "bonus": 5}


def test_the_mj_redefines_spells_and_adds_others():
    venom = {"id": "venom", "school": "arcane", "casting": "instant", "reach": "opponent", "effect": "stun"}
    venom |= {"element": "Poison", "resisted_by": "survival"}
    game = Arena("A BC", rules={"spells": [WARD, venom]}, A=MAGE, C=sheet("C", immunities=["poison"]))
    game.round("A shield")
    assert (game["A"].protection, "Bouclier" in game.text("fr")) == (5, True)
    assert outcomes(game.round("A venom C", "attack.A 9"))[0] == "A C:immune"
    (effect,) = game.round("A venom B", "attack.A 9, defence.B.A 1").steps[0].effects
    assert (effect.result, effect.defence.characteristic) == ("stunned", "survival")


@pytest.mark.parametrize(
    ("spells", "code"), [([WARD, WARD], "listed_twice"), ([WARD | {"effect": "defeat"}], "effect_out_of_reach")]
)
def test_spells_that_make_no_sense_are_refused(spells, code):
    assert Arena().refusal("change_options", {"options": {"de_jdr": {"spells": spells}}}).code == code
