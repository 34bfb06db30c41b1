"""Replies that may be long."""

from collections.abc import Callable
from functools import partial

from msgspec import Struct

from arbitre.service.aside import LARGE_BYTES, SHORT_BYTES, aside, let_go
from arbitre.service.log.replay.pieces import encoded


async def answered(work: Callable[[], Struct], size: int | None = None) -> Struct | bytes:
    """A reply that takes going through `size` bytes. A long one is worked out and encoded in a thread."""
    if size is not None and size <= SHORT_BYTES:
        return work()
    reply = await aside(work)
    body = await aside(partial(encoded, reply))
    if len(body) > LARGE_BYTES:
        let_go(reply)
    return body
