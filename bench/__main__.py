"""`python -m bench NAME…`: one database serves them all, so that a long session is built once."""

import asyncio
import importlib
import sys
import time
import traceback

import uvloop

from bench.base.servers import database

MOST_SECONDS = 1800


async def run(names: list[str], database_url: str) -> int:
    status = 0
    for name in names:
        start = time.monotonic()
        try:
            await asyncio.wait_for(importlib.import_module(f"bench.{name}").measure(database_url), MOST_SECONDS)
        except Exception:
            traceback.print_exc()
            status = 1
        print(f"\n{name} took {time.monotonic() - start:.0f} s.", file=sys.stderr, flush=True)
    return status


if __name__ == "__main__":
    with database() as url:
        sys.exit(uvloop.run(run(sys.argv[1:], url)))
