import pytest

from tests.domain.double_jeu.reading import LOSE, TIE, Reading


@pytest.mark.parametrize(("face", "scores"), [(1, [7, 14, 7]), (6, [12, 24, 12])])
def test_a_new_hero_rolls_three_scores_and_has_ten_provisions(face, scores):
    game = Reading()
    game.do("create_hero", id="clovis", name="Clovis", dice={"skill": [face], "stamina": [face] * 2, "luck": [face]})
    hero = game.hero()
    assert [(s.initial, s.current) for s in (hero.skill, hero.stamina, hero.luck)] == [(s, s) for s in scores]
    assert hero.provisions == 10


def test_a_given_score_is_not_rolled_and_the_event_says_so():
    event = Reading().do("create_hero", name="Clovis", stamina=999, luck=0, dice={"skill": [3]})
    assert [(s.value, s.given) for s in (event.skill, event.stamina, event.luck)] == [
        (9, False),
        (999, True),
        (0, True),
    ]


def test_there_is_no_third_hero_until_one_is_gone():
    game = Reading("clovis", "lothar")
    assert game.why("create_hero", name="Third") == ("too_many_heroes", "two-heroes")
    game.adjust("stamina", -20)
    death = game.seq
    game.do("create_hero", name="Third", by="bob")
    assert game.why("correct_sheet", hero="clovis", stamina={"current": 1})[0] == "too_many_heroes"
    assert game.refused("void_entry", seq=death, reason="slip").also == [game.seq]


def test_luck_holds_at_or_under_the_score_and_drops_either_way():
    game = Reading("clovis")
    tests = [game.do("test_luck", hero="clovis", dice={"luck": [4, 5]}) for _ in range(2)]
    assert [(test.lucky, test.luck) for test in tests] == [(True, 8), (False, 7)]
    assert game.hero().luck.current == 7


def test_no_luck_is_unlucky_and_stays_at_zero():
    game = Reading("clovis")
    game.adjust("luck", -50)
    assert not game.do("test_luck", hero="clovis", dice={"luck": [1, 1]}).lucky
    assert game.hero().luck.current == 0


def test_a_gain_stops_at_the_initial_value_unless_the_book_says_otherwise():
    game = Reading("clovis")
    game.do("correct_sheet", hero="clovis", skill={"initial": 10, "current": 10})
    assert game.adjust("skill", 1).after == 10
    assert game.adjust("skill", 1, above_initial=True).after == 11
    assert game.adjust("skill", 1).after == 11
    assert (game.hero().skill.initial, game.hero().skill.current) == (10, 11)


def test_provisions_have_no_ceiling_but_the_limit_of_every_score():
    game = Reading("clovis")
    assert game.adjust("provisions", 989).after == 999
    assert game.why("adjust_score", hero="clovis", score="provisions", amount=1) == ("score_too_high", "ceiling")


@pytest.mark.parametrize("name", ["HABILETÉ", "habilete", " Skill "])
def test_a_score_is_found_by_its_name_in_either_language(name):
    assert Reading("clovis").adjust(name, -1).score == "skill"


def test_a_further_score_has_the_same_ceiling():
    game = Reading()
    game.do("create_hero", id="clovis", name="Clovis", scores=[{"name": "Magie", "initial": 12}])
    assert [game.adjust("magie", amount).after for amount in (-5, 9)] == [7, 12]
    assert game.refused("adjust_score", hero="clovis", score="gold", amount=1).allowed[-1] == "Magie"
    assert game.why("create_hero", name="L", scores=[{"name": "Chance", "initial": 1}])[0] == "repeated_score"


@pytest.mark.parametrize(
    ("kind", "asked"),
    [
        ("test_luck", {}),
        ("eat_meal", {}),
        ("adjust_score", {"score": "stamina", "amount": 5}),
        ("turn_to_paragraph", {"paragraph": 1}),
        ("change_item", {"item": "Rope"}),
        ("write_note", {"text": "Ouch"}),
        ("choose_together", {"paragraph": 1}),
        ("part", {}),
        ("rejoin", {}),
        ("duel", {}),
    ],
)
def test_neither_another_reader_nor_a_dead_hero_may_act(kind, asked):
    game = Reading("clovis", "lothar")
    assert game.why(kind, "bob", hero="clovis", **asked) == ("not_your_character", "own-character")
    assert game.adjust("stamina", -99).dead
    assert game.why(kind, hero="clovis", **asked) == ("hero_dead", "death")


