from concurrent.futures import ThreadPoolExecutor

from tests.client import Seat

ROLL = {"notation": "3d6"}


def at_once(seats, act):
    with ThreadPoolExecutor(20) as threads:
        return list(threads.map(act, [seats[index % len(seats)] for index in range(20)]))


def test_twenty_requests_with_one_key_make_one_entry(mj, other_http):
    views = at_once([mj, mj.through(other_http)], lambda seat: seat.play("/rolls", ROLL, key="once"))
    assert all(view == views[0] for view in views)
    assert mj.read()["last_seq"] == 2


def test_twenty_requests_through_two_processes_make_a_gapless_chain(mj, other_http):
    views = at_once([mj, mj.through(other_http)], lambda seat: seat.play("/rolls", ROLL))
    assert sorted(view["seq"] for view in views) == list(range(2, 22))
    assert {view["hash"] for view in views} == {view["hash"] for view in mj.entries(after=1)}
    assert mj.verify().verdicts == {"verified": 21}


def test_of_twenty_that_expect_the_same_end_one_wins(mj, other_http):
    replies = at_once([mj, mj.through(other_http)], lambda seat: seat.post("/rolls", ROLL | {"expected_seq": 1}))
    assert sorted(reply.status_code for reply in replies) == [201] + [409] * 19


def test_of_twenty_voids_of_one_entry_one_wins(mj, other_http):
    mj.play("/rolls", ROLL)
    replies = at_once([mj, mj.through(other_http)], lambda seat: seat.post("/voids", {"seq": 2, "reason": "no"}))
    assert sorted(reply.status_code for reply in replies) == [201] + [409] * 19


def test_a_refused_command_does_not_fail_the_others_of_its_batch(http):
    seats = [Seat.opening(http) for _ in range(4)]
    bad = seats[0]
    replies = at_once(seats, lambda seat: seat.post("/rolls", {"notation": "d0"} if seat is bad else ROLL))
    assert sorted(reply.status_code for reply in replies) == [201] * 15 + [400] * 5


def test_a_stale_process_does_not_refuse_what_is_now_allowed(mj, other_http):
    elsewhere = mj.through(other_http)
    elsewhere.read()
    mj.invite("ann")
    assert elsewhere.play("/notes", {"text": "psst", "visibility": "private", "readers": ["ann"]})["seq"] == 3


def test_a_key_belongs_to_its_seat_and_its_request(mj):
    ann = mj.invite("ann")
    first = mj.play("/rolls", ROLL | {"expected_seq": 2}, key="k")
    assert ann.play("/rolls", ROLL, key="k")["seq"] == first["seq"] + 1
    assert mj.play("/rolls", {"expected_seq": 2, "label": None} | ROLL, key="k") == first
    assert mj.refused(422, "/rolls", {"notation": "d4"}, key="k")["code"] == "idempotency_key_reused"
    mj.refused(422, "/notes", {"text": "3d6"}, key="k")


def test_a_refusal_does_not_use_up_its_key(mj):
    mj.refused(400, "/rolls", {"notation": "d0"}, key="k")
    assert mj.play("/rolls", ROLL, key="k")["seq"] == 2
