"""The state of a session, as one seat may see it."""

from msgspec.structs import replace

from arbitre.domain.d6.health import UNHARMED, D6Health, Health, can_act
from arbitre.domain.d6.initiative import D6Participant, Fight
from arbitre.domain.d6.options import D6Options
from arbitre.domain.d6.sheets import D6Sheet, Sheet
from arbitre.domain.fields import Output
from arbitre.domain.records import Character, Sight


class D6Character(Output, frozen=True):
    """A character or a vehicle."""

    id: str
    name: str
    seat: str
    retired: bool
    hidden: bool
    """True while the players do not all know that it exists."""
    sheet_hidden: bool
    """True while the players may not all read its sheet."""
    health: D6Health
    """As far as this seat knows."""
    can_act: bool
    """False from `incapacitated` on, and for a destroyed vehicle."""
    sheet: D6Sheet | None = None
    """Absent when this seat may not read it."""


class D6Fight(Output, frozen=True):
    """A fight."""

    id: str
    round: int
    """The round being played, from 1."""
    over: bool
    participants: list[D6Participant]
    """In this round's order, which is shown and not enforced. Those who take no turn come last."""
    name: str | None = None


class D6State(Output, frozen=True):
    """Every sheet and fight that this seat may see."""

    last_seq: int
    characters: list[D6Character]
    """Vehicles too: see `sheet.kind`."""
    fights: list[D6Fight]


def view(sight: Sight, options: D6Options) -> D6State:
    characters = {each.id: _character(sight, each) for each in sight.all(Character)}
    fights = [
        D6Fight(fight.id, fight.round, fight.over, [_current(p, characters) for p in fight.participants], fight.name)
        for fight in sight.all(Fight)
    ]
    return D6State(sight.state.seq, list(characters.values()), fights)


def _character(sight: Sight, who: Character) -> D6Character:
    sheet, state = sight.get(Sheet, who.id), sight.get(Health, who.id)
    health = state.values if state else UNHARMED
    return D6Character(
        id=who.id,
        name=who.name,
        seat=who.seat,
        retired=who.retired,
        hidden=sight.state.public(Character, who.id) is None,
        sheet_hidden=sight.state.public(Sheet, who.id) is None,
        health=health,
        can_act=can_act(health),
        sheet=sheet.values if sheet else None,
    )


def _current(participant: D6Participant, characters: dict[str, D6Character]) -> D6Participant:
    who = characters.get(participant.character or "")
    return replace(participant, name=who.name, seat=who.seat, health=who.health) if who else participant
