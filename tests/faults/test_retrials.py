"""A retrial is written whole or not at all."""

from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.client import Seat
from tests.faults.load import client, eventually, service
from tests.faults.relay import relayed
from tests.postgres import citus_workers, query

STEPS = 20


@pytest.mark.parametrize("reaches_postgres", [False, True])
def test_kill_9_during_a_retrial_leaves_all_of_it_or_none(http, database_url, reaches_postgres, monkeypatch):
    monkeypatch.setenv("PGSSLMODE", "disable")  # the relay reads what passes
    mj = Seat.opening(http)
    made = mj.play("/d6/characters", {"id": "dorian", "name": "Dorian", "attributes": {"strength": "3D"}})
    for _ in range(STEPS - 1):
        last = mj.play("/d6/checks", {"actor": {"character": "dorian", "skill": "strength"}})["seq"]
    change = {"seq": made["seq"], "field": "attributes.strength", "value": "4D"}
    body = {"changes": [change], "reason": "cut-short"}

    def length():
        return query(database_url, "SELECT count(*) FROM entries WHERE session_id = $1", mj.session)[0][0]

    with (
        relayed(database_url) as relay,
        service("--database-url", relay.url) as doomed,
        ThreadPoolExecutor(1) as thread,
    ):
        # The statement stops on its way to PostgreSQL, and the service dies before it can learn of that.
        relay.stall_at.append(b"COMMIT" if citus_workers(database_url) else b"cut-short")
        with client(doomed.url) as through:
            sending = thread.submit(mj.through(through).post, "/retrials", body, key="once")
            eventually(lambda: not relay.flowing.is_set())
            doomed.process.kill()
            doomed.process.wait()
            assert isinstance(sending.exception(), httpx.TransportError)
        if reaches_postgres:
            relay.flowing.set()
            eventually(lambda: length() > last)
    assert length() == last + (1 + STEPS) * reaches_postgres

    assert len(mj.play("/retrials", body, key="once")["entries"]) == 1 + STEPS
    assert mj.verify().verdicts == {"verified": last + 1 + STEPS}
