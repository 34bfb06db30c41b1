"""What a table may choose."""

from typing import Annotated, Literal

from msgspec import Meta

from arbitre.domain.ruleset import Options

Mode = Literal["solo", "duo"]


class DoubleJeuOptions(Options, frozen=True):
    """The options of a Double Jeu session."""

    mode: Mode = "solo"
    """`solo` (default): STATUT and ACTION always read 1. `duo`: two readers share them."""
    escape_cost: Annotated[int, Meta(ge=0, le=999)] = 0
    """The stamina that fleeing costs. Default: 0."""
    combat_luck: bool = False
    """Whether a hero may test their luck on a wound, dealt or taken. Default: false."""
