"""Where replays and what-ifs run: in threads of their own, so that the odds never wait behind them."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from threading import Event
from typing import TypeVar

from litestar.types import Receive

from arbitre.domain.kernel.refusal import Invalid
from arbitre.service.aside import collecting_often
from arbitre.service.log.replay.abandoning import ABANDONED

T = TypeVar("T")
# Each one that runs takes turns with the event loop, so more would slow every table and finish no sooner.
_THREADS = ThreadPoolExecutor(3, "replay")


async def while_awaited(receive: Receive, work: Callable[[], T]) -> T:
    """The work stops when its caller hangs up. Any body must have been read."""
    abandoned, variables = Event(), copy_context()
    variables.run(ABANDONED.set, abandoned)
    working = asyncio.get_running_loop().run_in_executor(_THREADS, variables.run, work)
    leaving = asyncio.create_task(_hung_up(receive))
    try:
        with collecting_often():
            await asyncio.wait((working, leaving), return_when=asyncio.FIRST_COMPLETED)
        if working.done():
            return working.result()
        raise Invalid("cut_request", "The request was cut short.", "La requête a été coupée.")
    finally:
        working.cancel()
        leaving.cancel()
        abandoned.set()


async def _hung_up(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
