"""Reading a seat's stream in tests."""

import json
import time
from contextlib import contextmanager
from itertools import islice


class Events:
    def __init__(self, reply):
        self.reply = reply
        self.lines = reply.iter_lines()

    def __iter__(self):
        deadline = time.monotonic() + 30
        for line in self.lines:
            assert time.monotonic() < deadline, "only heartbeats came"
            if line.startswith("id: "):
                view = json.loads(next(self.lines).removeprefix("data: "))
                assert (line, next(self.lines)) == (f"id: {view['seq']}", "")
                yield view
            else:
                assert line == "" or line.startswith(":"), line

    def take(self, count):
        return list(islice(self, count))

    def seqs(self, count):
        return [view["seq"] for view in self.take(count)]


@contextmanager
def streaming(seat, headers=None, **params):
    """Ten seconds of silence fail the test: that is less than a heartbeat."""
    headers = {"Authorization": f"Bearer {seat.token}", **(headers or {})}
    path = f"/v1/sessions/{seat.session}/stream"
    with seat.http.stream("GET", path, headers=headers, params=params, timeout=10) as reply:
        assert reply.status_code == 200, reply.read()
        yield Events(reply)
