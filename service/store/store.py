"""The log in PostgreSQL, as the rest of the service uses it."""

import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from msgspec.structs import replace

from arbitre.domain.history import History
from arbitre.domain.records import State
from arbitre.domain.referee import reaches_back_to
from arbitre.domain.session.opening import OpenSession
from arbitre.service.log.entry import Entry
from arbitre.service.log.head import Head, Written
from arbitre.service.log.views import EntryView, Viewer
from arbitre.service.store import reading
from arbitre.service.store.counting import Tallies
from arbitre.service.store.database import Pool, connect
from arbitre.service.store.feeds import Feeds
from arbitre.service.store.keys import Keys
from arbitre.service.store.loading import load
from arbitre.service.store.news import News
from arbitre.service.store.sessions import Sessions, Slot
from arbitre.service.store.submission import Accepted, Busy, KeyReused, Submission
from arbitre.service.store.writer import Writer

PATIENCE_SECONDS = 20


class Store:
    def __init__(self, pool: Pool, news: News) -> None:
        self.pool = pool
        self.keys = Keys(pool)
        self.tallies = Tallies(pool)
        self.sessions = Sessions(pool)
        self.feeds = Feeds(pool, self.sessions, news)
        self.writer = Writer(pool, news, self.feeds)

    async def submit(self, submission: Submission) -> Accepted:
        """Carry out a command exactly once, or raise its refusal."""
        slot = self.sessions.slot(submission.session)
        if not slot.head.seq and not isinstance(submission.order.command, OpenSession):
            await self.sessions.refresh(slot)
        if reaches_back_to(slot.head.state, submission.order) is not None:
            async with slot.correcting:
                return await self._until_settled(slot, submission, correction=True)
        if slot.correcting.locked():
            async with slot.correcting:
                pass
        return await self._until_settled(slot, submission, correction=False)

    async def _until_settled(self, slot: Slot, submission: Submission, *, correction: bool) -> Accepted:
        """The first try trusts the cache. Whatever else than a commit comes of it is checked against the database."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        unsure: list[Written] = []
        checked = False
        while time.monotonic() < deadline:
            history = await self._history(slot, submission) if correction else None
            attempt = await self.writer.append(slot, submission, history)
            if attempt.written and attempt.stored:
                return Accepted(attempt.written.entry, submission.grant, attempt.written.head)
            if attempt.written and attempt.unsure:
                unsure.append(attempt.written)
            await self.sessions.refresh(slot)
            if earlier := await self._already_stored(slot, submission, unsure):
                return earlier
            if attempt.refusal and attempt.decided_on and (checked or attempt.decided_on.hash == slot.head.hash):
                raise attempt.refusal
            checked = True
        raise Busy(
            "busy",
            "The session is too busy, or its database cannot be written to. Try again in a moment.",
            "La partie est trop sollicitée, ou sa base refuse d'écrire. Réessayez dans un instant.",
        )

    async def _history(self, slot: Slot, submission: Submission) -> History:
        since = reaches_back_to(slot.head.state, submission.order)
        while True:
            head, history = await load(self.pool, submission.session, since=since)
            slot.advance(head)
            needed = reaches_back_to(head.state, submission.order, history)
            if needed is None or since is None or needed >= since:
                return history
            since = needed

    async def _already_stored(self, slot: Slot, submission: Submission, unsure: list[Written]) -> Accepted | None:
        for written in unsure:
            found = await reading.numbered(self.pool, submission.session, [written.head.seq])
            if found and found[0].hash == written.entry.hash:
                return Accepted(written.entry, submission.grant, written.head)
        submission.require_token(slot.head)
        if submission.key is None:
            return None
        keyed = await reading.with_key(self.pool, submission.session, submission.order.seat, submission.key)
        if keyed is None:
            return None
        entry, grant, request_hash = keyed
        if request_hash != submission.request_hash:
            raise KeyReused(
                "idempotency_key_reused",
                "This Idempotency-Key was used with another request. Give each new request a new key.",
                "Cette Idempotency-Key a servi pour une autre requête. Donnez une nouvelle clé à chaque requête.",
                field="Idempotency-Key",
            )
        if slot.head.seq < entry.header.seq:
            await self.sessions.refresh(slot)
        return Accepted(entry, grant, slot.head)

    async def views(self, head: Head, viewer: Viewer, entries: Sequence[Entry]) -> list[EntryView]:
        """Entries of this log as the viewer may see them now, each with the views of those that it opens."""
        sealed = [entry.header.seq for entry in entries if not viewer.may_see(entry.header)]
        carried = {seq for entry in entries for seq in entry.body.opens or ()}
        if not sealed and not carried:
            return [viewer.view(entry) for entry in entries]
        viewer = replace(viewer, opened=carried | await reading.opened_among(self.pool, head, sealed))
        opened = await reading.numbered(self.pool, head.session, carried) if carried else []
        views = {entry.header.seq: viewer.view(entry) for entry in opened}
        return [viewer.view(entry, [views[seq] for seq in entry.body.opens or ()] or None) for entry in entries]

    async def state_at(self, head: Head, seq: int) -> State:
        """The state after an entry of this log. What has been opened since is public in it."""
        if seq == head.seq:
            return head.state
        then, _ = await load(self.pool, head.session, until=seq)
        return then.state.with_opened(await reading.opened_among(self.pool, head, then.state.sealed_entries()))


@asynccontextmanager
async def open_store(url: str) -> AsyncIterator[Store]:
    pool = await connect(url)
    store = Store(pool, News(url))
    try:
        yield store
    finally:
        store.feeds.close()
        await store.writer.drain()
        await pool.close()
