"""A campaign's upkeep: characters change hands, and leave."""

from typing import Any

from arbitre.domain.fields import Id
from arbitre.domain.records import Changes, Character
from arbitre.domain.ruleset import Command, Event
from arbitre.domain.table import Table
from arbitre.domain.words import Lang


class CharacterHandedOver(Event, frozen=True):
    """Another seat plays this character from now on."""

    TYPE = "character_handed_over"

    character: str
    name: str
    seat: str
    seat_name: str

    def evolve(self, records: Changes) -> None:
        records.update(Character, self.character, seat=self.seat)

    def narrate(self, lang: Lang) -> str:
        return lang(f"{self.seat_name} now plays {self.name}", f"{self.seat_name} joue désormais {self.name}")


class HandOverCharacter(Command, frozen=True):
    """Gives a character to another seat."""

    TYPE = "hand_over_character"
    SECRECY = "allowed"

    character: Id
    """The character's id."""
    seat: Id
    """The seat that plays it from now on."""

    def decide(self, table: Table[Any]) -> CharacterHandedOver:
        character = _in_charge_of(table, self.character)
        seat = table.playing_seat(self.seat, "seat")
        return CharacterHandedOver(character.id, character.name, seat.id, seat.name)


class CharacterRetired(Event, frozen=True):
    """A character leaves the game. Its sheet and its past stay in sight."""

    TYPE = "character_retired"

    character: str
    name: str

    def evolve(self, records: Changes) -> None:
        records.update(Character, self.character, retired=True)

    def narrate(self, lang: Lang) -> str:
        return lang(f"{self.name} leaves the game", f"{self.name} quitte le jeu")


class RetireCharacter(Command, frozen=True):
    """Takes a character out of play."""

    TYPE = "retire_character"
    SECRECY = "allowed"

    character: Id
    """The character's id."""

    def decide(self, table: Table[Any]) -> CharacterRetired:
        character = _in_charge_of(table, self.character)
        if table.ruleset.check_retirement:
            table.ruleset.check_retirement(table, character.id)
        return CharacterRetired(character.id, character.name)


def _in_charge_of(table: Table[Any], id: str) -> Character:
    """The character's own seat may let it go, and so may whoever manages the table."""
    manages = table.seat.opener and not table.setup.refereed
    character = table.character(id, "character") if manages else table.own_character(id, "character")
    table.may_change(Character, id)
    return character
