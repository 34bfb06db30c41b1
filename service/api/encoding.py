"""Replies that may be long."""

from collections.abc import Callable

from msgspec import Struct

from arbitre.service.aside import SHORT_BYTES, aside
from arbitre.service.log.pieces import encoded


async def answered(work: Callable[[], Struct], size: int | None = None) -> Struct | bytes:
    """A reply that takes going through `size` bytes. A long one is worked out and encoded in a thread."""
    return work() if size is not None and size <= SHORT_BYTES else await aside(lambda: encoded(work()))
