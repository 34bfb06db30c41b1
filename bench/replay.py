"""A 50-step fight replayed at the end of a 100,000-entry session, against the same in a new one."""

import asyncio
import os
import time
from functools import partial
from itertools import repeat
from statistics import median

import uvloop

from arbitre.service.store.snapshots import EVERY
from bench.base.load import Connection, Seat, connect, open_session, saturate
from bench.base.report import ROUNDS, Figures, medians, percentile, print_table, verdict
from bench.base.servers import database, server

ENTRIES = int(os.environ.get("BENCH_ENTRIES", "100000"))
STEPS = 50
EXTRAS = 200
OLD_FIGHTS = 1000
CHECK = {"actor": {"code": "4D+2"}, "difficulty": 15}


def sheet(id: str) -> dict[str, object]:
    attributes = {"dexterity": "4D", "perception": "3D", "strength": "9D"}
    return {"id": id, "name": id.title(), "attributes": attributes, "weapons": [{"name": "Stick", "damage": "1D"}]}


def fight(id: str, *characters: str) -> dict[str, object]:
    return {"id": id, "participants": [{"character": each} for each in characters]}


async def campaign(url: str, connection: Connection, mj: Seat) -> None:
    """Its state is large too. It ends just before a snapshot, which is the worst place for a fight to start."""
    for number in range(EXTRAS):
        await connection.send(mj.request("POST", "/d6/characters", sheet(f"extra{number}")))
    for number in range(OLD_FIGHTS):
        cast = (f"extra{(number + offset) % EXTRAS}" for offset in range(4))
        await connection.send(mj.request("POST", "/d6/fights", fight(f"old{number}", *cast)))
        last = await connection.json(mj.request("POST", f"/d6/fights/old{number}/endings", {}))
    left = ENTRIES + EVERY - 4 - last["seq"]
    await saturate(url, repeat(mj.request("POST", "/d6/checks", CHECK), left), seconds=3600)


async def duel(connection: Connection, mj: Seat) -> None:
    for id in ("dorian", "vladek"):
        await connection.send(mj.request("POST", "/d6/characters", sheet(id)))
    await connection.send(mj.request("POST", "/d6/fights", fight("hangar", "dorian", "vladek")))
    for step in range(STEPS - 1):
        actor, opponent = ("dorian", "vladek") if step % 2 else ("vladek", "dorian")
        attack = {
            "actor": {"character": actor, "skill": "dexterity"},
            "opponent": {"character": opponent},
            "damage": {"weapon": "Stick"},
            "resistance": {"modifier": 100},
            "fight": "hangar",
        }
        await connection.send(mj.request("POST", "/d6/attacks", attack))


async def timed(connection: Connection, request: bytes) -> float:
    start = time.perf_counter()
    await connection.send(request)
    return time.perf_counter() - start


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


async def measure(url: str) -> None:
    connection = await connect(url)
    long, new = await open_session(connection), await open_session(connection)
    await campaign(url, await connect(url), long)
    connection = await connect(url)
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
        ["", "New session", f"After {ENTRIES:,} entries", "Ratio", "Target"],
        rows,
    )
    print_table("The fairness of that session's dice.", ["", "Time"], await fairness(url, connection, long, new))


if __name__ == "__main__":
    with database() as database_url, server(database_url) as running:
        uvloop.run(measure(running.url))
