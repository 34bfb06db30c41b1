"""A 50-step fight replayed at the end of a 100,000-entry session, against the same in a new one."""

import asyncio
from functools import partial
from itertools import repeat
from statistics import median

from arbitre.service.store.snapshots import EVERY
from bench.base.load import Connection, Seat, connect, open_session, play_until, timed
from bench.base.report import ROUNDS, Figures, medians, percentile, print_table, verdict
from bench.base.servers import server
from bench.base.sessions import CHECK, LONG, attack, campaign, fight, long_session, sheet

STEPS = 50


async def duel(connection: Connection, mj: Seat) -> None:
    for id in ("dorian", "vladek"):
        await connection.send(mj.request("POST", "/d6/characters", sheet(id)))
    await connection.send(mj.request("POST", "/d6/fights", fight("hangar", "dorian", "vladek")))
    for step in range(STEPS - 1):
        pair = ("dorian", "vladek") if step % 2 else ("vladek", "dorian")
        await connection.send(mj.request("POST", "/d6/attacks", attack(*pair) | {"fight": "hangar"}))


async def replays(connection: Connection, mj: Seat) -> Figures:
    replay = mj.request("GET", "/fights/hangar/replay")
    steps = (await connection.json(replay))["steps"]
    assert [step["verdict"] for step in steps] == ["verified"] * STEPS
    change = {"seq": steps[1]["seq"], "field": "actor.modifier", "value": "3"}
    what_if = mj.request("POST", "/fights/hangar/what-ifs", {"changes": [change]})
    return {
        name: median([await timed(connection, request) for _ in range(5)])
        for name, request in (("Replay", replay), ("What-if", what_if))
    }


async def fairness(url: str, connection: Connection, long: Seat, other: Seat) -> list[list[str]]:
    request, check = long.request("GET", "/dice-fairness"), other.request("POST", "/d6/checks", CHECK)
    alone = [await timed(connection, check) for _ in range(200)]
    counting, beside = asyncio.create_task(timed(await connect(url), request)), []
    while not counting.done():
        beside.append(await timed(connection, check))
    return [
        ["First count", f"{counting.result():.1f} s"],
        ["Asked again", f"{await timed(connection, request) * 1000:.1f} ms"],
        ["A check alone, p99", f"{percentile(alone, 99) * 1000:.1f} ms"],
        ["A check during the first count, p99", f"{percentile(beside, 99) * 1000:.1f} ms"],
    ]


async def compare(url: str, long: Seat) -> None:
    # The fight will start just before a snapshot, which is the worst place.
    await play_until(url, long, repeat(long.request("POST", "/d6/checks", CHECK)), lambda seq: (-4 - seq) % EVERY)
    connection = await connect(url)
    new = await open_session(connection)
    for mj in (long, new):
        await duel(connection, mj)
    taken = await medians({"new": partial(replays, connection, new), "long": partial(replays, connection, long)})
    rows = []
    for name, short in taken["new"].items():
        ratio = taken["long"][name] / short
        target = verdict("at most 2", ratio <= 2) if name == "Replay" else ""
        rows.append([name, f"{short * 1000:.0f} ms", f"{taken['long'][name] * 1000:.0f} ms", f"{ratio:.2f}", target])
    print_table(
        f"A D6 fight of {STEPS} steps, over HTTP; medians of {ROUNDS} interleaved rounds of 5 requests.",
        ["", "New session", f"After {LONG:,} entries", "Ratio", "Target"],
        rows,
    )
    print_table("The fairness of that session's dice.", ["", "Time"], await fairness(url, connection, long, new))


async def measure(database_url: str) -> None:
    long = await long_session(database_url, campaign)
    with server(database_url) as running:
        await compare(running.url, long)
