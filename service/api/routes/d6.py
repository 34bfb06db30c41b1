"""The routes of Star Wars D6."""

from arbitre.domain.d6 import RULESET, checks, damage
from arbitre.domain.d6.state import D6State
from arbitre.service.api.declare import command, state

TAG = "D6"

OPERATIONS = [
    command(
        "/d6/checks",
        checks.D6RollCheck,
        id="d6RollCheck",
        tag=TAG,
        summary="Throw against a difficulty",
        example={"actor": {"code": "4D", "name": "Dorian"}, "difficulty": 16},
    ),
    command(
        "/d6/opposed-rolls",
        checks.D6RollOpposed,
        id="d6RollOpposed",
        tag=TAG,
        summary="Throw against another throw",
        example={
            "actor": {"code": "5D+1", "name": "Dorian"},
            "opponent": {"code": "4D", "name": "Vladek"},
            "kind": "attack",
        },
    ),
    command(
        "/d6/damage-rolls",
        damage.D6RollDamage,
        id="d6RollDamage",
        tag=TAG,
        summary="Throw damage against resistance",
        example={"damage": {"code": "VIG+1", "strength": "2D"}, "resistance": {"code": "2D"}, "target": "character"},
    ),
    state(RULESET, D6State, id="d6GetState", tag=TAG),
]
