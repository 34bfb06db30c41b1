"""`arbitre verify`, against a loop that only parses, hashes and draws the dice."""

import os
import pty
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

from bench.base.load import connect
from bench.base.report import ROUNDS, Figures, medians, print_table, verdict
from bench.base.servers import server
from bench.base.sessions import PLAYS, long_session
from tests.serving import ARBITRE


def on_a_terminal(*words: str | Path, shows: bytes = b"") -> Figures:
    """A whole process, from its start. The progress bar is drawn only on a terminal."""
    ours, theirs = pty.openpty()
    start, shown = time.perf_counter(), b""
    with subprocess.Popen(words, stdout=theirs, stderr=theirs) as process, suppress(OSError):
        os.close(theirs)
        while piece := os.read(ours, 65_536):
            shown += piece
    os.close(ours)
    assert process.returncode == 0 and shows in shown, shown[-2000:]
    return {"seconds": time.perf_counter() - start}


async def measure(database_url: str) -> None:
    rows = []
    for name, play in PLAYS.items():
        mj = await long_session(database_url, play)
        with tempfile.NamedTemporaryFile(suffix=".json") as file:
            with server(database_url) as running:
                connection = await connect(running.url)
                entries = (await connection.json(mj.request("GET", "")))["last_seq"]
                Path(file.name).write_bytes(await connection.send(mj.request("GET", "/export")))
            taken = await medians(
                {
                    "verify": partial(on_a_terminal, ARBITRE, "verify", file.name, shows=b"100%"),
                    "floor": partial(on_a_terminal, sys.executable, "-m", "bench.peers.floor", file.name),
                }
            )
        rate, floor = (entries / taken[each]["seconds"] for each in ("verify", "floor"))
        target = verdict("a third or more", rate >= floor / 3)
        rows.append([name, f"{entries:,}", f"{rate:,.0f}", f"{floor:,.0f}", f"{rate / floor:.2f}×", target])
    print_table(
        f"Entries verified a second; medians of {ROUNDS} rounds.",
        ["Session", "Entries", "`arbitre verify`", "The bare loop", "Ratio", "Target"],
        rows,
    )
