"""How soon an entry reaches 1,000 open streams, and what they cost."""

import asyncio
import gc
import random
import re
import time
import uuid
from functools import partial

import asyncpg

from bench.base.load import Connection, Seat, connect, open_session
from bench.base.report import ROUNDS, Figures, medians, percentile, print_table, verdict
from bench.base.servers import Server, resident_kb, server
from bench.base.sessions import CHECK

SESSIONS = 200
SEATS = 5
STREAMS = SESSIONS * SEATS
COMMANDS_A_SECOND = 200
SECONDS = 5
EVENT_ID = re.compile(rb"^id: (\d+)$", re.MULTILINE)


class Table:
    """A session whose seats all follow the stream."""

    def __init__(self, seats: list[Seat]) -> None:
        self.seats = seats
        self.arrivals: list[list[tuple[int, float]]] = []
        self.streams: list[Connection] = []

    async def follow(self, url: str) -> None:
        def note(arrivals: list[tuple[int, float]], piece: bytes) -> None:
            now = time.perf_counter()
            arrivals += [(int(seq), now) for seq in EVENT_ID.findall(piece)]

        for seat in self.seats:
            self.arrivals.append([])
            self.streams.append(await connect(url))
            await self.streams[-1].follow(seat.request("GET", "/stream"), partial(note, self.arrivals[-1]))


async def seated(connection: Connection) -> Table:
    mj = await open_session(connection)
    invited = [await connection.json(mj.request("POST", "/seats", {"name": "Player"})) for _ in range(SEATS - 1)]
    return Table([mj, *(Seat(mj.session, seat["token"]) for seat in invited)])


async def play(url: str, tables: list[Table], seconds: float = SECONDS) -> Figures:
    """Commands leave at random times, whether or not earlier ones have been answered."""
    chance = random.Random(1)
    idle = [await connect(url) for _ in range(16)]
    sent: dict[Table, dict[int, float]] = {table: {} for table in tables}
    replies: list[float] = []

    async def command(table: Table, seat: Seat) -> None:
        connection = idle.pop() if idle else await connect(url)
        request = seat.request("POST", "/d6/checks", CHECK, {"Idempotency-Key": str(uuid.uuid4())})
        start = time.perf_counter()
        entry = await connection.json(request)
        replies.append(time.perf_counter() - start)
        sent[table][entry["seq"]] = start
        idle.append(connection)

    start = time.perf_counter()
    async with asyncio.TaskGroup() as commands:
        for due in sorted(chance.uniform(0, seconds) for _ in range(int(seconds * COMMANDS_A_SECOND))):
            await asyncio.sleep(start + due - time.perf_counter())
            table = chance.choice(tables)
            commands.create_task(command(table, chance.choice(table.seats)))
    for connection in idle:
        connection.close()
    delays = [delay for table in tables for delay in await delivered(table, sent[table])]
    reply, delay = percentile(replies, 99), percentile(delays, 99)
    return {
        "reply p50": percentile(replies, 50),
        "reply p99": reply,
        "delay p50": percentile(delays, 50),
        "delay p99": delay,
        "ratio": delay / reply,
    }


async def delivered(table: Table, sent: dict[int, float]) -> list[float]:
    """From the sending of each command to its arrival on each stream, which must have every entry once, in order."""
    async with asyncio.timeout(30):
        while any(len(arrivals) < max(sent, default=0) for arrivals in table.arrivals):
            await asyncio.sleep(0.05)
    for arrivals in table.arrivals:
        assert [seq for seq, _ in arrivals] == list(range(1, len(arrivals) + 1))
    return [arrivals[seq - 1][1] - start for arrivals in table.arrivals for seq, start in sent.items()]


async def connections(database_url: str) -> tuple[int, int]:
    """The servers' connections to the database, and those of them that are not idle."""
    connection = await asyncpg.connect(database_url)
    states = await connection.fetch(
        "SELECT state FROM pg_stat_activity WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()"
    )
    await connection.close()
    return len(states), sum(state != "idle" for (state,) in states)


async def streams(database_url: str, holder: Server, other: Server) -> None:
    connection = await connect(holder.url)
    tables = [await seated(connection) for _ in range(SESSIONS)]
    before = resident_kb(holder)
    for table in tables:
        await table.follow(holder.url)
    await asyncio.sleep(1)
    each = (resident_kb(holder) - before) / STREAMS
    opened, busy = await connections(database_url)

    # A pause of the generator's own would be counted against the server.
    gc.disable()
    writers = {"the process that holds the streams": holder.url, "another process": other.url}
    for url in writers.values():
        await play(url, tables, seconds=2)
    results = await medians({name: partial(play, url, tables) for name, url in writers.items()})
    print_table(
        f"{STREAMS:,} streams over {SESSIONS} sessions, {COMMANDS_A_SECOND} commands a second; "
        f"medians of {ROUNDS} rounds of {SECONDS} s",
        ["Commands sent to", "Reply, p50 / p99", "On the streams, p50 / p99", "Ratio at p99", "Target"],
        [
            [
                name,
                f"{result['reply p50'] * 1000:.1f} / {result['reply p99'] * 1000:.1f} ms",
                f"{result['delay p50'] * 1000:.1f} / {result['delay p99'] * 1000:.1f} ms",
                f"{result['ratio']:.2f}×",
                verdict("3× at most", result["ratio"] <= 3),
            ]
            for name, result in results.items()
        ],
    )
    print_table(
        f"{STREAMS:,} idle streams",
        ["Measure", "Figure", "Target"],
        [
            ["Memory of one stream", f"{each:.1f} kB", verdict("under 60 kB", each < 60)],
            ["Database connections of both processes", f"{opened}, of which {busy} busy", "none held by a stream"],
        ],
    )
    for table in tables:
        for stream in table.streams:
            stream.close()


async def measure(database_url: str) -> None:
    with server(database_url) as holder, server(database_url) as other:
        try:
            await streams(database_url, holder, other)
        finally:
            gc.enable()
