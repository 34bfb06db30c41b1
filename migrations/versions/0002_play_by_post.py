"""Alarms for deadlines, webhooks, and a check on deletions that Citus can run."""

from alembic import op

revision = "0002"
down_revision = "0001"

STATEMENTS = (
    # On an entry that changes the running deadlines: when the first of them passes.
    "ALTER TABLE entries ADD COLUMN next_deadline timestamptz",
    # Only release 1 leaves this column out, and `set_alarm` then refuses the row. A process that was left running
    # would write under its own rules after an entry of the next ones, and that log would never verify again.
    """
    ALTER TABLE entries ALTER COLUMN next_deadline SET DEFAULT
    CASE WHEN current_setting('arbitre.restoring', true) IS DISTINCT FROM 'on' THEN timestamptz '-infinity' END
    """,
    """
    CREATE TABLE alarms (
        session_id uuid PRIMARY KEY,
        seq integer NOT NULL,  -- the entry that set it
        rings_at timestamptz NOT NULL
    )
    """,
    "CREATE INDEX alarms_by_time ON alarms (rings_at)",
    """
    CREATE FUNCTION set_alarm() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN
        IF NEW.next_deadline = '-infinity' THEN
            -- It takes this code for an outage, and answers 503.
            RAISE EXCEPTION 'a later release has migrated this database: stop release 1'
            USING ERRCODE = 'read_only_sql_transaction';
        END IF;
        INSERT INTO alarms VALUES (NEW.session_id, NEW.seq, NEW.next_deadline)
        ON CONFLICT (session_id) DO UPDATE SET seq = excluded.seq, rings_at = excluded.rings_at
        WHERE alarms.seq < excluded.seq;
        RETURN NULL;
    END $$
    """,
    # Restoring a backup fires it too, so that alarms need no saving.
    """
    CREATE TRIGGER set_alarm AFTER INSERT ON entries
    FOR EACH ROW WHEN (NEW.next_deadline IS NOT NULL) EXECUTE FUNCTION set_alarm()
    """,
    """
    CREATE TABLE webhooks (
        session_id uuid NOT NULL,
        id text NOT NULL,
        seat text NOT NULL,
        token_hash bytea NOT NULL,  -- it ends with the token that made it
        url text NOT NULL,
        secret bytea NOT NULL,
        events text[] NOT NULL,
        lang text NOT NULL,

        -- The log is the queue. These say how far the receiver has come.
        delivered_seq integer NOT NULL,  -- the last entry sent, or passed over
        looked_seq integer NOT NULL,  -- the end of the log when nothing was left to send
        told text[] NOT NULL DEFAULT '{}',  -- what still awaits the seat, and was announced
        announcements integer NOT NULL DEFAULT 0,
        remind_at timestamptz,

        not_before timestamptz NOT NULL DEFAULT now(),  -- the end of a lease, or of a backoff
        lease uuid,
        failures integer NOT NULL DEFAULT 0,
        failing_since timestamptz,
        last_failure text,
        last_status integer,
        stopped boolean NOT NULL DEFAULT false,

        PRIMARY KEY (session_id, id)
    )
    """,
    # One session at a time, since on a shard a trigger may only ask about that shard.
    """
    CREATE OR REPLACE FUNCTION refuse_cutting() RETURNS trigger LANGUAGE plpgsql AS $$
    DECLARE
        id uuid;
    BEGIN
        FOR id IN SELECT DISTINCT session_id FROM deleted LOOP
            IF NOT EXISTS (SELECT FROM erased_sessions WHERE session_id = id)
                OR EXISTS (SELECT FROM entries WHERE session_id = id)
            THEN
                RAISE EXCEPTION 'the log is append-only: DELETE is refused'
                USING ERRCODE = 'restrict_violation', HINT = 'arbitre erase removes a whole session.';
            END IF;
        END LOOP;
        RETURN NULL;
    END $$
    """,
)


def upgrade() -> None:
    for statement in STATEMENTS:
        op.execute(statement)
