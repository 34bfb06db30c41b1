"""What holds in every random game."""

import random

import pytest

from arbitre.service.log.entry import event_of
from tests.domain.double_jeu.reading import Reading
from tests.domain.random_games import played

SEEDS = range(12)


@pytest.mark.parametrize("seed", SEEDS)
def test_no_score_leaves_its_bounds_and_sheets_agree_with_fights(seed):
    game = played("double-jeu", seed)
    for stored in list(game.states)[1:]:
        state = game.state(of=stored)
        running = [fight for fight in state.fights if not fight.over]
        fighting = [(hero.id, fight.id) for fight in running for hero in fight.heroes if hero.state == "standing"]
        assert sorted(fighting) == sorted((hero.id, hero.fight) for hero in state.heroes if hero.fight)
        assert sum(not hero.dead and not hero.retired for hero in state.heroes) <= 2
        for hero in state.heroes:
            assert all(0 <= score.current <= 999 for score in (hero.skill, hero.stamina, hero.luck, *hero.scores))
            assert 0 <= hero.provisions <= 999
            assert not (hero.dead and hero.fight)
        assert all(0 <= c.stamina <= c.initial_stamina for fight in state.fights for c in fight.creatures)


@pytest.mark.parametrize("seed", range(40))
def test_every_fight_ends_and_no_creature_is_fought_by_two_heroes_at_once(seed):
    rng, heroes = random.Random(seed), ["clovis", "lothar"]
    game = Reading(*heroes, refereed=True, seed=seed)
    creatures = [{"skill": rng.randint(3, 13), "stamina": rng.randint(1, 12)} for _ in range(rng.randint(1, 8))]
    game.do("open_fight", id="f", heroes=heroes, creatures=creatures)
    game.do("fight_to_the_end", "mj", fight="f")
    assert game.fight.outcome == ("lost" if any(c.stamina for c in game.fight.creatures) else "won")
    for assault in event_of(game.last.body).assaults:
        sides = [side for exchange in assault.exchanges for side in exchange.sides]
        assert len({side.id for side in sides}) == len(sides)
        assert all(side.stamina_before > 0 for side in sides)
