"""Each fault strikes real processes under load. `under_load` then checks that nothing was lost, changed or doubled."""

import errno
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from urllib.parse import urlsplit

import asyncpg
import pytest

from arbitre.service.store.database import UNAVAILABLE
from tests.client import Seat
from tests.faults.clusters import kill_postgres, primary_and_synchronous_standby, small_volume, url_of
from tests.faults.load import client, eventually, readiness, service, under_load
from tests.faults.relay import relayed
from tests.postgres import new_database, query
from tests.streaming import streaming


@pytest.fixture(scope="module")
def behind_relay(postgres_url):
    """A service, and the relay by which it reaches its database."""
    with relayed(new_database(postgres_url)) as relay, service("--database-url", relay.url) as server:
        yield server, relay


def test_kill_9_of_postgres_then_of_the_service(tmp_path):
    with service("--data-dir", tmp_path) as first, ExitStack() as later, under_load(first.url) as load:
        kill_postgres(tmp_path)
        load.until(lambda: load.unavailable)
        load.goes_on()
        assert not load.cut
        first.process.kill()
        first.process.wait()
        later.enter_context(service("--data-dir", tmp_path, "--port", urlsplit(first.url).port))
        assert load.cut


def test_the_databases_reply_is_lost_after_the_commit(behind_relay):
    server, relay = behind_relay
    with under_load(server.url) as load:
        for marker in [b"keyed-", b"keyless-"] * 4:
            relay.lose_reply_to.append(marker)
            load.until(lambda: not relay.lose_reply_to)
            load.goes_on(2)
    assert len(relay.lost_replies) == 8
    # The service found each entry by itself, even those without a key.
    assert (load.unavailable, load.cut) == (0, 0)


def test_the_services_reply_is_lost_after_the_commit(behind_relay):
    with relayed(behind_relay[0].url) as relay, under_load(relay.url) as load:
        relay.lose_reply_to += [b'"keyed-', b'"keyless-'] * 4
        load.until(lambda: load.cut == 8)
    assert [reply[:12] for reply in relay.lost_replies] == [b"HTTP/1.1 201"] * 8


def test_a_database_that_hangs(behind_relay):
    server, relay = behind_relay
    with under_load(server.url) as load, client(server.url) as http:
        relay.flowing.clear()
        load.is_turned_away()
        for reply in (http.get("/readyz"), load.seats[0].through(http).get("/entries")):
            assert (reply.status_code, reply.headers["retry-after"]) == (503, "1")
        assert http.get("/healthz").status_code == 200
        relay.flowing.set()
    assert readiness(server.url) == 200


def test_a_database_that_takes_no_writes_or_no_connections(behind_relay, postgres_url):
    server, relay = behind_relay
    name = urlsplit(relay.url).path[1:]

    def alter(change):
        query(postgres_url, f"ALTER DATABASE {name} {change}")
        query(postgres_url, "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = $1", name)

    with under_load(server.url) as load, client(server.url) as http:
        alter("SET default_transaction_read_only = on")
        load.is_turned_away()
        eventually(lambda: load.seats[0].through(http).get("/entries").status_code == 200)
        alter("ALLOW_CONNECTIONS false")
        eventually(lambda: readiness(server.url) == 503)
        load.is_turned_away()
        alter("RESET default_transaction_read_only")
        alter("ALLOW_CONNECTIONS true")


def test_a_full_disk(tmp_path):
    with (
        small_volume(tmp_path / "volume", 100) as volume,
        service("--data-dir", data_dir := volume / "data") as server,
        under_load(server.url) as load,
    ):
        url = url_of(data_dir)
        with (volume / "ballast").open("wb", buffering=0) as ballast:

            def fill():
                with pytest.raises(OSError) as full:
                    for _ in range(2000):
                        ballast.write(bytes(1 << 16))
                assert full.value.errno == errno.ENOSPC

            # First the table cannot grow, which PostgreSQL survives. Then its write-ahead log cannot, and it stops.
            fill()
            load.is_turned_away()

            def stopped():
                fill()
                with suppress(asyncpg.PostgresError, *UNAVAILABLE):
                    query(url, "SELECT pg_switch_wal(), pg_logical_emit_message(true, 'filler', '')")
                return readiness(server.url) == 503

            load.until(stopped)
            load.is_turned_away()
        (volume / "ballast").unlink()


def test_promotion_of_a_synchronous_standby(tmp_path):
    with primary_and_synchronous_standby(tmp_path) as (primary, standby), relayed(primary.url) as relay:
        # The standby comes first, and must be passed over.
        both = urlsplit(standby.url)._replace(netloc=f"{urlsplit(standby.url).netloc},127.0.0.1:{relay.port}").geturl()
        with service("--database-url", both, answer_seconds=2) as server, under_load(server.url) as load:
            # What the primary alone holds must not be acknowledged, even to a retry: it is about to be lost.
            standby.kill()
            load.is_turned_away()
            load.is_turned_away()
            # A machine that dies closes no connection, and refuses none.
            relay.flowing.clear()
            primary.kill()
            standby.start()
            load.until(lambda: readiness(server.url) == 503)
            query(standby.url, "SELECT pg_promote()")


def test_sigterm_while_the_database_hangs(postgres_url):
    with (
        relayed(new_database(postgres_url)) as relay,
        service("--database-url", relay.url) as server,
        client(server.url) as http,
        ThreadPoolExecutor() as threads,
    ):
        mj = Seat.opening(http)
        with streaming(mj, after=1) as events:
            relay.stall_at.append(b"last words")
            stuck = threads.submit(mj.post, "/notes", {"text": "last words"})
            eventually(lambda: not relay.flowing.is_set())
            server.process.terminate()
            assert list(events) == []
        assert stuck.result().status_code == 503
        assert server.process.wait(10) == 0
