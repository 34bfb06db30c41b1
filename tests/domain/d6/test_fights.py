from tests.domain.d6.cast import DORIAN, VLADEK, faces, hurt, table, thrown, who, why
from tests.game import Game

FIGHT = {"fight": "f"}


def bare(*ids, perception="1D"):
    return [{"id": id, "perception": perception} for id in ids]


def wilds(**pools):
    return {f"initiative.{id}.wild": rolled for id, rolled in pools.items()}


def order(game):
    return [(each.id, each.initiative) for each in game.state().fights[0].participants]


def started(*sheets, **options):
    game = table(*sheets, **options)
    game.play("d6_start_fight", {"id": "f", "participants": [{"character": sheet["id"]} for sheet in sheets]})
    return game


def test_the_highest_perception_goes_first():
    game = table(DORIAN)
    dice = faces(**{"initiative.dorian": [1, 1, 2], "initiative.a": [5]})
    game.play("d6_start_fight", {"id": "f", "participants": [{"character": "dorian"}, *bare("a")]}, dice=dice)
    assert order(game) == [("a", 5), ("dorian", 4)]
    assert (game.text(), game.last.body.fight) == ("A fight begins. Round 1, initiative: a (5), Dorian (4)", "f")


def test_those_who_tie_throw_again_among_themselves():
    game = table()
    dice = wilds(a=[3, 2, 4], b=[4], c=[3, 2, 5], d=[3, 5])
    event = game.play("d6_start_fight", {"participants": bare("a", "b", "c", "d")}, dice=dice)
    assert order(game) == [("b", 4), ("d", 3), ("c", 3), ("a", 3)]
    assert len(event.tie_breaks) == 5


def test_after_a_hundred_ties_the_list_order_holds():
    game = table()
    game.play("d6_start_fight", {"participants": bare("b", "a")}, dice=wilds(b=[3] * 100, a=[3] * 100))
    assert order(game) == [("b", 3), ("a", 3)]


def test_ties_stop_at_the_limit_of_dice_and_a_fight_past_it_is_refused():
    game = table(wild_die="never")
    dice = {f"initiative.{id}": [3] * 2400 for id in "ab"}
    game.play("d6_start_fight", {"participants": bare("a", "b", perception="200D")}, dice=dice)
    assert order(game) == [("a", 600), ("b", 600)]
    crowd = bare(*map(str, range(30)), perception="200D")
    assert game.refusal("d6_start_fight", {"participants": crowd}).code == "too_many_dice"


def test_only_those_who_can_act_throw_and_the_order_is_not_enforced():
    game = started(DORIAN, VLADEK, {"id": "ship", "name": "Ship", "hull": "3D"})
    game.play("d6_join_fight", FIGHT | {"participants": bare("a", "b")})
    hurt(game, "vladek", 9)
    news = [{"id": "a", "condition": "killed"}, {"id": "b", "perception": "5D"}]
    for request in (FIGHT | {"participants": news}, FIGHT):
        event = game.play("d6_next_round", request)
        assert {each.pool: each.code for each in event.initiative} == {"initiative.dorian": "3D", "initiative.b": "5D"}
    assert {id for id, total in order(game)[2:] if total is None} == {"vladek", "ship", "a"}
    assert [thrown(game, "dorian", "Blaster").code for _ in range(2)] == ["5D+1"] * 2


def test_a_newcomer_takes_a_place_in_the_present_round():
    game = table()
    game.play("d6_start_fight", {"id": "f", "participants": bare("a", "b")}, dice=wilds(a=[5], b=[2]))
    game.play("d6_join_fight", FIGHT | {"participants": bare("c", "d")}, seat="ann", dice=wilds(c=[2], d=[3]))
    assert order(game) == [("a", 5), ("d", 3), ("b", 2), ("c", 2)]
    assert game.refusal("d6_join_fight", FIGHT | {"participants": bare("a")}).code == "already_in_fight"
    assert game.play("d6_join_fight", FIGHT | {"participants": [{"perception": "2D"}]}).joined == ["participant-1"]


