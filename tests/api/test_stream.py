import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from hashlib import sha256

import pytest

from tests.client import accepted
from tests.streaming import Events, streaming

ROLL = "/rolls", {"notation": "2d6"}


def without_receipts(views):
    return [{name: value for name, value in view.items() if name != "receipt"} for view in views]


def test_it_starts_with_the_log_and_goes_on_with_what_is_played(mj):
    mj.play(*ROLL)
    with streaming(mj) as events:
        assert events.reply.headers["content-type"].startswith("text/event-stream")
        past = events.take(2)
        assert without_receipts(past) == mj.entries()
        assert past[-1]["receipt"] == mj.read()["receipt"]
        played = mj.play(*ROLL)
        assert events.take(1) == [played]


@pytest.mark.parametrize(
    ("headers", "params", "first"),
    [
        ({}, {"after": 1}, 2),
        ({"Last-Event-ID": "2"}, {}, 3),
        ({"Last-Event-ID": "2"}, {"after": 1}, 3),
        ({"Last-Event-ID": "0"}, {"after": 2}, 1),
        ({"Last-Event-ID": ""}, {"after": 2}, 3),
    ],
)
def test_it_resumes_where_it_is_told(mj, headers, params, first):
    mj.play(*ROLL), mj.play(*ROLL)
    with streaming(mj, headers, **params) as events:
        assert events.seqs(1) == [first]


@pytest.mark.parametrize(
    ("point", "status"), [("x", 400), ("-1", 400), ("1.0", 400), ("1, 1", 400), ("9" * 5000, 400), ("2", 404)]
)
def test_a_bad_resume_point_is_a_problem(mj, point, status):
    assert accepted(mj.get("/stream", after=point), status)["field"] == "after"
    assert accepted(mj.get("/entries", after=point, wait=5), status)["field"] == "after"
    assert accepted(mj.request("GET", "/stream", headers={"Last-Event-ID": point}), status)["field"] == "Last-Event-ID"


def test_each_entry_comes_once_and_in_order_whichever_process_wrote_it(mj, other_http):
    writers = [mj, mj.through(other_http)] * 3
    with streaming(mj) as here, streaming(writers[1]) as there, ThreadPoolExecutor(6) as threads:
        playing = [threads.submit(writer.play, *ROLL) for writer in writers * 40]
        playing[150].result()
        with streaming(mj) as late:
            seen = [without_receipts(events.take(241)) for events in (here, there, late)]
    assert seen == [mj.entries()] * 3


@pytest.mark.parametrize("server", ["http", "other_http"])
def test_each_reader_gets_its_own_view(mj, server, request):
    http = request.getfixturevalue(server)
    ana, bob = (mj.invite(name).through(http) for name in ("ana", "bob"))
    with (
        streaming(ana, after=3) as anas,
        streaming(bob, after=3) as bobs,
        streaming(ana, {"Accept-Language": "fr"}, after=3) as french,
        streaming(ana, after=3, proof=True) as proven,
    ):
        mj.play("/rolls", {"notation": "d6", "visibility": "private", "readers": ["ana"]})
        (seen,), (sealed,), (proof,) = anas.take(1), bobs.take(1), proven.take(1)
        assert (seen["sealed"], sealed["sealed"]) == (False, True)
        assert [seen, sealed] == [ana.read("/entries/4"), bob.read("/entries/4")]
        assert french.take(1) == [ana.read("/entries/4", lang="fr")]
        assert sha256(proof["body"].encode()).hexdigest() == proof["digest"]
        mj.play("/openings", {"seq": 4})
        assert bobs.take(1)[0]["opened"][0]["dice_roll"] == seen["dice_roll"]


def test_users_text_cannot_break_a_line(mj):
    label = "a\n\nid: 9\r\x85b\u2028c\u2029d"
    mj.play("/rolls", {"notation": "d6", "nonce": label})
    with streaming(mj, after=1) as events:
        assert events.take(1)[0]["nonce"] == label


@pytest.mark.parametrize("server", ["http", "other_http"])
@pytest.mark.parametrize("action", ["revocations", "tokens"])
def test_it_ends_with_its_token(mj, server, action, request):
    ana = mj.invite("ana").through(request.getfixturevalue(server))
    with streaming(ana, after=2) as events, ThreadPoolExecutor() as threads:
        poll = threads.submit(ana.get, "/entries", after=2, wait=30)
        time.sleep(0.1)
        mj.play(f"/seats/ana/{action}")
        mj.play(*ROLL)
        assert list(events) == []
        assert poll.result(10).status_code == 401
    assert ana.get("/stream").status_code == 401


def test_a_seat_has_only_so_many_streams(mj, http):
    limit, ana = http.get("/v1/server").json()["limits"]["seat_streams"], mj.invite("ana")
    url, token = f"/v1/sessions/{mj.session}/stream", {"Authorization": f"Bearer {mj.token}"}
    with ExitStack() as stack:
        streams = [stack.enter_context(streaming(mj)) for _ in range(limit)]
        for refused in (mj.get("/stream"), mj.get("/entries", after=2, wait=5)):
            assert accepted(refused, 429)["code"] == "too_many_streams"
            assert int(refused.headers["retry-after"]) > 0
        assert stack.enter_context(streaming(ana)).seqs(1) == [1]
        streams[0].reply.close()
        # The server hears of a closed connection in its own time.
        deadline = time.monotonic() + 10
        while (again := stack.enter_context(mj.http.stream("GET", url, headers=token))).status_code == 429:
            assert time.monotonic() < deadline, "the closed stream still counts"
            time.sleep(0.05)
        assert Events(again).seqs(1) == [1]


def test_a_long_poll_answers_at_once_when_there_are_entries(mj):
    assert mj.read("/entries", wait=30) == mj.read("/entries")


@pytest.mark.parametrize("server", ["http", "other_http"])
def test_a_long_poll_waits_for_an_entry_that_matches(mj, server, request):
    reader = mj.through(request.getfixturevalue(server))
    with ThreadPoolExecutor() as threads:
        anything = threads.submit(reader.read, "/entries", after=1, wait=30)
        mine = threads.submit(reader.read, "/entries", after=1, wait=30, reference="mine")
        time.sleep(0.2)
        assert not anything.done()
        mj.play(*ROLL)
        assert anything.result(10) == mj.read("/entries", after=1)
        assert not mine.done()
        mj.play("/rolls", {"notation": "d6", "reference": "mine"})
        assert mine.result(10) == mj.read("/entries", after=2)


def test_a_long_poll_gives_an_empty_page_when_its_time_is_up(mj):
    reply = mj.get("/entries", after=1, wait=1)
    assert reply.json() == {"entries": [], "more": False, "last_seq": 1}
    assert reply.elapsed.total_seconds() > 0.9
    assert accepted(mj.get("/entries", wait=31), 400)["field"] == "wait"
