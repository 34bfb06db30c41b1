"""What a table may choose."""

from itertools import pairwise
from typing import Annotated, Literal

from msgspec import Meta

from arbitre.domain.records import Sight
from arbitre.domain.refusal import Invalid
from arbitre.domain.ruleset import Options

WildOne = Literal["complication", "cancel"]
WildDie = Literal["always", "not_on_damage", "never"]
DamageTable = Annotated[tuple[Annotated[int, Meta(ge=-100, le=1000)], ...], Meta(min_length=5, max_length=5)]

PRINTED_TABLE = (0, 4, 9, 13, 16)
MOST_POINTS = 10


class D6Options(Options, frozen=True):
    """The options of a Star Wars D6 session."""

    wild_one: WildOne = "complication"
    """How a wild 1 is read. `complication` (default): it counts, and a mishap is flagged.
    `cancel`: neither it nor the highest other die counts."""
    wild_die: WildDie = "always"
    """Which throws have a wild die: `always` (default), `not_on_damage` (nor on resistance), or `never`."""
    damage_table: DamageTable = PRINTED_TABLE
    """The least margin of each of the five results, rising. Default: 0, 4, 9, 13, 16."""
    max_character_points: Annotated[int, Meta(ge=0, le=MOST_POINTS)] = 2
    """How many Character Points one throw may take. Default: 2."""
    lasting_wounds: bool = False
    """Whether wounds add up and take dice away. Default: false."""


def check_options(options: D6Options, sight: Sight) -> None:
    check_table(options.damage_table, "options.d6.damage_table")


def check_table(thresholds: tuple[int, ...], field: str) -> None:
    if any(low >= high for low, high in pairwise(thresholds)):
        raise Invalid(
            "table_not_rising",
            "Each threshold of the damage table must be above the one before, as in 0, 4, 9, 13, 16.",
            "Chaque seuil de la table de dégâts doit dépasser le précédent, comme dans 0, 4, 9, 13, 16.",
            field=field,
            rule="house-table",
        )
