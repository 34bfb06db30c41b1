"""Witnessed rolls under way."""

from alembic import op

revision = "0003"
down_revision = "0002"

# No row outlives a few requests, so none is worth a write to disk.
STATEMENTS = (
    """
    CREATE UNLOGGED TABLE pledges (
        session_id uuid NOT NULL,
        pledge text NOT NULL,
        seat text NOT NULL,
        expires_at timestamptz NOT NULL,
        announcement bytea,
        share text,
        PRIMARY KEY (session_id, pledge)
    )
    """,
    """
    CREATE UNLOGGED TABLE mj_turns (
        session_id uuid PRIMARY KEY,
        last_seq integer NOT NULL,
        expires_at timestamptz NOT NULL
    )
    """,
)


def upgrade() -> None:
    for statement in STATEMENTS:
        op.execute(statement)
