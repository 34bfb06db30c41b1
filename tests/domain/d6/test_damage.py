import pytest

from tests.domain.d6.cast import DORIAN, VLADEK, faces, hurt, table, who, why
from tests.game import Game

ROWS = [
    (-50, -1, "none", "none"),
    (0, 3, "stunned", "ionised"),
    (4, 8, "wounded", "light_damage"),
    (9, 12, "incapacitated", "serious_damage"),
    (13, 15, "mortally_wounded", "critical_damage"),
    (16, 99, "killed", "destroyed"),
]
SHIP = {"id": "ship", "name": "Ship", "hull": "4D", "scale": "starfighter"}


def by_margin(game, margin, target=None, **resistance):
    request = {"damage": {"code": "1D", "modifier": margin}, "resistance": {"code": "1D", **resistance}}
    return game.play("d6_damage_roll", request | {"target": target}, dice=faces(damage=[3], resistance=[3]))


@pytest.mark.parametrize(
    ("code", "strength", "thrown"),
    [
        ("VIG+1", "2D", "2D+1"),
        ("VIG+1", "5D", "5D+1"),
        ("VIG+1D+2", "2D", "3D+2"),
        ("VIG+1D+2", "5D", "6D+2"),
        ("STR+1D+2", "3D+2", "5D+1"),
        ("5D", "3D", "5D"),
    ],
)
def test_only_a_strength_code_adds_strength(code, strength, thrown):
    request = {"damage": {"code": code, "strength": strength}, "resistance": {"code": "2D"}}
    assert table().play("d6_damage_roll", request).damage.code == thrown


def test_a_strength_code_needs_a_strength():
    refusal = table().refusal("d6_damage_roll", {"damage": {"code": "VIG+1"}, "resistance": {"code": "2D"}})
    assert why(refusal) == ("Invalid", "strength_missing", "damage.strength")


@pytest.mark.parametrize(
    ("damage", "resistance", "outcome"),
    [([6, 5, 5, 5], [3, 2], (16, "killed")), ([1, 2, 2, 2], [3, 4], (0, "stunned"))],
)
def test_the_margin_is_damage_minus_resistance(damage, resistance, outcome):
    request = {"damage": {"code": "4D"}, "resistance": {"code": "2D"}}
    event = table().play("d6_damage_roll", request, dice=faces(damage=damage, resistance=resistance))
    assert (event.margin, event.result) == outcome


@pytest.mark.parametrize(("low", "high", "character", "vehicle"), ROWS)
def test_both_edges_of_every_row_in_both_columns(low, high, character, vehicle):
    game = table()
    for margin in (low, high):
        assert (by_margin(game, margin).result, by_margin(game, margin, "vehicle").result) == (character, vehicle)


def test_a_house_table_moves_the_thresholds_and_must_rise():
    game = table(damage_table=[1, 5, 10, 15, 20])
    results = [by_margin(game, margin).result for margin in (0, 1, 4, 19, 20)]
    assert results == ["none", "stunned", "stunned", "mortally_wounded", "killed"]
    refusal = game.refusal("change_options", {"options": {"d6": {"damage_table": [0, 4, 4, 13, 16]}}})
    assert why(refusal) == ("Invalid", "table_not_rising", "options.d6.damage_table")


def test_the_wild_die_can_be_kept_out_of_damage_and_resistance():
    request = {"actor": {"code": "1D"}, "difficulty": 3, "damage": {"code": "2D"}, "resistance": {"code": "1D"}}
    dice = {"actor.wild": [4], "damage": [6, 6], "resistance": [1]}
    assert table(wild_die="not_on_damage").play("d6_attack", request, dice=dice).margin == 11


def test_armour_adds_to_strength_against_its_kind_of_damage():
    game = table(VLADEK | {"attributes": {"strength": "3D+2"}, "armour": {"physical": "1D", "energy": "+1"}})

    def resists(damage, resistance):
        return game.play("d6_damage_roll", {"damage": damage, "resistance": resistance}).resistance.code

    assert resists({"code": "4D"}, {"code": "3D+2", "armour": "1D"}) == "4D+2"
    assert resists({"code": "4D", "damage_type": "physical"}, {"character": "vladek"}) == "4D+2"
    assert resists({"code": "VIG+1", "strength": "2D"}, {"character": "vladek"}) == "4D+2"
    assert resists({"code": "4D"}, {"character": "vladek"}) == "4D"


def test_a_sheet_keeps_its_worst_result_until_the_mj_heals_it():
    game = table(VLADEK)
    conditions = [hurt(game, "vladek", margin).health.after.condition for margin in (-1, 4, 0, 4, 9)]
    assert conditions == ["unharmed", "wounded", "wounded", "wounded", "incapacitated"]
    heal = {"character": "vladek", "condition": "unharmed"}
    assert game.refusal("d6_set_condition", heal, seat="bob").code == "mj_only"
    assert game.refusal("d6_set_condition", heal | {"condition": "ionised"}).code == "wrong_condition"
    game.play("d6_set_condition", heal)
    assert who(game, "vladek").health.condition == "unharmed"


