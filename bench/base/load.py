"""A load generator that leaves the processor to the server: requests are ready-made bytes, and parsing is in C."""

import asyncio
import json
import secrets
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from typing import Any, TypeVar, cast
from urllib.parse import urlsplit

import httptools


def request(method: str, path: str, body: object = None, headers: Mapping[str, str] | None = None) -> bytes:
    content = b"" if body is None else json.dumps(body).encode()
    lines = [f"{method} {path} HTTP/1.1", "Host: localhost", *(f"{k}: {v}" for k, v in (headers or {}).items())]
    if content:
        lines += ["Content-Type: application/json", f"Content-Length: {len(content)}"]
    return "\r\n".join([*lines, "", ""]).encode() + content


def keyed(requests: Sequence[bytes]) -> Iterator[bytes]:
    """These requests over and over, each time with a new random idempotency key."""
    for line, _, rest in cycle(request.partition(b"\r\n") for request in requests):
        yield b"%b\r\nIdempotency-Key: %b\r\n%b" % (line, secrets.token_hex(16).encode(), rest)


@dataclass(frozen=True)
class Seat:
    session: str
    token: str

    def request(self, method: str, path: str, body: object = None, headers: Mapping[str, str] | None = None) -> bytes:
        """The path is given from the session on: `/d6/checks`."""
        headers = {"Authorization": f"Bearer {self.token}", **(headers or {})}
        return request(method, f"/v1/sessions/{self.session}{path}", body, headers)


class Connection(asyncio.Protocol):
    """One request at a time. Any reply but a success raises, so that a refusal is never timed as work done."""

    def __init__(self) -> None:
        self._parser = httptools.HttpResponseParser(self)
        self._pieces: list[bytes] = []
        self._follower: Callable[[bytes], None] | None = None
        self._reply: asyncio.Future[bytes] = asyncio.Future()
        self._reply.cancel()

    def send(self, request: bytes) -> "asyncio.Future[bytes]":
        self._reply = asyncio.Future()
        self._transport.write(request)
        return self._reply

    async def json(self, request: bytes) -> Any:
        return json.loads(await self.send(request))

    async def follow(self, request: bytes, follower: Callable[[bytes], None]) -> None:
        """Open a stream, whose pieces then go to `follower` as they come."""
        self._follower = follower
        await self.send(request)

    @property
    def closed(self) -> bool:
        return self._transport.is_closing()

    def close(self) -> None:
        self._transport.close()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def connection_lost(self, error: Exception | None) -> None:
        if not self._reply.done():
            self._reply.set_exception(ConnectionError("The server closed the connection."))

    def data_received(self, data: bytes) -> None:
        self._parser.feed_data(data)

    def on_headers_complete(self) -> None:
        if self._parser.get_status_code() >= 300:
            self._follower = None
        elif self._follower:
            self._reply.set_result(b"")

    def on_body(self, piece: bytes) -> None:
        (self._follower or self._pieces.append)(piece)

    def on_message_complete(self) -> None:
        body, self._pieces = b"".join(self._pieces), []
        if self._reply.done():
            return
        if (status := self._parser.get_status_code()) < 300:
            self._reply.set_result(body)
        else:
            self._reply.set_exception(RuntimeError(f"The server answered {status}: {body[:500]!r}"))


C = TypeVar("C", bound=Connection)


async def connect(url: str, kind: Callable[[], C] = Connection) -> C:  # type: ignore[assignment]
    address = urlsplit(url)
    _, connection = await asyncio.get_running_loop().create_connection(kind, address.hostname or "", address.port or 80)
    return connection


async def timed(connection: Connection, request: bytes) -> float:
    start = time.perf_counter()
    await connection.send(request)
    return time.perf_counter() - start


async def open_session(connection: Connection, ruleset: str = "d6") -> Seat:
    opened = await connection.json(request("POST", "/v1/sessions", {"ruleset": ruleset}))
    return Seat(opened["id"], opened["token"])


@dataclass(frozen=True)
class Load:
    latencies: list[float]
    """In seconds."""
    seconds: float

    @property
    def rate(self) -> float:
        return len(self.latencies) / self.seconds


async def saturate(url: str, requests: Iterator[bytes], *, connections: int = 64, seconds: float = 3) -> Load:
    """Each connection sends the next request as soon as it has its reply, until the time or the requests run out."""
    opened = [await connect(url) for _ in range(connections)]
    latencies: list[float] = []
    start = time.perf_counter()

    async def drive(connection: Connection) -> None:
        while (sent := time.perf_counter()) < start + seconds and (request := next(requests, None)):
            await connection.send(request)
            latencies.append(time.perf_counter() - sent)

    try:
        await asyncio.gather(*map(drive, opened))
        return Load(latencies, time.perf_counter() - start)
    finally:
        for connection in opened:
            connection.close()


async def play_until(url: str, seat: Seat, requests: Iterator[bytes], missing: Callable[[int], int]) -> None:
    """Send as many commands as `missing` gives for the length of the seat's log."""
    connection = await connect(url)
    last = (await connection.json(seat.request("GET", "")))["last_seq"]
    await saturate(url, islice(requests, missing(last)), seconds=60)
    connection.close()
