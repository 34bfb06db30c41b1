"""`arbitre verify` on every core, against a loop that only parses, hashes and draws the dice."""

import os
import pty
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import psutil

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


def peak_memory(*words: str | Path) -> int:
    """Of a process and its children together, in bytes: their PSS, which counts a shared page once. Linux only."""
    peak = 0
    with subprocess.Popen(words, stdout=subprocess.DEVNULL) as process:
        parent = psutil.Process(process.pid)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_full_info().pss for each in (parent, *parent.children())))
            time.sleep(0.02)
    assert process.returncode == 0
    return peak


async def measure(database_url: str) -> None:
    speeds, sizes = [], []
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
            # In a run of its own, since looking takes a core's time.
            size = Path(file.name).stat().st_size
            peak = peak_memory(ARBITRE, "verify", file.name) if psutil.LINUX else None
        rate, floor = (entries / taken[each]["seconds"] for each in ("verify", "floor"))
        target = verdict("0.25× or more", rate >= floor / 4)
        speeds.append([name, f"{entries:,}", f"{rate:,.0f}", f"{floor:,.0f}", f"{rate / floor:.2f}×", target])
        if peak:
            target = verdict("2× at most", peak <= 2 * size)
            sizes.append([name, f"{size / 1e6:,.0f} MB", f"{peak / 1e6:,.0f} MB", f"{peak / size:.2f}×", target])
    print_table(
        f"Entries verified a second; medians of {ROUNDS} rounds.",
        ["Session", "Entries", "`arbitre verify`", "The bare loop", "Ratio", "Target"],
        speeds,
    )
    print_table(
        "The most memory that its processes held together.", ["Session", "File", "Memory", "Ratio", "Target"], sizes
    )
