"""Long work goes to a thread, since the event loop serves every table."""

import asyncio
import ctypes
import gc
import platform
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import astuple

T = TypeVar("T")

SHORT_BYTES = 32 * 1024
"""Reading this much of a log or of a state takes about a millisecond, which is not worth a thread."""
LARGE_BYTES = 512 * 1024
"""What is made of more than this is worth freeing bit by bit."""
_TRIM_THRESHOLD, _MMAP_THRESHOLD, _ARENA_MAX = -1, -3, -8
_FULL_COLLECTION_SECONDS = 60
_thresholds: list[int] = []
_FREEING = ThreadPoolExecutor(1, "freeing")


async def aside(work: Callable[[], T], size: int | None = None) -> T:
    """`size` is the bytes that the work goes through. With none, it is taken to be long."""
    if size is not None and size <= SHORT_BYTES:
        return work()
    with collecting_often():
        return await asyncio.to_thread(work)


@contextmanager
def collecting_often() -> Iterator[None]:
    """For the time of long work. Nothing else runs while the collector looks through what that has made."""
    usual, *older = gc.get_threshold()
    _thresholds.append(usual)
    gc.set_threshold(min(usual, 2_000), *older)
    try:
        yield
    finally:
        gc.set_threshold(_thresholds.pop(), *older)


def let_go(*values: object) -> None:
    """Free large values bit by bit, once their caller is done with them. Freed at once, they would stop the loop."""
    asyncio.get_running_loop().call_later(0.002, _FREEING.submit, _free, list(values), 8)


def _free(parts: list[object], depth: int) -> None:
    """It holds the parts of a value while the value goes, and changes nothing that is still in use."""
    few = depth and len(parts) < 64
    while parts:
        if few:
            _free(_parts(parts.pop()), depth - 1)
        else:
            parts.pop()


def _parts(value: object) -> list[object]:
    if isinstance(value, Struct):
        return list(astuple(value))
    if isinstance(value, dict):
        return list(value.values())
    return list(value) if isinstance(value, list | tuple) else list(getattr(value, "__dict__", {}).values())


def spare_the_collector() -> None:
    """By default it would look through all the code again and again, and through each batch before it is answered."""
    gc.freeze()
    gc.set_threshold(20_000)


def prepare_process() -> None:
    """For a process that serves: its threads must neither hold up the loop, nor keep the memory that they used."""
    # The loop lets go of the interpreter at each system call, and by default a busy thread then keeps it for 5 ms.
    sys.setswitchinterval(0.0002)
    spare_the_collector()
    # Young objects are collected in small lots, and the others by the clock: long work would set that off each time.
    gc.set_threshold(gc.get_threshold()[0], 0, 2**30)
    threading.Thread(target=_collect_now_and_then, daemon=True).start()
    if platform.libc_ver()[0] == "glibc":
        # By default each thread has a heap of its own, which stays as large as its largest reply.
        for option, value in ((_ARENA_MAX, 1), (_MMAP_THRESHOLD, 2**20), (_TRIM_THRESHOLD, 4 * 2**20)):
            ctypes.CDLL(None).mallopt(option, value)


def _collect_now_and_then() -> None:
    while True:
        time.sleep(_FULL_COLLECTION_SECONDS)
        gc.collect()
