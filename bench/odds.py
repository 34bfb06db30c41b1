"""What the largest ordinary odds cost, counted in checks, and what they do to other requests."""

import asyncio
import time
from itertools import count, repeat
from statistics import median

from bench.base.load import connect, open_session, request, saturate, timed
from bench.base.report import ROUNDS, Figures, medians, percentile, print_table, verdict
from bench.base.servers import server
from bench.base.sessions import CHECK

MOST_CHECKS = 200
CREATURES = [{"skill": skill, "stamina": 24} for skill in range(7, 12)]


def d6(dice: int, other: int, **more: object) -> dict[str, object]:
    return {"actor": {"code": f"{dice}D"}, "opponent": {"code": f"{other}D"}, **more}


# No two share a pool, so that none finds another's work in a cache.
QUESTIONS: dict[str, tuple[str, object]] = {
    "D6 check, 30D": ("d6/checks", {"actor": {"code": "30D"}, "difficulty": 100, "wild_one": "cancel"}),
    "D6 opposed roll, 30D against 29D": ("d6/opposed-rolls", d6(30, 29, wild_one="complication")),
    "D6 damage table, 29D against 28D": (
        "d6/damage-rolls",
        {"damage": {"code": "29D"}, "resistance": {"code": "28D"}, "wild_one": "cancel"},
    ),
    "Double Jeu fight, stamina 24, five creatures of 24": (
        "double-jeu/fights",
        {"skill": 12, "stamina": 24, "creatures": CREATURES},
    ),
    "DE-JDR opposed roll, two warriors": (
        "de-jdr/opposed-rolls",
        {"actor": {"value": 4, "warrior": True}, "opponent": {"value": 3, "warrior": True}},
    ),
}


async def one_round(database_url: str) -> Figures:
    """On a new server, whose caches are empty."""
    with server(database_url) as running:
        connection = await connect(running.url)
        check = (await open_session(connection)).request("POST", "/d6/checks", CHECK)
        await connection.send(request("POST", "/v1/odds/d6/opposed-rolls", d6(1, 1)))
        await saturate(running.url, repeat(check), seconds=0.5)
        figures = {
            name: await timed(connection, request("POST", f"/v1/odds/{path}", body))
            for name, (path, body) in QUESTIONS.items()
        }
        figures["check"] = 1 / (await saturate(running.url, repeat(check), seconds=2)).rate
        alone = await checks_for(running.url, check, 2)
        asking = asyncio.create_task(keep_asking(running.url))
        beside = await checks_for(running.url, check, 2)
        assert not asking.done()
        asking.cancel()
    for name, latencies in (("alone", alone), ("beside", beside)):
        figures |= {f"{name} p50": median(latencies), f"{name} p99": percentile(latencies, 99)}
    return figures


async def checks_for(url: str, check: bytes, seconds: float) -> list[float]:
    connection, end, latencies = await connect(url), time.perf_counter() + seconds, []
    while time.perf_counter() < end:
        latencies.append(await timed(connection, check))
    return latencies


async def keep_asking(url: str) -> None:
    connection = await connect(url)
    for turn in count():
        body = d6(30 - turn % 10, 20 + turn % 11, wild_one="cancel")
        await connection.send(request("POST", "/v1/odds/d6/opposed-rolls", body))
        hero = {"skill": 7 + turn % 6, "stamina": 24, "creatures": CREATURES}
        await connection.send(request("POST", "/v1/odds/double-jeu/fights", hero))


async def measure(database_url: str) -> None:
    taken = (await medians({"all": lambda: one_round(database_url)}))["all"]
    check = taken["check"]
    print_table(
        f"Odds over HTTP, with empty caches; medians of {ROUNDS} rounds. A check costs {check * 1000:.2f} ms.",
        ["Odds", "Time", "In checks", "Target"],
        [
            [
                name,
                f"{taken[name] * 1000:.1f} ms",
                f"{cost:.0f}",
                verdict(f"at most {MOST_CHECKS}", cost <= MOST_CHECKS),
            ]
            for name in QUESTIONS
            for cost in [taken[name] / check]
        ],
    )
    print_table(
        "The reply to a check, while another client asks for odds without a pause.",
        ["", "Alone", "Beside odds", "Ratio"],
        [
            [rank, f"{alone * 1000:.1f} ms", f"{beside * 1000:.1f} ms", f"{beside / alone:.1f}"]
            for rank in ("p50", "p99")
            for alone, beside in [(taken[f"alone {rank}"], taken[f"beside {rank}"])]
        ],
    )
