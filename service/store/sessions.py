"""The heads of recent sessions. They may be stale: a read checks first, and a write is checked by its INSERT."""

import asyncio
from collections import OrderedDict

from arbitre.service.log.head import Head
from arbitre.service.store.database import Pool
from arbitre.service.store.loading import catch_up, load

CACHED_SESSIONS = 4_000
CACHED_RECORDS = 40_000
"""In all sessions together, since one long campaign weighs as much as hundreds of new sessions."""


class Slot:
    """One session in this process. Its head is always a committed one."""

    __slots__ = ("base", "contended", "correcting", "head", "loading", "saving", "size")

    def __init__(self, session: str) -> None:
        self.head = Head(session)
        self.size = 0
        """Its records, when they were last counted."""
        self.base: Head | None = None
        """What its next snapshot may build on."""
        self.saving = asyncio.Lock()
        self.loading = asyncio.Lock()
        self.correcting = asyncio.Lock()
        """Held while a correction reads its history, so that other commands do not keep moving the end."""
        self.contended = False
        """Another process is writing it too, so that commands take turns without racing first."""

    def advance(self, head: Head) -> None:
        if head.seq > self.head.seq:
            self.head = head


class Sessions:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._slots: OrderedDict[str, Slot] = OrderedDict()
        self._records = 0

    def slot(self, session: str) -> Slot:
        if slot := self._slots.get(session):
            self._slots.move_to_end(session)
        else:
            slot = self._slots[session] = Slot(session)
        self._make_room(slot)
        return slot

    def _make_room(self, slot: Slot) -> None:
        size = slot.head.state.size
        self._records, slot.size = self._records + size - slot.size, size
        while len(self._slots) > (1 if self._records > CACHED_RECORDS else CACHED_SESSIONS):
            self._forget(next(iter(self._slots)))

    def _forget(self, session: str) -> None:
        if slot := self._slots.pop(session, None):
            self._records -= slot.size

    def cached(self, session: str) -> Head | None:
        slot = self._slots.get(session)
        return slot.head if slot else None

    async def fresh(self, session: str) -> Head:
        """A head no older than this call. An unknown session has one with no entry."""
        slot = self.slot(session)
        await self.refresh(slot)
        if not slot.head.seq:
            self._forget(session)
        return slot.head

    async def refresh(self, slot: Slot) -> None:
        if await self._caught_up(slot):
            return
        stale = slot.head
        async with slot.loading:
            if slot.head is not stale and await self._caught_up(slot):
                return
            stale = slot.head
            head, _ = await load(self._pool, stale.session)
            # It may be shorter than the one cached, if the database was restored.
            if slot.head is stale:
                slot.head, slot.base = head, None
            slot.advance(head)
        if self._slots.get(head.session) is slot:
            self._make_room(slot)

    async def _caught_up(self, slot: Slot) -> bool:
        head = await catch_up(self._pool, slot.head) if slot.head.seq else None
        if head:
            slot.advance(head)
        return head is not None
