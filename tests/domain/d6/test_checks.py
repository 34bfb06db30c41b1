import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.domain.d6.cast import DORIAN, faces, table, why


def check(code, dice, game=None, difficulty=None, **pool):
    request = {"actor": {"code": code, **pool}, "difficulty": difficulty}
    return (game or table()).play("d6_check", request, dice=dice)


@pytest.mark.parametrize(
    ("code", "difficulty", "dice", "outcome"),
    [
        ("4D", 16, [4, 4, 4, 4], (16, True, 0, "difficult")),
        ("4D", 16, [4, 4, 4, 3], (15, False, -1, "difficult")),
        ("5D+1", 15, [2, 3, 3, 4, 2], (15, True, 0, "moderate")),
    ],
)
def test_a_total_that_reaches_the_difficulty_succeeds(code, difficulty, dice, outcome):
    event = check(code, faces(actor=dice), difficulty=difficulty)
    assert (event.actor.total, event.success, event.margin, event.band) == outcome


def test_a_check_is_told_in_one_line():
    game = table()
    check("4D", faces(actor=[4, 4, 4, 4]), game, 16, name="Dorian")
    assert game.text() == "Dorian, 4D against 16: 4 + 4 + 4 + [4] = 16, success"
    assert game.text("fr") == "Dorian, 4D contre 16 : 4 + 4 + 4 + [4] = 16, réussite"


def test_with_no_difficulty_there_is_only_a_throw():
    game = table()
    event = game.play("d6_check", {"actor": {"code": "2D"}}, seat="ann", dice=faces(actor=[3, 4]))
    assert (event.difficulty, event.band, event.success, event.margin) == (None,) * 4
    assert game.text() == "Ann, 2D: 3 + [4] = 7"


def test_a_wild_six_is_thrown_again_for_as_long_as_it_shows_six():
    assert check("3D+1", {"actor": [2, 4], "actor.wild": [6, 6, 4]}).actor.total == 23


def test_a_wild_six_is_thrown_again_at_most_a_hundred_times():
    assert check("1D", {"actor.wild": [6] * 101}).actor.total == 606


@pytest.mark.parametrize("reading", ["complication", "cancel"])
def test_only_the_first_wild_one_is_special(reading):
    actor = check("2D", {"actor": [3], "actor.wild": [6, 1]}, wild_one=reading).actor
    assert (actor.total, actor.complication) == (10, False)


@pytest.mark.parametrize(
    ("reading", "total", "counted"), [("complication", 8, [True] * 4), ("cancel", 4, [False, True, True, False])]
)
def test_a_wild_one_is_read_as_the_session_says_and_shows_both_totals(reading, total, counted):
    actor = check("4D+2", faces(actor=[3, 1, 1, 1]), table(wild_one=reading)).actor
    assert (actor.total, actor.complication) == (total, reading == "complication")
    assert [die.counted for die in actor.dice] == counted
    assert (actor.totals.complication, actor.totals.cancel) == (8, 4)


@pytest.mark.parametrize(("code", "dice", "total"), [("2D", [5, 1], 0), ("1D+2", [1], 2), ("3D", [5, 5, 1], 5)])
def test_cancelling_takes_the_wild_die_and_one_highest_die(code, dice, total):
    assert check(code, faces(actor=dice), wild_one="cancel").actor.total == total


def test_only_an_mj_picks_the_reading_on_a_pool():
    refusal = table().refusal("d6_check", {"actor": {"code": "2D", "wild_one": "cancel"}}, seat="ann")
    assert why(refusal) == ("Forbidden", "mj_only", "actor.wild_one")


def test_without_the_wild_die_every_die_is_ordinary():
    actor = check("3D", {"actor": [1, 6, 6]}, table(wild_die="never")).actor
    assert (actor.total, actor.wild_one, actor.complication) == (13, None, False)


def test_a_modifier_is_flat_and_bonus_dice_are_whole():
    actor = check("2D+2", faces(actor=[1, 1, 2]), modifier=-9, bonus_dice=1).actor
    assert (actor.code, actor.total) == ("3D+2", -3)
    assert check("1D+2", faces(actor=[2]), modifier=4).actor.code == "1D+2"


def test_each_action_after_the_first_costs_a_die():
    assert table().play("d6_check", {"actor": {"code": "5D+1", "actions": 3}}).actor.code == "3D+1"


