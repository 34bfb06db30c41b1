import pytest

from tests.domain.double_jeu.reading import LOSE, TIE, WIN, Reading

BOTH = ("clovis", "lothar")
LOTHAR_ON_C = [{"hero": "clovis", "creature": "A"}, {"hero": "lothar", "creature": "C"}]


def against_the_orc():
    game = Reading("clovis")
    game.do("open_fight", id="f", heroes=["clovis"], creatures=[{"id": "orc", "name": "Orc", "skill": 6, "stamina": 5}])
    return game


def test_equal_attack_strengths_hurt_nobody():
    game = against_the_orc()
    (exchange,) = game.assault(("clovis", "orc", ([2, 2], [3, 4]))).exchanges
    assert (exchange.hero.attack_strength, exchange.opponent.attack_strength, exchange.winner) == (13, 13, "tie")
    assert (exchange.hero.stamina, exchange.opponent.stamina) == (20, 5)
    assert game.text("fr") == "Assaut 1 : Clovis 2 + 2 + 9 = 13 contre Orc 3 + 4 + 6 = 13, chacun esquive"


def test_each_wound_takes_two_until_one_side_is_at_zero():
    game, left = against_the_orc(), []
    for _ in range(3):
        game.assault(("clovis", "orc", WIN))
        left.append(game.fight.creatures[0].stamina)
    assert left == [3, 1, 0]
    assert (game.fight.over, game.fight.outcome, game.hero().fight, game.hero().fights) == (True, "won", None, ["f"])
    assert game.why("fight_assault", fight="f") == ("fight_over", "assault")


def test_a_hero_at_zero_loses_the_fight():
    game = against_the_orc()
    game.adjust("stamina", -19)
    game.assault(("clovis", "orc", LOSE))
    assert (game.fight.outcome, game.hero().dead, game.hero().stamina.current) == ("lost", True, 0)


def test_a_fight_modifier_has_no_ceiling_and_leaves_the_sheet_alone():
    game = Reading("clovis")
    game.meet({"A": 4}, modifiers=[{"hero": "clovis", "amount": 2}])
    assert game.assault(("clovis", "A", TIE)).exchanges[0].hero.attack_strength == 17
    assert game.hero().skill.current == 9


def test_an_assault_already_fought_is_refused_with_its_entry():
    game = Reading(*BOTH)
    game.meet({"A": 2, "B": 4}, BOTH)
    game.assault(("clovis", "A", WIN), ("lothar", "B", WIN))
    first = game.seq
    assert game.why("fight_assault", fight="f", assault=3)[0] == "assault_not_due"
    game.assault(("lothar", "B", WIN), coin=2)
    refusals = [game.refused("fight_assault", "bob", fight="f", assault=number) for number in (1, 2)]
    assert [(r.code, r.seq) for r in refusals] == [("assault_already_fought", seq) for seq in (first, first + 1)]


def test_one_hero_meets_creatures_in_order():
    game = Reading("clovis")
    game.meet({"A": 2, "B": 2, "C": 2})
    for creature in "ABC":
        game.assault(("clovis", creature, WIN))
    assert game.fight.outcome == "won"


@pytest.mark.parametrize(("creatures", "next"), [("ABCD", "D"), ("ABC", "B")])
def test_a_winner_takes_the_creature_after_the_partners_going_round(creatures, next):
    game = Reading(*BOTH)
    game.meet(dict.fromkeys(creatures, 2), BOTH, pairings=LOTHAR_ON_C)
    game.assault(("clovis", "A", WIN), ("lothar", "C", TIE))
    assert game.facing == {"clovis": next, "lothar": "C"}


def test_heroes_who_win_at_once_take_the_first_two_left():
    game = Reading(*BOTH)
    game.meet(dict.fromkeys("ABCDE", 2), BOTH, pairings=LOTHAR_ON_C)
    game.assault(("clovis", "A", WIN), ("lothar", "C", WIN), by="bob")
    assert game.facing == {"clovis": "B", "lothar": "D"}


def test_two_heroes_take_turns_on_the_last_creature_and_a_coin_says_who_starts():
    game = Reading(*BOTH)
    game.meet({"A": 2, "B": 10}, BOTH)
    game.assault(("clovis", "A", WIN), ("lothar", "B", TIE))
    assert (game.fight.taking_turns, game.fight.turn) == (True, None)
    assert game.assault(("lothar", "B", WIN), coin=2).coin.hero == "lothar"
    game.assault(("clovis", "B", TIE))
    game.assault(("lothar", "B", LOSE))
    assert game.fight.turn == "clovis"


