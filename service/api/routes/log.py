"""Reading the log."""

from collections.abc import AsyncIterator
from typing import Annotated, Any

from litestar.response import Stream
from msgspec import Meta
from msgspec.structs import replace

from arbitre.domain import limits
from arbitre.domain.fields import Id, Label, Output, Seq
from arbitre.service.api.call import Call
from arbitre.service.api.declare import ProofQuery, require_entry
from arbitre.service.api.operation import SESSION, Operation
from arbitre.service.log import export
from arbitre.service.log.entry import Header
from arbitre.service.log.views import EntryView
from arbitre.service.store import reading

TAG = "Log"


class PageQuery(ProofQuery, frozen=True):
    after: Annotated[int, Meta(ge=0, le=2 * limits.ENTRIES)] = 0
    """Give the entries after this one."""
    limit: Annotated[int, Meta(ge=1, le=reading.PAGE)] = 100
    """The most entries to give."""
    fight: Id | None = None
    """Only the entries of this fight."""
    reference: Label | None = None
    """Only the entries sent with this reference."""


class EntryPage(Output, frozen=True):
    """Entries, in order."""

    entries: list[EntryView]
    more: bool
    """True when there are more: ask again after the last of these."""
    last_seq: int
    """The number of the log's last entry."""
    receipt: str | None = None
    """The host's signature on the last entry of this page."""


class ExportedEntry(Output, frozen=True):
    """An entry exactly as it was hashed."""

    header: Header
    body: dict[str, Any] | None
    """Null when it is sealed to the export's seat."""


class LogExport(Output, frozen=True):
    """A whole log, for `arbitre verify`. Save the bytes as they come: a model may drop fields that were hashed."""

    format: str
    """`arbitre-log/1`."""
    seat: str
    """The seat that asked for it."""
    entries: list[ExportedEntry]
    receipt: str
    """The host's signature on the last entry."""


async def _page(call: Call) -> EntryPage:
    caller = await call.caller()
    query, head, store = call.query(PageQuery), caller.head, call.store
    found = await reading.page(
        store.pool, head, caller.seat, query.after, query.limit + 1, query.fight, query.reference
    )
    entries = found[: query.limit]
    return EntryPage(
        entries=await store.views(head, call.viewer(caller.seat, head, proof=query.proof), entries),
        more=len(found) > query.limit,
        last_seq=head.seq,
        receipt=await store.keys.receipt(head, entries[-1]) if entries else None,
    )


async def _entry(call: Call) -> EntryView:
    caller = await call.caller()
    seq, head, store = call.path("seq", Seq), caller.head, call.store
    require_entry(head, seq, "seq")
    entries = await reading.numbered(store.pool, head.session, [seq])
    (view,) = await store.views(head, call.viewer(caller.seat, head, proof=call.query(ProofQuery).proof), entries)
    return replace(view, receipt=await store.keys.receipt(head, entries[0]))


async def _export(call: Call) -> Stream:
    caller = await call.caller()
    receipt = await call.store.keys.receipt(caller.head)

    async def pieces() -> AsyncIterator[bytes]:
        yield export.opening(caller.seat.id)
        first = True
        async for entries in reading.exported(call.store.pool, caller.head, caller.seat):
            yield export.lines(entries, first=first)
            first = False
        yield export.closing(receipt)

    disposition = f'attachment; filename="arbitre-{caller.head.session}.json"'
    return Stream(pieces(), media_type="application/json", headers={"Content-Disposition": disposition})


OPERATIONS = [
    Operation(
        id="listEntries",
        method="GET",
        path=SESSION + "/entries",
        tag=TAG,
        summary="Read a page of entries",
        handle=_page,
        query=PageQuery,
        reply=EntryPage,
    ),
    Operation(
        id="getEntry",
        method="GET",
        path=SESSION + "/entries/{seq}",
        tag=TAG,
        summary="Read one entry, with its receipt",
        handle=_entry,
        query=ProofQuery,
        reply=EntryView,
        path_example={"seq": 1},
    ),
    Operation(
        id="exportLog",
        method="GET",
        path=SESSION + "/export",
        tag=TAG,
        summary="Download the whole log, to verify or replay it offline",
        handle=_export,
        reply=LogExport,
    ),
]
