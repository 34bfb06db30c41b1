"""Where an entry differs from what the rules give."""

from collections.abc import Container, Sequence
from operator import attrgetter
from typing import Any

import msgspec

from arbitre.domain.kernel.canonical import canonical
from arbitre.domain.kernel.dice import Roll
from arbitre.domain.kernel.orders import Particulars, Resolution
from arbitre.domain.kernel.words import Lang, excerpt

_AS_THEY_ARE = tuple(name for name in Particulars.__struct_fields__ if name not in ("uses", "retried_rolls", "unused"))
_unsorted = msgspec.json.Encoder().encode


def difference(logged: Resolution, due: Resolution, unread: Container[int], lang: Lang) -> str | None:
    """`unread` has the entries that are sealed to the verifier."""
    # As bytes, since 1 == True. An honest entry is nearly always the same even in the order of its parts.
    if type(logged.event) is type(due.event) and _unsorted(logged) == _unsorted(due):
        return None
    uses = due.uses if any(seq in unread for seq in logged.uses) else logged.uses
    parts, all_logged, all_due = zip(
        ("event.type", logged.event and logged.event.TYPE, due.event and due.event.TYPE),
        ("event", logged.event, due.event),
        ("rolls", _by_name(logged.rolls), _by_name(due.rolls)),
        ("retried_rolls", _by_name(logged.retried_rolls), _by_name(due.retried_rolls)),
        ("unused", sorted(logged.unused, key=attrgetter("name")), sorted(due.unused, key=attrgetter("name"))),
        ("command", logged.command, due.command),
        ("follow_up", logged.follow_up, due.follow_up),
        ("nonce", logged.nonce, due.nonce),
        ("header", logged.audience, due.audience),
        ("seat", logged.seat, due.seat),
        ("uses", uses, due.uses),
        *((name, getattr(logged, name), getattr(due, name)) for name in _AS_THEY_ARE),
        strict=True,
    )
    if canonical(all_logged) == canonical(all_due):
        return None
    for part, one, other in zip(parts, all_logged, all_due, strict=True):
        if (found := canonical(one)) != (wanted := canonical(other)):
            path, was, right = _first_difference(part, msgspec.json.decode(found), msgspec.json.decode(wanted))
            return lang(
                f"{path} is {was}, and the rules give {right}", f"{path} vaut {was}, et les règles donnent {right}"
            )
    return None


def _by_name(rolls: Sequence[Roll]) -> list[Roll]:
    return sorted(rolls, key=attrgetter("name"))


def _first_difference(path: str, found: Any, wanted: Any) -> tuple[str, str, str]:
    if isinstance(found, dict) and isinstance(wanted, dict):
        for key in sorted(found.keys() | wanted.keys()):
            if found.get(key) != wanted.get(key):
                return _first_difference(f"{path}.{key}", found.get(key), wanted.get(key))
    if isinstance(found, list) and isinstance(wanted, list) and len(found) == len(wanted):
        for index, (one, other) in enumerate(zip(found, wanted, strict=True)):
            if one != other:
                return _first_difference(f"{path}[{index}]", one, other)
    return path, excerpt(canonical(found).decode(), 80), excerpt(canonical(wanted).decode(), 80)