def test_a_hero_left_alone_keeps_their_opponent_then_takes_the_first():
    game = Reading(*BOTH)
    game.meet(dict.fromkeys("ABCD", 4), BOTH, pairings=LOTHAR_ON_C, escape=True)
    game.assault(("clovis", "A", WIN), ("lothar", "C", WIN))
    game.do("flee", fight="f", hero="clovis")
    assert game.why("fight_assault", "ann", fight="f") == ("not_your_fight", "own-character")
    game.assault(("lothar", "C", WIN), by="bob")
    assert (game.facing, game.fight.creatures[0].stamina) == ({"clovis": None, "lothar": "A"}, 2)


def test_a_winner_whose_partner_dies_in_the_same_assault_takes_the_first_living():
    game = Reading(*BOTH)
    game.adjust("stamina", -19, "lothar")
    game.meet(dict.fromkeys("ABCD", 2), BOTH, pairings=LOTHAR_ON_C)
    game.assault(("clovis", "A", WIN), ("lothar", "C", LOSE))
    assert game.facing == {"clovis": "B", "lothar": None}
    assert game.why("fight_assault", "bob", fight="f") == ("hero_dead", "death")


def test_a_hero_killed_by_the_book_leaves_the_fight():
    game = Reading(*BOTH)
    game.meet({"A": 4}, BOTH)
    game.assault(("clovis", "A", TIE), coin=1)
    game.adjust("stamina", -20, "lothar")
    game.assault(("clovis", "A", TIE))
    game.do("correct_sheet", hero="clovis", stamina={"current": 0})
    assert game.fight.outcome == "lost"


def test_escape_is_only_where_the_book_allows_it():
    game = against_the_orc()
    assert game.why("flee", fight="f", hero="clovis") == ("no_escape", "escape")


@pytest.mark.parametrize(("cost", "left", "outcome"), [(0, 20, "fled"), (2, 18, "fled"), (25, 0, "lost")])
def test_escape_costs_what_the_session_says(cost, left, outcome):
    game = Reading("clovis", escape_cost=cost)
    game.meet({"A": 4}, escape=True)
    game.do("flee", fight="f", hero="clovis")
    assert (game.hero().stamina.current, game.fight.outcome) == (left, outcome)


def test_a_fight_cut_short_frees_its_heroes_and_is_the_mjs_call_if_there_is_one():
    game = Reading("clovis", refereed=True)
    game.meet({"A": 4})
    assert game.why("interrupt_fight", fight="f") == ("mj_only", "interruption")
    assert game.why("retire_character", character="clovis") == ("in_a_fight", "one-fight")
    game.do("interrupt_fight", "mj", fight="f")
    assert (game.fight.outcome, game.hero().fight) == ("interrupted", None)


def test_two_separate_fights_go_on_at_once_and_do_not_rest_on_each_other():
    game = Reading(*BOTH)
    game.meet({"A": 4})
    game.meet({"A": 4}, ["lothar"], "g")
    game.assault(("clovis", "A", WIN))
    game.assault(("lothar", "A", WIN), by="bob", fight="g")
    game.do("void_entry", seq=game.seq - 1, reason="slip")
    assert [fight.creatures[0].stamina for fight in game.state().fights] == [4, 2]


ORC = {"id": "A", "skill": 5, "stamina": 5}


@pytest.mark.parametrize(
    ("asked", "code", "rule", "field"),
    [
        ({"creatures": [ORC | {"stamina": 0}]}, "no_stamina", "assault", "creatures[0].stamina"),
        ({"creatures": [ORC, ORC]}, "repeated_id", None, "creatures[1].id"),
        ({"creatures": [ORC | {"id": "clovis"}]}, "repeated_id", None, "creatures[0].id"),
        ({"heroes": [*BOTH, "third"]}, "too_many_heroes", "two-heroes", "heroes"),
        ({"heroes": ["clovis"] * 2}, "repeated_id", None, "heroes[1]"),
        ({"heroes": ["lothar"]}, "not_your_fight", "own-character", "heroes"),
        ({"heroes": list(BOTH)}, "in_a_fight", "one-fight", "heroes[1]"),
        ({"id": "taken"}, "id_taken", None, "id"),
        ({"pairings": [{"hero": "clovis", "creature": "B"}]}, "creature_not_free", "in-order", "pairings[0].creature"),
        ({"modifiers": [{"hero": "lothar", "amount": 1}]}, "not_in_fight", None, "modifiers[0].hero"),
    ],
)
def test_a_fight_that_makes_no_sense_is_refused(asked, code, rule, field):
    game = Reading(*BOTH)
    game.meet({"A": 1}, ["lothar"], "taken")
    refusal = game.refused("open_fight", **{"heroes": ["clovis"], "creatures": [ORC, ORC | {"id": "B"}]} | asked)
    assert (refusal.code, refusal.rule, refusal.field) == (code, rule, field)


