"""A command is the same whether the shortcut finds it or Litestar does, as it does with a final slash."""

from tests.client import accepted

ROLL = {"notation": "3d6"}


def test_a_retry_by_the_other_way_is_the_same_command(mj):
    first = mj.play("/rolls", ROLL, key="once")
    again = mj.post("/rolls/", ROLL, key="once")
    assert (accepted(again, 201), again.headers["idempotent-replayed"]) == (first, "true")


def test_a_refusal_is_the_same_either_way(mj):
    short, long = (mj.post(path, {"notation": "3d"}, lang="fr") for path in ("/rolls", "/rolls/"))
    assert accepted(short, 400) == accepted(long, 400)
    assert dict(short.headers, date="") == dict(long.headers, date="")


def test_only_a_post_to_a_session_takes_the_shortcut(mj):
    assert mj.request("PUT", "/rolls", json=ROLL).status_code == 405
    assert mj.http.post("/rolls", json=ROLL).status_code == 404


def test_a_malformed_host_is_the_callers_fault(mj):
    problem = accepted(mj.request("GET", "", headers={"Host": "a b"}), 400)
    assert (problem["code"], "host" in problem["detail"]) == ("invalid_request", True)
