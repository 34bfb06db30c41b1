"""The registry: one line a rule set."""

from typing import Any

from arbitre.domain.ruleset import RuleSet

_ALL: list[RuleSet[Any]] = []

RULESETS = {ruleset.id: ruleset for ruleset in _ALL}