def test_two_heroes_cannot_choose_the_same_creature():
    pairings = [{"hero": hero, "creature": "A"} for hero in BOTH]
    refusal = Reading(*BOTH).refused("open_fight", heroes=BOTH, creatures=[ORC, ORC | {"id": "B"}], pairings=pairings)
    assert (refusal.rule, refusal.allowed) == ("pairing", ["B"])


def test_a_duel_begins_once_both_agree():
    game = Reading(*BOTH)
    game.do("duel", hero="clovis")
    game.do("duel", hero="clovis", withdraw=True)
    game.do("duel", hero="lothar", id="f")
    assert (game.waiting, game.state().fights) == ([("duel", "lothar", "ann")], [])
    game.adjust("stamina", -18, "lothar")
    game.do("duel", hero="clovis", escape=True)
    assert (game.waiting, game.fight.escape) == ([], False)
    assert game.why("interrupt_fight", fight="f")[0] == "duel_goes_on"
    game.assault(("clovis", "lothar", WIN))
    assert game.text().endswith("Lothar dies; Clovis wins the duel")
    assert (game.fight.outcome, game.counters) == ("won", (1, 1))


def test_a_fight_to_the_end_is_the_same_assaults_in_one_entry():
    game = against_the_orc()
    dice = {"attack.clovis": [6, 6, 1, 1, 6, 6, 6, 6], "attack.orc": [1, 1, 6, 6, 1, 1, 1, 1]}
    series = game.do("fight_to_the_end", fight="f", dice=dice)
    assert [assault.exchanges[0].opponent.stamina for assault in series.assaults] == [3, 3, 1, 0]
    assert game.text() == "Assaults 1 to 4: Clovis STAMINA 20 → 18, Orc dies; the fight is won"
    assert game.refused("fight_assault", fight="f", assault=3).seq == game.seq


def test_it_stops_at_the_stamina_asked():
    game = against_the_orc()
    series = game.do("fight_to_the_end", fight="f", stop_at=17, dice={"attack.clovis": [1] * 4, "attack.orc": [6] * 4})
    assert (series.stopped, game.hero().stamina.current, game.fight.over) == ("stamina", 16, False)
    assert game.why("fight_to_the_end", fight="f", stop_at=17) == ("already_at_stop", "to-the-end")


def test_it_stops_after_two_hundred_assaults_even_at_the_limits():
    game = Reading(*BOTH, refereed=True)
    for hero in BOTH:
        game.adjust("stamina", 979, hero, above_initial=True)
    game.meet({f"c{number}": 999 for number in range(50)}, BOTH)
    series = game.do("fight_to_the_end", "mj", fight="f")
    assert (series.stopped, len(series.assaults), game.fight.next_assault) == ("limit", 200, 201)
    assert set(game.verify().verdicts) == {"verified"}


def test_in_a_shared_fight_both_readers_must_ask_and_each_keeps_their_own_stop():
    game = Reading(*BOTH)
    game.meet({"A": 20, "B": 20}, BOTH)
    game.do("fight_to_the_end", "bob", fight="f", stop_at=18, dice={})
    assert game.waiting == [("to_the_end", "lothar", "ann")]
    assert game.why("fight_to_the_end", "bob", fight="f", hero="clovis")[0] == "not_your_character"
    dice = {"attack.clovis": [6, 6], "attack.A": [1, 1], "attack.lothar": [1, 1], "attack.B": [6, 6]}
    assert game.do("fight_to_the_end", fight="f", dice=dice).stopped == "stamina"
    assert game.waiting == []


def test_a_request_lapses_when_withdrawn_or_when_its_stamina_is_reached():
    game = Reading(*BOTH)
    game.meet({"A": 20, "B": 20}, BOTH)
    game.do("fight_to_the_end", fight="f")
    game.do("fight_to_the_end", fight="f", withdraw=True)
    game.do("fight_to_the_end", "bob", fight="f", stop_at=18, dice={})
    game.assault(("clovis", "A", TIE), ("lothar", "B", LOSE))
    game.do("fight_to_the_end", fight="f", dice={})
    assert game.waiting == [("to_the_end", "clovis", "bob")]
