"""Encoding a large reply in pieces. One call to the encoder would hold the interpreter, even from a thread."""

from collections.abc import Iterator
from io import BytesIO

from msgspec import Raw, Struct, json
from msgspec.structs import asdict, replace

from arbitre.service.log.replay.shapes import ReplayState, ReplayStep

_encode = json.Encoder().encode
_HOLE = b"\0"
"""JSON never holds it as it is."""
_FEW = 8
_NO_STATE = ReplayState()


def encoded(reply: Struct) -> bytes:
    # Unlike joining, this never holds the reply twice.
    whole = BytesIO()
    whole.writelines(_pieces(reply))
    return whole.getvalue()


def size_of(step: ReplayStep) -> int:
    return sum(map(len, _pieces(step)))


def _pieces(value: object) -> Iterator[bytes]:
    if isinstance(value, list) and value:
        for index, item in enumerate(value):
            yield b"," if index else b"["
            # Items that are long themselves, such as heroes with their notes, come in short lists.
            yield from _pieces(item) if len(value) < _FEW or isinstance(item, ReplayStep) else [_encode(item)]
        yield b"]"
    elif isinstance(value, Struct) and (parts := _parts(value)):
        first, *between = _encode(replace(value, **dict.fromkeys(parts, Raw(_HOLE)))).split(_HOLE)
        yield first
        for part, after in zip(parts.values(), between, strict=True):
            yield from _pieces(part)
            yield after
    else:
        yield _encode(value)


def _parts(value: Struct) -> dict[str, object]:
    """Those that may be long, in order."""
    if isinstance(value, ReplayStep):
        return {} if value.after == _NO_STATE else {"before": value.before, "after": value.after}
    return {name: part for name, part in asdict(value).items() if part and isinstance(part, list | Struct)}
