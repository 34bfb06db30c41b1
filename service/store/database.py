"""The pool of connections."""

from typing import TYPE_CHECKING, Any

import asyncpg

if TYPE_CHECKING:
    Pool = asyncpg.Pool[asyncpg.Record]
else:
    Pool = asyncpg.Pool

UNAVAILABLE = (
    OSError,
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,
    asyncpg.InsufficientResourcesError,
    asyncpg.ReadOnlySQLTransactionError,
)
"""The errors that say that the database is away, rather than that a statement is wrong."""


async def connect(url: str) -> Pool:
    return await asyncpg.create_pool(url, min_size=1, max_size=8, timeout=5, command_timeout=30, reset=_leave_as_is)


async def _leave_as_is(connection: Any) -> None:
    """Nothing sets anything on a pooled connection, so the round trip that would reset it is saved."""
