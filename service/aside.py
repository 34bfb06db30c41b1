"""Long work goes to a thread, since the event loop serves every table."""

import asyncio
import ctypes
import gc
import platform
import sys
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

SHORT_BYTES = 32 * 1024
"""Reading this much of a log or of a state takes about a millisecond, which is not worth a thread."""
_TRIM_THRESHOLD, _MMAP_THRESHOLD, _ARENA_MAX = -1, -3, -8


async def aside(work: Callable[[], T], size: int | None = None) -> T:
    """`size` is the bytes that the work goes through. With none, it is taken to be long."""
    return work() if size is not None and size <= SHORT_BYTES else await asyncio.to_thread(work)


def prepare_process() -> None:
    """For a process that serves: its threads must neither hold up the loop, nor keep the memory that they used."""
    # The loop lets go of the interpreter at each system call, and by default a busy thread then keeps it for 5 ms.
    sys.setswitchinterval(0.0002)
    # Survivors are looked through in small lots, since nothing else runs meanwhile.
    gc.set_threshold(gc.get_threshold()[0], 0, 100)
    if platform.libc_ver()[0] == "glibc":
        # By default each thread has a heap of its own, which stays as large as its largest reply.
        for option, value in ((_ARENA_MAX, 1), (_MMAP_THRESHOLD, 2**20), (_TRIM_THRESHOLD, 4 * 2**20)):
            ctypes.CDLL(None).mallopt(option, value)
