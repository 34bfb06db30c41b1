"""From a line as a person types it to the ordinary command that it means."""

import re
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from arbitre.domain.kernel.contract import Command, RuleSet
from arbitre.domain.kernel.decoding import decode_body
from arbitre.domain.kernel.envelope import Envelope
from arbitre.domain.kernel.fields import Name, Visibility
from arbitre.domain.kernel.records import Character, Sight
from arbitre.domain.kernel.refusal import Invalid
from arbitre.domain.kernel.routes import CommandRoute
from arbitre.domain.kernel.text import spaced
from arbitre.domain.kernel.typed import RAISED, Line, Roster, Unclear, by_word, name_key, plain
from arbitre.domain.kernel.words import Lang, excerpt
from arbitre.domain.session import notation
from arbitre.domain.session.answers import AnswerCall
from arbitre.domain.session.calls import RollCall
from arbitre.domain.session.free_rolls import RollDice

_OPENINGS: dict[str, Visibility | None] = by_word(
    {
        None: "/roll, /r, !roll, !r, roll, /arb, jet",
        "public": "public, /publicroll, /pr",
        "private": "mj, gm, secret, /mj, /gm, /gmroll, /gmr, /gr",
        "blind": "aveugle, blind, /blindroll, /broll, /br",
    }
)
_BY_SECRECY: list[Visibility | None] = [None, "public", "private", "blind"]
_ANSWERS = ("answer", "reponds", "repond", "repondre")
# The `#` of `3#d20` or of `Soldat #2` starts no label.
_LABELLED = re.compile(r"((?:[0-9]+ ?#)?+(?:[^#]|#(?=[0-9]))*+)#(.*)")
# After a formula these could be meant to change the roll, so they are never taken for its label.
_NO_LABEL = re.compile(
    r"^[^a-z]|[0-9+*/<>=%!]|(^| )(-|(vs|versus|against|contre|plus|minus|moins|times|fois|twice|double|half|moitie|"
    r"adv|dis|crit|mj|gm|dm|best|worst|pire|max|min|cachee?s?|hidden)([^a-z]|$)|"
    r"(dis|des)?ad?vantage|disadv|keep|drop|gard(e|ant)|reroll|relanc|explo[ds]|highest|lowest|meilleur|divi[ds]|"
    r"multipl|secret|blind|aveugle|priv[ae]|whisper|chuchot)"
)


class TypedCommand(Command, frozen=True):
    """One line as a person types it, in French or English. The entry is that of the command that it means."""

    TYPE = "typed_command"

    text: Name
    """Such as `4D+2 vs 15`, `mj perception`, `va au 112` or `/roll 1d20+6 # stealth`."""
    lang: Lang = Lang.EN
    character: Name | None = None
    """The name or id of who acts if the line names nobody, such as a VTT's selected token. A free roll ignores it."""


TYPED_COMMAND = CommandRoute(
    "/typed-commands",
    TypedCommand,
    id="typeCommand",
    tag="Table",
    summary="Play a line as a person types it",
    supplied=["lang"],
    example={"text": "/roll 2d6+3 # climbing"},
)


class Parts(Struct, frozen=True):
    """A line, cut up as `mj Dorian: blaster vs 15 # cover fire`."""

    opening: str
    visibility: Visibility | None
    actor: Character | None
    body: str
    label: str | None


class Reader:
    """It knows only what the seat may see, so that neither a meaning nor a refusal can tell a secret."""

    def __init__(self, ruleset: RuleSet[Any], sight: Sight, seat: str, lang: Lang, selected: str | None) -> None:
        self.ruleset, self.sight, self.seat, self.lang, self.selected = ruleset, sight, seat, lang, selected
        self._roster = Roster(sight)

    def line(self, text: str, actor: Character | None = None) -> Line:
        line = Line(plain(text), self._roster, self.seat, self.ruleset.options, self.lang, actor)
        if self.selected and not actor:
            try:
                line.actor = _selected(line, self.selected)
            except Unclear as unclear:
                line.no_actor = unclear
            line.met.clear()
        return line

    def parts(self, text: str) -> Parts:
        words, opening = spaced(text).split(" "), []
        while words and name_key(words[0]) in _OPENINGS:
            opening.append(words.pop(0))
        visibility = max((_OPENINGS[name_key(word)] for word in opening), key=_BY_SECRECY.index, default=None)
        body, label = " ".join(words), None
        if "#" in body and (labelled := _LABELLED.fullmatch(body)):
            body, label = spaced(labelled[1]), spaced(labelled[2]) or None
        name, colon, rest = body.partition(":")
        actor = self.line("").named(name) if colon else None
        return Parts(" ".join(opening), visibility, actor, spaced(rest) if actor else body, label)

    def read(self, text: str, envelope: Envelope) -> tuple[Command, Envelope]:
        parts = self.parts(text)
        line = self.line(parts.body.removesuffix("."), parts.actor)
        line.fight = envelope.fight
        command, label = self._meaning(line, parts)
        if command is None:
            raise Unclear(
                "unclear_line",
                f'"{excerpt(text)}" is not clear, so nothing was rolled.',
                f"« {excerpt(text)} » n'est pas clair, et rien n'a été lancé.",
            )
        visibility = max(parts.visibility, envelope.visibility, key=_BY_SECRECY.index)
        if visibility is None and command.SECRECY != "own":
            self._require_known(line)
        if label or visibility:
            envelope = replace(envelope, label=label or envelope.label, visibility=visibility)
        if line.fight != envelope.fight:
            envelope = replace(envelope, fight=line.fight)
        # A grammar builds its command freely. The log must hold one that the API would have taken.
        return decode_body(msgspec.json.encode(command), type(command)), envelope

    def _meaning(self, line: Line, parts: Parts) -> tuple[Command | None, str | None]:
        grammar = self.ruleset.grammar
        if grammar and not RAISED.search(parts.body) and (command := grammar.read(line)):
            return command, parts.label
        if parts.actor:
            return None, None
        # Whoever the grammar looked at has no part in what follows.
        line.met.clear()
        if line.text in _ANSWERS:
            calls = [c for c in self.sight.all(RollCall) if c.status == "pending" and c.called.seat == self.seat]
            return AnswerCall(calls[0].id) if len(calls) == 1 else None, parts.label
        formula, rest = _formula_in(parts.body)
        if not formula or (rest and (parts.label or _NO_LABEL.search(plain(rest)))):
            return None, None
        return RollDice(formula), parts.label or rest

    def _require_known(self, line: Line) -> None:
        if any(self.sight.state.public(Character, character.id) is None for character in line.met):
            raise Unclear(
                "would_reveal",
                "This would show a hidden character to everyone. Start with `gm` to keep it secret, or with `public`.",
                "Cela montrerait à tous un personnage caché. Commencez par `mj` pour le taire, ou par `public`.",
            )


def _selected(line: Line, name: str) -> Character:
    if character := line.named(name):
        return character
    raise Unclear(
        "no_such_character",
        f'No character is called "{excerpt(name)}" at this table, so nothing was rolled.',
        f"Aucun personnage ne s'appelle « {excerpt(name)} » à cette table, et rien n'a été lancé.",
    )


def _formula_in(text: str) -> tuple[str, str]:
    """The most words, from the first, that are dice notation, and the rest."""
    words = text.split(" ")
    for count in range(len(words), 0, -1):
        formula = " ".join(words[:count])
        try:
            notation.parse(formula)
        except Invalid as refusal:
            if refusal.code != "invalid_notation":
                raise Unclear(refusal.code, refusal.en, refusal.fr) from None
        else:
            return formula, " ".join(words[count:])
    return "", text
