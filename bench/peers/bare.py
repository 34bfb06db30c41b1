"""The least that a Litestar endpoint can do: echo a body, or make one durable INSERT of it."""

import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import asyncpg
from litestar import Litestar, post

from bench.base.servers import serve_peer


async def _leave_as_is(connection: object) -> None:
    """Saves the round trip that would reset a pooled connection."""


def application(database_url: str) -> Litestar:
    @asynccontextmanager
    async def with_pool(app: Litestar) -> AsyncIterator[None]:
        app.state.pool = await asyncpg.create_pool(database_url, min_size=1, max_size=8, reset=_leave_as_is)
        await app.state.pool.execute("CREATE TABLE IF NOT EXISTS bare (id bigserial PRIMARY KEY, body bytea NOT NULL)")
        yield
        await app.state.pool.close()

    @post("/echo")
    async def echo(data: dict[str, Any]) -> dict[str, Any]:
        return data

    @post("/insert")
    async def insert(body: bytes) -> dict[str, int]:
        return {"id": await app.state.pool.fetchval("INSERT INTO bare (body) VALUES ($1) RETURNING id", body)}

    app = Litestar([echo, insert], lifespan=[with_pool], openapi_config=None, logging_config=None)
    return app


if __name__ == "__main__":
    serve_peer(application(sys.argv[1]))
