"""Long work goes to a thread, since the event loop serves every table."""

import asyncio
import sys
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

SHORT_BYTES = 32 * 1024
"""Reading this much of a log or of a state takes about a millisecond, which is not worth a thread."""


async def aside(work: Callable[[], T], size: int | None = None) -> T:
    """`size` is the bytes that the work goes through. With none, it is taken to be long."""
    return work() if size is not None and size <= SHORT_BYTES else await asyncio.to_thread(work)


def favour_the_loop() -> None:
    """The loop lets go of the interpreter at each system call, and by default a busy thread then keeps it for 5 ms."""
    sys.setswitchinterval(0.0002)
