"""The batched append. Commands queue while an INSERT is under way, then are decided and stored together."""

import asyncio
import logging
from dataclasses import dataclass, field
from typing import Any

import asyncpg

from arbitre.domain.history import History
from arbitre.domain.refusal import Refusal
from arbitre.service.log.head import Head, Written, write
from arbitre.service.store import snapshots
from arbitre.service.store.database import UNAVAILABLE, Pool
from arbitre.service.store.feeds import Feeds
from arbitre.service.store.news import CHANNEL, News
from arbitre.service.store.sessions import Slot
from arbitre.service.store.submission import Submission

MOST_IN_BATCH = 256
_log = logging.getLogger(__name__)

# A session's rows go in together or not at all. They stay out when its log does not end where they were decided, or
# when one repeats a key. A race that this cannot see yet breaks the primary key, and the whole batch is tried again.
_APPEND = f"""
WITH batch AS (
    SELECT * FROM unnest(
        $1::uuid[], $2::integer[], $3::bytea[], $4::bytea[], $5::bytea[], $6::bytea[], $7::bytea[],
        $8::text[], $9::bytea[], $10::bytea[], $11::bytea[],
        $12::text[], $13::text[], $14::text[], $15::text[], $16::boolean[], $17::text[], $18::integer[], $19::text[],
        $20::text[]
    ) AS batch (
        session_id, seq, header, body, next_seed, idempotency_key, request_hash,
        granted_seat, token_hash, token_salt, first_seed,
        hash, seat, readers, fight, fight_is_public, reference, first_voided, opens,
        follows
    )
), stale AS (
    SELECT session_id FROM batch
    WHERE follows IS NOT NULL AND follows <> coalesce(
        (SELECT hash FROM entries WHERE session_id = batch.session_id ORDER BY seq DESC LIMIT 1), repeat('0', 64)
    ) OR idempotency_key IS NOT NULL AND (
        SELECT true FROM entries
        WHERE session_id = batch.session_id AND seat = batch.seat AND idempotency_key = batch.idempotency_key
    )
), stored AS (
    INSERT INTO entries (
        session_id, seq, header, body, next_seed, idempotency_key, request_hash,
        granted_seat, token_hash, token_salt, first_seed,
        hash, seat, readers, fight, fight_is_public, reference, first_voided, opens
    )
    SELECT
        session_id, seq, header, body, next_seed, idempotency_key, request_hash,
        granted_seat, token_hash, token_salt, first_seed,
        hash, seat, string_to_array(readers, ' '), fight, fight_is_public, reference, first_voided,
        string_to_array(opens, ' ')::integer[]
    FROM batch WHERE session_id NOT IN (SELECT session_id FROM stale)
    ORDER BY session_id, seq  -- one order for every process, so that batches cannot deadlock
)
SELECT ARRAY(SELECT session_id::text FROM stale), count(pg_notify('{CHANNEL}', news)) FROM unnest($21::text[]) news
"""


@dataclass(slots=True, eq=False)
class Attempt:
    """One try at a submission. With neither `stored` nor `refusal`, it has to be decided again."""

    slot: Slot
    submission: Submission
    history: History | None
    done: asyncio.Future[None] = field(default_factory=asyncio.Future)
    decided_on: Head | None = None
    written: Written | None = None
    refusal: Refusal | None = None
    stored: bool = False
    unsure: bool = False
    """The connection was lost, so the entry may or may not be there."""


class Writer:
    def __init__(self, pool: Pool, news: News, feeds: Feeds) -> None:
        self._pool = pool
        self._news = news
        self._feeds = feeds
        self._queue: list[Attempt] = []
        self._flushing: asyncio.Task[None] | None = None
        self._saving: set[asyncio.Task[None]] = set()

    async def append(self, slot: Slot, submission: Submission, history: History | None) -> Attempt:
        attempt = Attempt(slot, submission, history)
        self._queue.append(attempt)
        if self._flushing is None:
            self._flushing = asyncio.create_task(self._flush_queue())
        await attempt.done
        return attempt

    async def drain(self) -> None:
        if self._flushing:
            await self._flushing
        await asyncio.gather(*self._saving)

    async def _flush_queue(self) -> None:
        while self._queue:
            batch, self._queue = self._queue[:MOST_IN_BATCH], self._queue[MOST_IN_BATCH:]
            try:
                await self._flush(batch)
            except Exception as error:
                for attempt in batch:
                    _fail(attempt, error)
            # Even a refusal waits until here, since it may rest on an entry of the same batch.
            for attempt in batch:
                if not attempt.done.done():
                    attempt.done.set_result(None)
        self._flushing = None

    async def _flush(self, batch: list[Attempt]) -> None:
        rows = _decide(batch)
        news = self._news.payloads({row[0] for row in rows})
        try:
            stale = set(await self._pool.fetchval(_APPEND, *zip(*rows, strict=True), news)) if rows else set()
        except (asyncpg.UniqueViolationError, asyncpg.TransactionRollbackError, *UNAVAILABLE) as error:
            for attempt in batch:
                attempt.refusal, attempt.unsure = None, isinstance(error, UNAVAILABLE)
            return
        for attempt in batch:
            if attempt.submission.session in stale:
                attempt.refusal = None
            elif attempt.written:
                attempt.stored = True
                attempt.slot.advance(attempt.written.head)
                self._feeds.committed(attempt.written)
                if snapshots.due(attempt.written.head):
                    task = asyncio.create_task(self._save(attempt.written.head))
                    self._saving.add(task)
                    task.add_done_callback(self._saving.discard)

    async def _save(self, head: Head) -> None:
        try:
            await snapshots.save(self._pool, head)
        except Exception as error:
            _log.warning("A snapshot was not saved: %s", type(error).__name__)


def _decide(batch: list[Attempt]) -> list[tuple[Any, ...]]:
    """Each command is decided on the entries before it in the batch."""
    rows = []
    tips: dict[str, Head] = {}
    keys: set[tuple[str, str, bytes]] = set()
    for attempt in batch:
        submission, history = attempt.submission, attempt.history
        session, order = submission.session, submission.order
        head = attempt.decided_on = tips.get(session) or attempt.slot.head
        key = (session, order.seat, submission.key) if submission.key else None
        if attempt.done.done() or key in keys or (history and history.last_seq != head.seq):
            continue
        try:
            submission.require_token(head)
            submission.require_expected_seq(head)
            attempt.written = write(head, order, submission.remarks, submission.grant, history)
        except Refusal as refusal:
            attempt.refusal = refusal
        except Exception as error:
            _fail(attempt, error)
        else:
            rows.append(_row(submission, attempt.written, follows=None if session in tips else head.hash))
            tips[session] = attempt.written.head
            if key:
                keys.add(key)
    return rows


def _fail(attempt: Attempt, error: Exception) -> None:
    if not attempt.done.done():
        attempt.done.set_exception(error)


def _row(submission: Submission, written: Written, follows: str | None) -> tuple[Any, ...]:
    entry, grant = written.entry, submission.grant
    header, body = entry.header, entry.body
    public = header.visibility == "public"
    return (
        header.session,
        header.seq,
        entry.header_bytes,
        entry.body_bytes,
        written.next_seed,
        submission.key,
        submission.request_hash,
        *((grant.seat, grant.token_hash, grant.salt, grant.first_seed) if grant else (None,) * 4),
        entry.hash,
        header.seat,
        None if public else " ".join(header.readers),
        header.notice.fight or body.fight,
        public or header.notice.fight is not None,
        body.reference,
        min(body.voids) if body.voids else None,
        " ".join(map(str, body.opens)) if body.opens else None,
        follows,
    )
