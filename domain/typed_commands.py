"""Typed commands: the order that a line means, and the lines to suggest."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, pairwise

from arbitre.domain.games.registry import RULESETS
from arbitre.domain.kernel import limits
from arbitre.domain.kernel.decision import find_seat
from arbitre.domain.kernel.envelope import Envelope
from arbitre.domain.kernel.history import History
from arbitre.domain.kernel.orders import Order, with_ids
from arbitre.domain.kernel.records import Seat, Sight, State
from arbitre.domain.kernel.refusal import Refusal
from arbitre.domain.kernel.setup import setup_of
from arbitre.domain.kernel.text import spaced
from arbitre.domain.kernel.typed import Unclear, plain
from arbitre.domain.kernel.words import Lang, one_line
from arbitre.domain.referee import decide
from arbitre.domain.session import admission
from arbitre.domain.session.typed_lines import Parts, Reader, TypedCommand

_NEAREST = 3
_TRIES = 40
_ACTORS = 4
"""How many lines are tried, and for how many characters, so that a large table costs little more than a small one."""
_FREE_ROLLS = ("1d20", "2d6", "1d100", "4d6kh3")
_TAIL = re.compile(r"( ?[+-] ?[0-9].*| (vs|contre) .+)$")


def spelled_out(state: State, order: Order, history: History | None) -> Order:
    """The ordinary order in place of a typed one. Decide it on this same state."""
    if not isinstance(typed := order.command, TypedCommand):
        return order
    setup, author = setup_of(state), order.seat
    seat = admission.admit(state, setup, order)
    # Any other amendment is refused when it is decided.
    if history and seat.role == "mj" and (amends := order.envelope.amends):
        past = history.in_force(amends, "amends")
        state, author = history.undo(state, [amends]), past.author
    reader = Reader(RULESETS[setup.ruleset], Sight(state, seat), author, typed.lang, typed.character)
    try:
        return Order(seat.id, *reader.read(typed.text, order.envelope), order.relay)
    except Unclear as unclear:
        nearest = _working(reader, seat, typed.text, _NEAREST)
        listed = ", ".join(f"`{line}`" for line in nearest)
        en, fr = (f" Try {listed}.", f" Essayez {listed}.") if nearest else ("", "")
        raise Unclear(unclear.code, unclear.en + en, unclear.fr + fr, field="text", allowed=nearest) from None


def suggestions(state: State, seat: str, text: str, lang: Lang, character: str | None = None) -> list[str]:
    """Whole lines that would work now, the nearest to a half-typed one first."""
    asker = find_seat(state, seat, "seat")
    reader = Reader(RULESETS[setup_of(state).ruleset], Sight(state, asker), seat, lang, character)
    return _working(reader, asker, text, limits.SUGGESTIONS)


def _working(reader: Reader, seat: Seat, text: str, most: int) -> list[str]:
    def works(line: str) -> bool:
        # No refusal rests on a die or on a secret, so trying a line on made-up dice tells nothing of either.
        with suppress(Refusal):
            command, envelope = reader.read(line, Envelope())
            decide(reader.sight.state, Order(seat.id, with_ids(command, lambda prefix: prefix), envelope), bytes(32))
            return True
        return False

    lines = (line for line in _by_likeness(reader, text) if 0 < len(line) <= limits.NAME_LENGTH)
    distinct: dict[str, str] = {}
    for line in islice(lines, _TRIES):
        distinct.setdefault(plain(line), one_line(line))
    return list(islice(filter(works, distinct.values()), most))


def _by_likeness(reader: Reader, text: str) -> Iterator[str]:
    """They keep the secrecy and the label that were typed."""
    yield text
    try:
        parts = reader.parts(text)
    except Unclear:
        return
    typed = plain(parts.body)
    tail = found[0] if (found := _TAIL.search(typed)) else ""
    head = typed.removesuffix(tail)
    ranked = sorted(_candidates(reader, parts, head), key=lambda each: -_likeness(head, *each))
    opening, label = f"{parts.opening} ".lstrip(" "), f" # {parts.label}" if parts.label else ""
    if _names_the_hidden(reader, text):
        yield f"{reader.lang('gm', 'mj')} {text}"
        yield f"public {text}"
    # The last words may be a label that lacks its `#`.
    words = [] if parts.label else spaced(text).split(" ")
    for cut in range(len(words) - 1, max(0, len(words) - 5), -1):
        if plain(words[cut])[:1] >= "a":
            yield " ".join([*words[:cut], "#", *words[cut:]])
    for actor, line in ranked:
        yield opening + actor + (_mended(line, tail) if tail else line) + label
        if tail:
            yield opening + actor + line + label


def _mended(line: str, tail: str) -> str:
    """With the bonuses or the difficulty that were typed, in place of its own."""
    return (line.partition(" vs ")[0] if tail.startswith((" vs", " contre")) else _TAIL.sub("", line)) + tail


def _names_the_hidden(reader: Reader, text: str) -> bool:
    try:
        reader.read(text, Envelope())
    except Refusal as refusal:
        return refusal.code == "would_reveal"
    return False


def _candidates(reader: Reader, parts: Parts, typed: str) -> Iterator[tuple[str, str]]:
    """Each line, after its `Name: ` if it needs one."""
    if grammar := reader.ruleset.grammar:
        everyone = reader.line(typed)
        names, own = everyone.names(), everyone.nearest(reader.seat)
        own.sort(key=lambda character: -_likeness(typed, "", character.name))
        others = own[:_ACTORS] if len(own) > 1 and not everyone.actor else ()
        for actor in [parts.actor] if parts.actor else [None, *others]:
            with suppress(Unclear):
                for line in grammar.lines(reader.line(typed, actor)):
                    yield f"{names[actor.id]}: " if actor else "", line
    if not parts.actor:
        yield from (("", line) for line in (reader.lang("answer", "réponds"), *_FREE_ROLLS))


def _likeness(typed: str, actor: str, line: str) -> float:
    """2 for a line that starts as typed. Otherwise the share of their pairs of letters that they have in common."""
    text = plain(line)
    if text.startswith(typed) or plain(actor + line).startswith(typed):
        return 2
    ours, theirs = set(pairwise(f" {typed} ")), set(pairwise(f" {_TAIL.sub('', text)} "))
    return len(ours & theirs) / len(ours | theirs)
