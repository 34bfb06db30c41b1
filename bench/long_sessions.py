"""A command in a session of 100,000 entries against one of 1,000, warm and just after a restart."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from statistics import median

from arbitre.service.store.database import connected
from arbitre.service.store.snapshots import EVERY
from bench.base.load import Seat, connect, keyed, play_until, saturate, timed
from bench.base.report import ROUNDS, Figures, medians, print_table, verdict
from bench.base.servers import server
from bench.base.sessions import CHECK, HEROES, LONG, PLAYS, Play, attack, build, checks, fight, long_session, search

SHORT = 1_000
BURST = 500


def commands(play: Play, mj: Seat) -> Iterator[bytes]:
    """In a campaign: an attack, two checks from sheets, and so on, with a new fight every hundred."""
    if play is checks:
        return keyed([mj.request("POST", "/d6/checks", CHECK)])
    turn = [mj.request("POST", "/d6/attacks", attack(*HEROES[:2]))]
    turn += [mj.request("POST", "/d6/checks", search(hero)) for hero in HEROES[:2]]
    return keyed([*turn * 33, mj.request("POST", "/d6/fights", fight(None, *HEROES))])


async def burst(url: str, play: Play, seats: Iterator[Seat]) -> Figures:
    requests = commands(play, next(seats))
    await saturate(url, islice(requests, 1), connections=1)
    return {"each": 1 / (await saturate(url, islice(requests, BURST), seconds=60)).rate}


async def warm(database_url: str, url: str, play: Play, long: Seat) -> tuple[float, float]:
    """Each round has a new short session, since a burst lengthens it."""
    rounds = 3 * ROUNDS
    shorts = iter([await build(database_url, play, SHORT) for _ in range(rounds + 1)])
    await burst(url, play, shorts)
    contenders = {"short": shorts, "long": iter([long] * rounds)}
    taken = await medians({name: partial(burst, url, play, seats) for name, seats in contenders.items()}, rounds)
    return taken["short"]["each"], taken["long"]["each"]


async def after_restarts(database_url: str, seats: dict[Play, list[Seat]]) -> dict[Seat, float]:
    """A third session of each kind goes first, so that what a process pays once does not hide the difference."""
    taken: dict[Seat, list[float]] = {}
    for round in range(ROUNDS + 2):
        with server(database_url) as running:
            connection = await connect(running.url)
            for play, (first, *pair) in seats.items():
                for mj in (first, *(pair if round % 2 else pair[::-1])):
                    taken.setdefault(mj, []).append(await timed(connection, next(commands(play, mj))))
    return {mj: median(times) for mj, times in taken.items()}


async def stored(database_url: str, mj: Seat) -> list[str]:
    async with connected(database_url) as connection:
        sizes = [
            await connection.fetchval(f"SELECT sum({size}) FROM {table} WHERE session_id = $1", mj.session)
            for table, size in (("entries", "length(header) + length(body)"), ("snapshots", "length(head)"))
        ]
    return [f"{size / 1e6:.1f} MB" for size in sizes]


def row(name: str, when: str, short: float, long: float, most: float) -> list[str]:
    times = [f"{short * 1000:.2f} ms", f"{long * 1000:.2f} ms"]
    return [name, when, *times, f"{long / short:.2f}×", verdict(f"{most}× at most", long / short <= most)]


async def measure(database_url: str) -> None:
    seats = {
        play: [*[await build(database_url, play, SHORT) for _ in range(2)], await long_session(database_url, play)]
        for play in PLAYS.values()
    }
    sizes = [[name, *await stored(database_url, seats[play][-1])] for name, play in PLAYS.items()]
    with server(database_url) as running:
        rows = [
            row(name, "Warm", *await warm(database_url, running.url, play, seats[play][-1]), 1.2)
            for name, play in PLAYS.items()
        ]
        # Just after a snapshot, there is little to fold, and the size of the state weighs most.
        for play, each in seats.items():
            for mj in each:
                await play_until(running.url, mj, commands(play, mj), lambda seq: -seq % EVERY)
    first = await after_restarts(database_url, seats)
    rows += [row(name, "After a restart", *(first[mj] for mj in seats[play][1:]), 3) for name, play in PLAYS.items()]
    print_table(
        f"A command: warm, over {3 * ROUNDS} bursts of {BURST} on 64 connections; then over {ROUNDS + 2} restarts.",
        ["Session", "", f"{SHORT:,} entries", f"{LONG:,} entries", "Ratio", "Target"],
        rows,
    )
    print_table("What the long sessions store, before compression.", ["Session", "Entries", "Snapshots"], sizes)