def test_the_mj_runs_the_fight_and_a_player_only_comes_and_goes():
    game = started(DORIAN, VLADEK)
    for kind, request in [
        ("d6_start_fight", {"participants": bare("a")}),
        ("d6_next_round", FIGHT),
        ("d6_end_fight", FIGHT),
        ("d6_leave_fight", FIGHT | {"participant": "vladek"}),
    ]:
        assert game.refusal(kind, request, seat="ann").code == "mj_only"
    game.play("d6_leave_fight", FIGHT | {"participant": "dorian"}, seat="ann")
    back = FIGHT | {"participants": [{"character": "dorian"}]}
    assert game.refusal("d6_join_fight", back, seat="bob").code == "not_your_character"
    assert game.play("d6_join_fight", back, seat="ann").joined == ["dorian"]


def test_with_no_mj_any_player_runs_the_fight():
    game = Game("d6", players=["ann", "bob"], options={"refereed": False})
    game.play("d6_create_character", VLADEK, seat="bob")
    game.play("d6_start_fight", {"id": "f", "participants": [{"character": "vladek"}]}, seat="ann")
    assert game.play("d6_next_round", FIGHT, seat="bob").round == 2


def test_a_round_sent_twice_is_refused_and_so_is_a_fight_that_is_over_or_unknown():
    game = started(DORIAN)
    game.play("d6_next_round", FIGHT | {"round": 2})
    assert why(game.refusal("d6_next_round", FIGHT | {"round": 2})) == ("Refusal", "wrong_round", "round")
    assert game.refusal("retire_character", {"character": "dorian"}).code == "in_a_fight"
    game.play("d6_end_fight", FIGHT)
    assert game.refusal("d6_next_round", FIGHT).code == "fight_over"
    assert why(game.refusal("d6_next_round", {"fight": "g"})) == ("NotFound", "unknown_fight", "fight")
    assert game.play("retire_character", {"character": "dorian"}).name == "Dorian"


def test_a_stun_costs_a_die_this_round_and_the_next():
    game = started(DORIAN, lasting_wounds=True)
    hurt(game, "dorian", 0)
    codes = [thrown(game, "dorian", "Blaster").code]
    for _ in range(2):
        codes += [game.play("d6_next_round", FIGHT).initiative[0].code, thrown(game, "dorian", "Blaster").code]
    assert codes == ["4D+1", "2D", "4D+1", "3D", "5D+1"]


def test_stuns_are_counted_within_one_fight():
    game = started(VLADEK, lasting_wounds=True)
    hurt(game, "vladek", 0)
    game.play("d6_end_fight", FIGHT)
    assert thrown(game, "vladek", "Dodge").code == "4D"
    assert hurt(game, "vladek", 0).health.after.condition == "stunned"


def test_wounds_never_take_initiative_below_one_die():
    game = started(VLADEK, lasting_wounds=True)
    game.play("d6_set_condition", {"character": "vladek", "condition": "wounded_twice"})
    assert game.play("d6_next_round", FIGHT).initiative[0].code == "1D"


def test_the_mortally_wounded_die_on_two_dice_below_the_rounds_spent_so():
    game = started(VLADEK, lasting_wounds=True)
    game.play(
        "d6_join_fight", FIGHT | {"participants": [{"id": "a", "perception": "2D", "condition": "mortally_wounded"}]}
    )
    hurt(game, "vladek", 13)
    dice = {"survival.vladek": [1, 1], "survival.a": [1, 1]}
    rounds = [[each.killed for each in game.play("d6_next_round", FIGHT, dice=dice).survival] for _ in range(3)]
    assert rounds == [[False, False], [False, False], [True, True]]
    assert who(game, "vladek").health.condition == "killed"
    assert game.play("d6_next_round", FIGHT, dice={}).survival == []


def test_without_lasting_wounds_nobody_bleeds_out():
    game = started(VLADEK)
    hurt(game, "vladek", 13)
    assert game.play("d6_next_round", FIGHT, dice={}).health == []
