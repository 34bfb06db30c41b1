import pytest

from tests.domain.double_jeu.reading import LOSE, TIE, WIN, Reading

BOTH = ("clovis", "lothar")
LUCKY, UNLUCKY = [4, 5], [5, 5]


def follow_up(game, hero, faces):
    return game.do(
        "follow_up", seq=game.fight.last_assault_seq, hero=hero, entered=[{"name": f"luck.{hero}", "faces": faces}]
    )


@pytest.mark.parametrize(
    ("outcome", "faces", "creature", "hero"),
    [(WIN, LUCKY, 6, 20), (WIN, UNLUCKY, 9, 20), (LOSE, LUCKY, 10, 19), (LOSE, UNLUCKY, 10, 17)],
)
def test_luck_changes_the_wound_on_the_same_dice_and_costs_a_point(outcome, faces, creature, hero):
    game = Reading("clovis", combat_luck=True)
    game.meet({"A": 10})
    game.assault(("clovis", "A", outcome))
    follow_up(game, "clovis", faces)
    assert game.rolls() == {"attack.clovis": outcome[0], "attack.A": outcome[1], "luck.clovis": faces}
    assert (game.fight.creatures[0].stamina, game.hero().stamina.current) == (creature, hero)
    assert (game.hero().luck.current, game.fight.assaults) == (8, 1)
    assert game.why("follow_up", seq=game.seq, hero="clovis") == ("luck_already_tested", "combat-luck")
    assert game.refused("fight_assault", fight="f", assault=1).seq == game.seq


def test_luck_can_turn_a_killing_blow():
    game = Reading(*BOTH, combat_luck=True)
    game.adjust("stamina", -18)
    game.meet({"A": 10})
    game.assault(("clovis", "A", LOSE))
    assert (game.hero().dead, game.fight.over, game.counters) == (True, True, (1, 1))
    follow_up(game, "clovis", LUCKY)
    assert (game.hero().stamina.current, game.fight.over, game.counters) == (1, False, (0, 0))


def test_each_reader_may_follow_up_an_assault_that_the_other_asked_for():
    game = Reading(*BOTH, combat_luck=True)
    game.meet({"A": 4, "B": 10}, BOTH)
    game.assault(("clovis", "A", WIN), ("lothar", "B", LOSE))
    assert game.why("follow_up", "ann", seq=game.seq, hero="lothar")[0] == "not_your_character"
    follow_up(game, "lothar", LUCKY)
    follow_up(game, "clovis", LUCKY)
    assert (game.hero("lothar").stamina.current, game.fight.taking_turns) == (19, True)
    assert game.why("fight_assault", fight="f", test_luck=["lothar"])[0] == "not_your_character"


@pytest.mark.parametrize(("dealer", "taker", "damage"), [(LUCKY, LUCKY, 3), (LUCKY, UNLUCKY, 5), (UNLUCKY, LUCKY, 0)])
def test_in_a_duel_both_tests_count(dealer, taker, damage):
    game = Reading(*BOTH, combat_luck=True)
    for hero in BOTH:
        game.do("duel", hero=hero, id="f")
    game.assault(("clovis", "lothar", WIN))
    follow_up(game, "lothar", taker)
    follow_up(game, "clovis", dealer)
    assert game.hero("lothar").stamina.current == 20 - damage


def test_it_needs_the_option_a_wound_and_the_latest_assault():
    game = Reading("clovis")
    game.meet({"A": 10})
    game.assault(("clovis", "A", WIN))
    assert game.why("follow_up", seq=game.seq, hero="clovis") == ("no_combat_luck", "combat-luck")
    assert game.why("fight_assault", fight="f", test_luck=["clovis"])[0] == "no_combat_luck"

    game = Reading("clovis", combat_luck=True)
    game.meet({"A": 10})
    assert game.why("follow_up", seq=game.seq, hero="clovis")[0] == "no_follow_up"
    game.assault(("clovis", "A", WIN))
    assert game.why("follow_up", seq=game.seq, pool="actor", character_points=1)[0] == "hero_needed"
    game.assault(("clovis", "A", TIE))
    assert game.why("follow_up", seq=game.seq, hero="clovis") == ("no_wound", "combat-luck")
    assert game.why("follow_up", seq=game.seq - 1, hero="clovis")[0] == "entries_rest_on_it"
