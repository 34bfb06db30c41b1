"""Bring a database up to this release."""

import asyncio

import asyncpg
from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, NullPool, text
from sqlalchemy.ext.asyncio import create_async_engine

from arbitre.service.log.head import new_seed
from arbitre.service.log.receipts import Signer

_LOCK = int.from_bytes(b"arbitre")


class NewerDatabase(Exception):
    """A later release has migrated this database."""


def migrate(url: str) -> None:
    asyncio.run(_migrate(url))


async def _migrate(url: str) -> None:
    engine = create_async_engine(
        "postgresql+asyncpg://", async_creator=lambda: asyncpg.connect(url), poolclass=NullPool
    )
    async with engine.begin() as connection:
        await connection.run_sync(_upgrade)
    await engine.dispose()


def _upgrade(connection: Connection) -> None:
    # Instances that start together take turns.
    connection.execute(text("SELECT pg_advisory_xact_lock(:lock)"), {"lock": _LOCK})
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "arbitre.migrations:")
    current = MigrationContext.configure(connection).get_current_revision()
    if current not in {None, *(script.revision for script in ScriptDirectory.from_config(config).walk_revisions())}:
        raise NewerDatabase(f"The database is at revision {current}, made by a later release. Update Arbitre.")
    command.upgrade(config, "head")
    seed = new_seed()
    connection.execute(
        text(
            "INSERT INTO signing_keys (public_key, signing_seed) "
            "SELECT :key, :seed WHERE NOT EXISTS (SELECT FROM signing_keys)"
        ),
        {"key": Signer(seed).public_key, "seed": seed},
    )