def test_the_incapacitated_take_no_action_and_still_resist():
    game = table(VLADEK)
    hurt(game, "vladek", 9)
    refusal = game.refusal("d6_check", {"actor": {"character": "vladek", "skill": "dodge"}})
    assert why(refusal) == ("Refusal", "cannot_act", "actor")
    assert hurt(game, "vladek", 16).result == who(game, "vladek").health.condition == "killed"


def test_a_vehicle_resists_with_its_hull_in_its_own_column():
    game = table(SHIP)
    event = hurt(game, "ship", 9)
    assert (event.resistance.code, event.target, event.result) == ("4D", "vehicle", "serious_damage")
    assert hurt(game, "ship", 4).health.after.condition == "serious_damage"


def test_a_player_throws_damage_at_a_bare_code_or_their_own_sheet_and_no_other():
    game, damage = table(DORIAN, VLADEK), {"damage": {"code": "50D"}}
    refusal = game.refusal("d6_damage_roll", damage | {"resistance": {"character": "vladek"}}, seat="ann")
    assert why(refusal) == ("Forbidden", "not_your_target", "resistance.character")
    game.play("d6_damage_roll", damage | {"resistance": {"code": "2D", "id": "vladek", "seat": "bob"}}, seat="ann")
    game.play("d6_damage_roll", damage | {"resistance": {"character": "dorian"}}, seat="ann")
    assert [who(game, id).health.condition for id in ("dorian", "vladek")] == ["killed", "unharmed"]


def test_with_no_mj_each_player_keeps_their_own_sheet():
    game = Game("d6", players=["ann", "bob"], options={"refereed": False})
    game.play("d6_create_character", VLADEK, seat="bob")
    heal = {"character": "vladek", "condition": "wounded"}
    assert game.refusal("d6_set_condition", heal, seat="ann").code == "not_your_character"
    assert game.play("d6_set_condition", heal, seat="bob").after.condition == "wounded"


@pytest.mark.parametrize(
    ("before", "margin", "after"),
    [
        ("unharmed", 4, "wounded"),
        ("stunned", 4, "wounded"),
        ("wounded", 4, "wounded_twice"),
        ("wounded", 9, "incapacitated"),
        ("wounded_twice", 4, "incapacitated"),
        ("incapacitated", 0, "incapacitated"),
        ("incapacitated", 4, "mortally_wounded"),
        ("incapacitated", 9, "mortally_wounded"),
        ("mortally_wounded", 4, "mortally_wounded"),
        ("mortally_wounded", 9, "killed"),
        ("mortally_wounded", 13, "killed"),
        ("killed", 4, "killed"),
        ("light_damage", 4, "light_damage"),
        ("serious_damage", 4, "critical_damage"),
        ("serious_damage", 9, "critical_damage"),
        ("critical_damage", 0, "critical_damage"),
        ("critical_damage", 4, "destroyed"),
        ("critical_damage", 9, "destroyed"),
        ("critical_damage", 13, "destroyed"),
    ],
)
def test_lasting_wounds_add_up_on_a_sheet_and_on_a_bare_code(before, margin, after):
    game, vehicle = table(DORIAN, SHIP, lasting_wounds=True), "damage" in before
    id = "ship" if vehicle else "dorian"
    game.play("d6_set_condition", {"character": id, "condition": before})
    hurt(game, id, margin)
    assert who(game, id).health.condition == after
    assert by_margin(game, margin, "vehicle" if vehicle else None, condition=before).health.after.condition == after


def test_as_many_stuns_as_strength_has_dice_incapacitate():
    game = table(DORIAN, lasting_wounds=True)
    conditions = [hurt(game, "dorian", 0).health.after.condition for _ in range(3)]
    assert conditions == ["stunned", "stunned", "incapacitated"]


@pytest.mark.parametrize(("lasting", "shoots"), [(True, "3D+1"), (False, "5D+1")])
def test_lasting_wounds_hinder_actions_but_not_damage_or_resistance(lasting, shoots):
    game = table(DORIAN, lasting_wounds=lasting)
    game.play("d6_set_condition", {"character": "dorian", "condition": "wounded_twice"})
    for actor in ({"character": "dorian", "skill": "Blaster"}, {"code": "5D+1", "condition": "wounded_twice"}):
        assert game.play("d6_check", {"actor": actor}).actor.code == shoots
    own = {"character": "dorian"}
    event = game.play("d6_damage_roll", {"damage": own, "resistance": own})
    assert (event.damage.code, event.resistance.code) == ("3D", "3D")