def test_a_meal_restores_two_up_to_the_initial_value():
    game = Reading("clovis")
    game.adjust("stamina", -1)
    game.do("eat_meal", hero="clovis")
    assert (game.hero().stamina.current, game.hero().provisions) == (20, 9)
    game.adjust("stamina", -5)
    assert game.do("eat_meal", hero="clovis").stamina == 17


def test_no_meal_in_a_fight_or_from_an_empty_bag():
    game = Reading("clovis", "lothar")
    game.meet({"A": 4})
    game.adjust("provisions", -10, "lothar")
    assert game.why("eat_meal", hero="clovis") == ("in_a_fight", "meal")
    assert game.why("eat_meal", hero="lothar") == ("no_provisions", "meal")
    assert not game.hero().may_eat and not game.hero("lothar").may_eat


def skirmish(game, outcome):
    game.meet({"A": 4}, escape=True)
    if outcome:
        game.assault(("clovis", "A", outcome))
    game.do("flee", fight="f", hero="clovis")


@pytest.mark.parametrize(
    ("between", "allowed"),
    [
        (lambda game: game.turn(2), True),
        (lambda game: game.turn(2, visibility="private"), True),
        (lambda game: game.adjust("stamina", -1), True),
        (lambda game: skirmish(game, TIE), True),
        (lambda game: skirmish(game, LOSE), True),
        (lambda game: skirmish(game, None), False),
        (lambda game: game.turn(1, visibility="private"), False),
        (lambda game: game.adjust("luck", -1), False),
    ],
)
@pytest.mark.parametrize("visibility", ["public", "private"])
def test_the_next_meal_waits_for_another_paragraph_an_assault_or_a_loss(between, allowed, visibility):
    game = Reading("clovis")
    game.turn(1, visibility=visibility)
    assert game.do("eat_meal", hero="clovis").provisions == 9
    between(game)
    assert game.hero().may_eat == allowed
    if allowed:
        game.do("eat_meal", hero="clovis")
    assert game.why("eat_meal", hero="clovis") == ("just_ate", "one-meal")


@pytest.mark.parametrize(("first", "allowed"), [("public", False), ("private", True)])
def test_a_public_turn_is_another_paragraph_if_it_is_one_to_everyone(first, allowed):
    game = Reading("clovis")
    game.turn(1, visibility=first)
    game.do("eat_meal", hero="clovis")
    game.turn(1)
    assert game.hero().may_eat == allowed


def test_coming_back_in_public_from_a_private_paragraph_allows_a_meal():
    game = Reading("clovis")
    game.turn(1)
    game.turn(2, visibility="private")
    game.do("eat_meal", hero="clovis")
    game.turn(1)
    assert game.do("eat_meal", hero="clovis").provisions == 8
    assert game.verify("bob").ok


def test_items_add_up_by_name_and_leave_at_zero():
    game = Reading("clovis")
    for item, quantity in (("Pièce d'or", 5), ("Corde", None), ("piece d’or", -2), ("corde", -1)):
        game.do("change_item", hero="clovis", item=item, quantity=quantity)
    assert [(item.name, item.quantity) for item in game.hero().items] == [("Pièce d'or", 3)]
    assert game.refused("change_item", hero="clovis", item="Corde", quantity=-1).allowed == ["Pièce d'or"]


def test_a_correction_changes_only_what_it_names():
    game = Reading("clovis")
    magic = {"name": "Magic", "initial": 8}
    game.do("correct_sheet", hero="clovis", name="Clo", luck={"initial": 12}, scores=[magic])
    assert game.text() == "Clo, sheet corrected: Clovis → Clo, LUCK 9/9 → 9/12, Magic – → 8/8"
    assert (game.hero().name, game.hero().luck.initial, game.hero().scores[0].current) == ("Clo", 12, 8)
    game.do("correct_sheet", hero="clovis", scores=[{"name": "magic", "remove": True}])
    assert game.hero().scores == []
    assert game.why("correct_sheet", hero="clovis", scores=[{"name": "Magic"}])[0] == "initial_needed"


def test_where_there_is_an_mj_only_they_bring_a_hero_back():
    game = Reading("clovis", "lothar", refereed=True)
    game.adjust("stamina", -20)
    assert game.why("correct_sheet", hero="clovis", stamina={"current": 4}) == ("mj_only", "death")
    game.do("correct_sheet", "mj", hero="clovis", stamina={"current": 4})
    assert not game.hero().dead and game.state().together
