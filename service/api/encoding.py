"""Encoding a large reply in pieces. One call to the encoder would hold the interpreter, even from a thread."""

from collections.abc import Callable, Iterator

from msgspec import Raw, Struct, json
from msgspec.structs import asdict, replace

from arbitre.service.aside import SHORT_BYTES, aside

_encode = json.Encoder().encode
_HOLE = b"\0"
"""JSON never holds it as it is."""


async def answered(work: Callable[[], Struct], size: int | None = None) -> Struct | bytes:
    """A reply that takes going through `size` bytes. A long one is worked out and encoded in a thread."""
    return work() if size is not None and size <= SHORT_BYTES else await aside(lambda: encoded(work()))


def encoded(reply: Struct) -> bytes:
    return b"".join(_pieces(reply))


def _pieces(value: object) -> Iterator[bytes]:
    if isinstance(value, list) and value:
        for index, item in enumerate(value):
            yield b"," if index else b"["
            # Only a short list can be of items that are long themselves, such as heroes with their notes.
            yield from _pieces(item) if len(value) < 8 else [_encode(item)]
        yield b"]"
    elif isinstance(value, Struct):
        parts = {name: part for name, part in asdict(value).items() if part and isinstance(part, list | Struct)}
        first, *between = _encode(replace(value, **dict.fromkeys(parts, Raw(_HOLE)))).split(_HOLE)
        yield first
        for part, after in zip(parts.values(), between, strict=True):
            yield from _pieces(part)
            yield after
    else:
        yield _encode(value)
