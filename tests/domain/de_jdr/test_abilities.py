"""The paladin and the thief, in a fight."""

import pytest

from tests.domain.de_jdr.arena import Arena, outcomes, sheet


@pytest.mark.parametrize("nature", ["undead", "demon"])
def test_abjuring_is_will_against_will_and_destroys(nature):
    game = Arena("A B", "AB", A=sheet("A", "paladin", will=3), B=sheet("B", nature=nature, will=2, armour="heavy"))
    step = game.round("A abjure B", "attack.A 5, defence.B.A 5").steps[0]
    assert (step.action_class, step.effects[0].defence.total, game["B"].out_reason) == ("trivial", 7, "destroyed")


def test_abjuring_the_living_is_spent_with_no_roll_and_refused_thereafter():
    game = Arena("A B", A=sheet("A", "paladin"))
    assert outcomes(game.round("A abjure B"))[0] == "A B:unaffected"
    refusal = game.refuses("A abjure B")
    assert (refusal.code, refusal.rule) == ("ability_spent", "paladin")
    game.start("g", "A B")
    assert game.declare("A abjure B", fight="g").action == "abjure"


def test_an_ability_that_is_not_carried_out_is_not_spent():
    game = Arena("AC BD", A=sheet("A", "paladin"))
    game.round("A abjure B, C shoot B", "initiative.A 1, initiative.C 2, attack.C 2, defence.B.C 1")
    assert game.allowed("A")["abjure"] == ("trivial", "D")


def vanished(sides="A BC"):
    game = Arena(sides, "AB", A=sheet("A", "thief", stealth=3, armour="light", shield=True))
    game.round("A vanish", "attack.A 3, defence.B.A 5")
    return game


def reappear(game, choice, target=None):
    return game.play(
        "de_jdr_reappear", {"fight": "f", "character": "A", "choice": choice, "target": target}, seat="ann"
    )


def test_a_thief_vanishes_first_against_the_keenest_opponent_and_cannot_be_targeted():
    keen = {id: sheet(id, perception=4) for id in "CD"}
    game = Arena("AE BCD", "AB", A=sheet("A", "thief", stealth=5), E=sheet("E", perception=5), **keen)
    round = game.round("A vanish, B melee A, C charge A", "attack.A 5, defence.C.A 5")
    assert outcomes(round)[:3] == ["A C:eluded", "B target_vanished", "C target_vanished"]
    assert (game["A"].state, game["B"].state, game.fight().reappearing) == ("disengaged", "disengaged", ["A"])


def test_a_failed_vanishing_is_spent():
    game = Arena("A B", "AB", A=sheet("A", "thief"))
    assert outcomes(game.round("A vanish", "attack.A 5, defence.B.A 5"))[0] == "A B:spotted"
    assert (game["A"].state, game.refuses("A vanish").code) == ("engaged", "ability_spent")


def test_a_vanished_thief_still_watches_another():
    game = Arena("A B", A=sheet("A", "thief"), B=sheet("B", "thief"))
    dice = "initiative.A 2, initiative.B 1, attack.A 2, defence.B.A 1, attack.B 2, defence.A.B 1"
    assert outcomes(game.round("A vanish, B vanish", dice)) == ["A B:eluded", "B A:eluded"]


def test_with_no_opponent_left_nothing_happens():
    quick = {"id": "dart", "school": "ki", "casting": "instant", "reach": "opponent", "effect": "defeat"}
    rules = {"spells": [quick | {"grants_initiative": True}]}
    game = Arena("AC B", rules=rules, A=sheet("A", "thief"), C=sheet("C", "monk"))
    round = game.round("A vanish, C dart B", "initiative.A 1, initiative.C 2, attack.C 2, defence.B.C 1")
    assert (outcomes(round)[1], game["A"].spent) == ("A no_opponent", ())


def test_medium_armour_keeps_a_thief_from_vanishing():
    assert Arena("A B", A=sheet("A", "thief", armour="medium")).refuses("A vanish").code == "armour_too_heavy"


def test_the_thiefs_choice_comes_before_any_declaration():
    game = vanished()
    assert (game.refuses("B wait").code, game.allowed("B")) == ("awaiting_reappearance", {})
    assert game.refusal("de_jdr_resolve_round", {"fight": "f", "round": 2}).rule == "vanish"
    choice = {"fight": "f", "character": "A", "choice": "engaged"}
    assert game.refusal("de_jdr_reappear", choice, seat="bob").code == "not_your_character"
    assert game.refusal("de_jdr_reappear", choice, seat="ann").allowed == ["B", "C"]
    reappear(game, "engaged", "C")
    assert (game["C"].engaged_with, game.allowed("A")["melee"]) == (("A",), ("first", "C"))
    assert game.refusal("de_jdr_reappear", choice, seat="ann").code == "not_vanished"


def test_a_thief_who_stays_acts_first_for_one_round_whatever_the_action():
    game = vanished()
    reappear(game, "disengaged")
    assert outcomes(game.round("A charge B, B shoot A", "attack.B 1, defence.A.B 1"))[:2] == ["A", "B A:resisted"]
    assert game.allowed("A")["melee"] == ("trivial", "B")


def test_a_blow_loses_a_target_that_has_broken_away():
    game = vanished()
    reappear(game, "engaged", "B")
    assert outcomes(game.round("A disengage, B melee A"))[:2] == ["A", "B target_not_linked"]


@pytest.mark.parametrize(("sides", "over"), [("A B", True), ("AC B", False)])
def test_a_thiefs_flight_takes_no_roll_and_can_end_the_fight(sides, over):
    game = vanished(sides)
    assert (reappear(game, "flee").over, game["A"].out_reason, game.rolls()) == (over, "fled", {})
