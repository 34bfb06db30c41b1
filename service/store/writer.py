"""The batched append. Commands queue while an INSERT is under way, then are decided and stored together.

Processes race for the end of a log, which costs nothing until two of them want it at once. One that keeps losing asks
for a turn: it locks the session, reads its end, and only then decides.
"""

import asyncio
import logging
import time
from collections.abc import Coroutine
from dataclasses import dataclass, field
from typing import Any

import asyncpg

from arbitre.domain.history import History
from arbitre.domain.refusal import Refusal
from arbitre.service import metrics
from arbitre.service.log.head import Head, Written, write
from arbitre.service.store import snapshots
from arbitre.service.store.database import UNAVAILABLE, Database, Pool
from arbitre.service.store.feeds import Feeds
from arbitre.service.store.loading import catch_up, history_for, load
from arbitre.service.store.news import CHANNEL, News
from arbitre.service.store.sessions import Slot
from arbitre.service.store.submission import Submission

MOST_IN_BATCH = 256
_log = logging.getLogger(__name__)

# A session's rows go in together or not at all. They stay out when its log does not end where they were decided, when
# another process has or awaits a turn at it, or when one repeats a key. A race that this cannot see yet breaks the
# primary key, and the whole batch is tried again.
_APPEND = f"""
WITH batch AS (
    SELECT
        unnest((SELECT $1::uuid[])) session_id,  -- seeing how few they are, PostgreSQL would plan each batch anew
        unnest($2::integer[]) seq, unnest($3::bytea[]) header, unnest($4::bytea[]) body, unnest($5::bytea[]) next_seed,
        unnest($6::bytea[]) idempotency_key, unnest($7::bytea[]) request_hash, unnest($8::text[]) granted_seat,
        unnest($9::bytea[]) token_hash, unnest($10::bytea[]) token_salt, unnest($11::bytea[]) first_seed,
        unnest($12::text[]) hash, unnest($13::text[]) seat, unnest($14::text[]) readers, unnest($15::text[]) fight,
        unnest($16::boolean[]) fight_is_public, unnest($17::text[]) reference, unnest($18::integer[]) first_voided,
        unnest($19::text[]) opens, unnest($20::text[]) follows
), stale AS (
    SELECT session_id FROM batch
    WHERE follows IS NOT NULL AND (
        NOT pg_try_advisory_xact_lock_shared(uuid_hash_extended(session_id, 0)) OR follows <> coalesce(
            (SELECT hash FROM entries WHERE session_id = batch.session_id ORDER BY seq DESC LIMIT 1), repeat('0', 64)
        )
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
# The shared lock too, or the INSERT's own try at it would fail whenever someone awaits the next turn.
_TAKE_TURN = """
SELECT pg_advisory_xact_lock(id), pg_advisory_xact_lock_shared(id) FROM uuid_hash_extended($1::uuid, 0) id
"""


@dataclass(slots=True, eq=False)
class Attempt:
    """One try at a submission. With neither `stored` nor `refusal`, it has to be decided again."""

    slot: Slot
    submission: Submission
    correction: bool = False
    history: History | None = None
    """What a correction needs. In a turn, the writer reads it."""
    in_doubt: int | None = None
    """Where an earlier try may yet appear. This one is not decided on a log that has come so far."""
    done: asyncio.Future[None] = field(default_factory=asyncio.Future)
    decided_on: Head | None = None
    written: Written | None = None
    refusal: Refusal | None = None
    stored: bool = False
    outage: Exception | None = None
    """The database failed, so the entry may or may not be there."""


class Writer:
    def __init__(self, pool: Database, news: News, feeds: Feeds) -> None:
        self._pool = pool
        self._news = news
        self._feeds = feeds
        self._queues: dict[Slot | None, list[Attempt]] = {}
        """One for each session that awaits a turn, and under None the one that all others share."""
        self._tasks: set[asyncio.Task[None]] = set()

    async def append(self, attempt: Attempt, *, in_turn: bool) -> None:
        turn = attempt.slot if in_turn else None
        if turn not in self._queues:
            self._queues[turn] = []
            self._start(self._flush_queue(turn))
        self._queues[turn].append(attempt)
        await attempt.done

    async def drain(self) -> None:
        while self._tasks:
            await asyncio.wait(self._tasks)

    def _start(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _flush_queue(self, turn: Slot | None) -> None:
        while queue := self._queues[turn]:
            batch, self._queues[turn] = queue[:MOST_IN_BATCH], queue[MOST_IN_BATCH:]
            try:
                await self._flush(batch, turn)
            except Exception as error:
                for attempt in batch:
                    _fail(attempt, error)
            # Even a refusal waits until here, since it may rest on an entry of the same batch.
            for attempt in batch:
                if not attempt.done.done():
                    attempt.done.set_result(None)
        del self._queues[turn]

    async def _flush(self, batch: list[Attempt], turn: Slot | None) -> None:
        try:
            stale = await (self._insert_in_turn(turn, batch) if turn else self._insert(self._pool, batch))
        except (asyncpg.UniqueViolationError, asyncpg.TransactionRollbackError, *UNAVAILABLE) as error:
            for attempt in batch:
                attempt.refusal, attempt.outage = None, error if isinstance(error, UNAVAILABLE) else None
        except Exception as error:
            await self._flush_halves(batch, turn, error)
        else:
            self._settle(batch, stale)

    async def _flush_halves(self, batch: list[Attempt], turn: Slot | None, error: Exception) -> None:
        """The statement was rejected. Only the command that is rejected alone fails."""
        if len(batch) == 1:
            _fail(batch[0], error)
            return
        for attempt in batch:
            attempt.written = attempt.refusal = None
        middle = len(batch) // 2
        await self._flush(batch[:middle], turn)
        await self._flush(batch[middle:], turn)

    async def _insert(self, pool: Pool, batch: list[Attempt]) -> set[str]:
        """The sessions whose rows stayed out."""
        if not (rows := _decide(batch)):
            return set()
        news = self._news.payloads({row[0] for row in rows})
        started = time.perf_counter()
        stale = await pool.fetchval(_APPEND, *zip(*rows, strict=True), news)
        metrics.append_seconds.observe(time.perf_counter() - started)
        return set(stale)

    async def _insert_in_turn(self, slot: Slot, batch: list[Attempt]) -> set[str]:
        known = slot.head
        async with self._pool.transaction() as transaction:
            await transaction.execute(_TAKE_TURN, known.session)
            slot.advance(await catch_up(transaction, slot.head) or (await load(transaction, known.session))[0])
            slot.contended = slot.head.seq > known.seq
            # A correction goes first, since its history ends where the log does.
            batch.sort(key=lambda attempt: not attempt.correction)
            if batch[0].correction:
                _, batch[0].history = await history_for(transaction, slot.head, batch[0].submission.order)
            return await self._insert(transaction, batch)

    def _settle(self, batch: list[Attempt], stale: set[str]) -> None:
        for attempt in batch:
            if attempt.submission.session in stale:
                attempt.refusal = None
            elif attempt.written:
                attempt.stored = True
                attempt.slot.advance(attempt.written.head)
                self._feeds.committed(attempt.written)
                if snapshots.due(attempt.written.head):
                    self._start(self._save(attempt.slot, attempt.written.head))
        metrics.entries.inc(sum(attempt.stored for attempt in batch))

    async def _save(self, slot: Slot, head: Head) -> None:
        try:
            async with slot.saving:
                slot.base = await snapshots.save(self._pool, head, slot.base)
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
        if attempt.done.done() or key in keys or (attempt.in_doubt and attempt.in_doubt <= attempt.slot.head.seq):
            continue
        if attempt.correction and not (history and history.last_seq == head.seq):
            continue
        try:
            submission.require_token(head)
            submission.require_expected_seq(head)
            written = write(head, order, submission.remarks, submission.grant, history)
            rows.append(_row(submission, written, follows=None if session in tips else head.hash))
        except Refusal as refusal:
            attempt.refusal = refusal
        except Exception as error:
            _fail(attempt, error)
        else:
            attempt.written, tips[session] = written, written.head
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