@pytest.mark.parametrize(
    ("pool", "refused"),
    [
        ({"code": "2D+2", "actions": 3}, ("Refusal", "no_dice_left", "actor")),
        ({"code": "1D", "bonus_dice": -1}, ("Refusal", "no_dice_left", "actor")),
        ({"code": "200D", "bonus_dice": 1}, ("Invalid", "too_many_dice", "actor")),
        ({"code": "101D", "force_point": True}, ("Invalid", "too_many_dice", "actor")),
        ({}, ("Invalid", "pool_without_dice", "actor.code")),
        ({"code": "2D", "character": "dorian"}, ("Invalid", "conflicting_fields", "actor.code")),
        ({"character": "dorian"}, ("Invalid", "skill_missing", "actor.skill")),
        ({"code": "2D", "armour": "1D"}, ("Invalid", "armour_needs_resistance", "actor.armour")),
        ({"code": "2D", "seat": "bob"}, ("Forbidden", "mj_only", "actor.seat")),
    ],
)
def test_a_pool_that_cannot_be_thrown_is_refused(pool, refused):
    assert why(table(DORIAN).refusal("d6_check", {"actor": pool}, seat="ann")) == refused


BANDS = {
    "very_easy": (3, 5),
    "easy": (6, 10),
    "moderate": (11, 15),
    "difficult": (16, 20),
    "very_difficult": (21, 30),
    "heroic": (30, 10_000),
}


@pytest.mark.parametrize("band", BANDS)
def test_both_edges_of_every_band(band):
    game, (low, high), actor = table(), BANDS[band], {"actor": {"code": "2D"}}
    assert game.play("d6_check", actor | {"band": band}).difficulty == low
    for edge in (low, high):
        assert game.play("d6_check", actor | {"difficulty": edge, "band": band}).band == band
        assert game.play("d6_check", actor | {"difficulty": edge}).band == ("very_difficult" if edge == 30 else band)
    for outside in {low - 1, high + 1} - {2, 10_001}:
        assert game.refusal("d6_check", actor | {"difficulty": outside, "band": band}).code == "difficulty_outside_band"


def test_a_number_under_three_is_very_easy_and_one_over_thirty_heroic():
    assert [check("2D", None, difficulty=number).band for number in (0, 2, 31)] == ["very_easy", "very_easy", "heroic"]


@pytest.mark.parametrize(
    ("kind", "code", "dice", "winner"),
    [
        ("attack", "5D+1", [2, 2, 3, 3, 2], "actor"),
        ("attack", "5D", [2, 2, 3, 3, 2], "opponent"),
        ("contest", "3D", [4, 5, 4], "draw"),
        ("contest", "3D+1", [4, 5, 4], "actor"),
        ("contest", "3D", [4, 4, 4], "opponent"),
    ],
)
def test_an_attack_wins_a_tie_and_a_contest_draws_it(kind, code, dice, winner):
    request = {"actor": {"code": code}, "opponent": {"code": "4D"}, "kind": kind}
    event = table().play("d6_opposed_roll", request, dice=faces(actor=dice, opponent=[3, 3, 3, 4]))
    assert (event.opponent.total, event.winner) == (13, winner)


@settings(max_examples=60)
@given(st.integers(1, 200), st.integers(0, 2), st.integers(0, 2), st.sampled_from(["complication", "cancel"]))
def test_a_throw_has_the_dice_of_its_code_and_they_add_up(dice, pips, points, reading):
    game = table(seed=dice, wild_one=reading)
    actor = game.play("d6_check", {"actor": {"code": f"{dice}D+{pips}", "character_points": points}}).actor
    by_role = {role: [die.face for die in actor.dice if die.role == role] for role in ("ordinary", "wild", "point")}
    assert len(by_role["ordinary"]) == dice - 1
    assert [sum(face < 6 for face in by_role[role]) for role in ("wild", "point")] == [1, points]
    assert sum(die.face for die in actor.dice if die.counted) + pips == actor.total


@pytest.mark.parametrize(
    ("scope", "points", "allowed"),
    [
        ("always", 0, ["damage", "damage.wild", "resistance", "resistance.wild"]),
        ("not_on_damage", 0, ["damage", "resistance"]),
        ("never", 1, ["damage", "damage.points", "resistance"]),
    ],
)
def test_only_rolls_that_could_be_drawn_may_be_entered(scope, points, allowed):
    request = {"damage": {"code": "4D", "character_points": points}, "resistance": {"code": "2D"}}
    entered = [{"name": "resistance.points", "faces": [6]}]
    refusal = table(wild_die=scope).refusal("d6_damage_roll", request | {"entered": entered})
    assert (refusal.code, refusal.allowed) == ("unknown_roll", allowed)
