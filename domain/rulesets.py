"""The registry: one line a rule set."""

from typing import Any

from arbitre.domain import d6
from arbitre.domain.ruleset import RuleSet

_ALL: list[RuleSet[Any]] = [
    d6.RULESET,
]

RULESETS = {ruleset.id: ruleset for ruleset in _ALL}
