"""The memory of one worker, through 10,000 sessions and an export of 250,000 entries."""

import asyncio
import time

from bench.base.load import connect, open_session
from bench.base.report import print_table, verdict
from bench.base.servers import resident_kb, server
from bench.base.sessions import CHECK, LONG, build, campaign, checks, long_session, sheet

SESSIONS = LONG // 10
EXPORTED = LONG * 5 // 2
MOST_MB = 250


async def play(url: str, sessions: range) -> None:
    connection = await connect(url)
    for _ in sessions:
        mj = await open_session(connection)
        for path, body in (("/d6/characters", sheet("ana")), ("/d6/characters", sheet("bram")), ("/d6/checks", CHECK)):
            await connection.send(mj.request("POST", path, body))
    connection.close()


async def measure(database_url: str) -> None:
    longest, large = await build(database_url, checks, EXPORTED), await long_session(database_url, campaign)
    with server(database_url) as running:
        peaks = {"At the start": resident_kb(running, peak=True)}
        await asyncio.gather(*(play(running.url, range(first, SESSIONS, 64)) for first in range(64)))
        peaks[f"After {SESSIONS:,} sessions, each with two sheets and a check"] = resident_kb(running, peak=True)
        connection = await connect(running.url)
        for name, mj in ((f"{EXPORTED:,} checks", longest), ("the campaign", large)):
            start = time.perf_counter()
            export = await connection.send(mj.request("GET", "/export"))
            told = f"After exporting {name} ({len(export) / 1e6:.0f} MB in {time.perf_counter() - start:.1f} s)"
            assert export.count(b'{"header":') >= (EXPORTED if mj is longest else LONG)
            peaks[told] = resident_kb(running, peak=True)
    print_table(
        "The highest resident memory of one worker so far.",
        ["", "Memory", "Target"],
        [
            [name, f"{megabytes:.0f} MB", verdict(f"under {MOST_MB} MB", megabytes < MOST_MB)]
            for name, kb in peaks.items()
            for megabytes in [kb * 1024 / 1e6]
        ],
    )
