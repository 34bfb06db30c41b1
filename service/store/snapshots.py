"""A head as bytes. Snapshots are a cache: any can be thrown away, and audits ignore them."""

from functools import cache
from hashlib import sha256
from pathlib import Path

import msgspec
from msgspec import Raw, Struct

import arbitre.domain
from arbitre.domain.catalogue import RECORDS
from arbitre.domain.records import Record, Secret, Stack, State, Version
from arbitre.service.log.head import Head
from arbitre.service.store.database import Pool

EVERY = 100
"""Entries between snapshots, and so the most that a load has to fold."""

_NAMES = {kind: name for name, kind in RECORDS.items()}


class _Packed(Struct, array_like=True):
    session: str
    seq: int
    hash: str
    seeds: dict[str, bytes]
    tokens: dict[bytes, str]
    shelves: dict[str, Raw]


def due(head: Head) -> bool:
    return head.seq % EVERY == 0


async def save(pool: Pool, head: Head) -> None:
    await pool.execute(
        """
        INSERT INTO snapshots (session_id, seq, fingerprint, head)
        SELECT $1, $2, $3, $4 WHERE NOT EXISTS (SELECT FROM erased_sessions WHERE session_id = $1)
        ON CONFLICT (session_id, seq) DO UPDATE SET fingerprint = excluded.fingerprint, head = excluded.head
        """,
        head.session,
        head.seq,
        fingerprint(),
        pack(head),
    )


async def newest(pool: Pool, session: str, latest: int) -> Head | None:
    if latest < EVERY:
        return None
    data = await pool.fetchval(
        "SELECT head FROM snapshots WHERE session_id = $1 AND seq <= $2 AND fingerprint = $3 ORDER BY seq DESC LIMIT 1",
        session,
        latest,
        fingerprint(),
    )
    try:
        return None if data is None else unpack(data)
    except msgspec.DecodeError:
        return None


@cache
def fingerprint() -> bytes:
    """Of the code that folds. A snapshot made by any other is ignored, so none ever needs migrating."""
    sources = [*sorted(Path(arbitre.domain.__file__).parent.rglob("*.py")), Path(__file__)]
    return sha256(b"".join(path.read_bytes() for path in sources)).digest()[:8]


def pack(head: Head) -> bytes:
    shelves = {
        _NAMES[kind]: Raw(
            msgspec.msgpack.encode({id: [(v.value, v.secrets) for v in stack] for id, stack in shelf.items()})
        )
        for kind, shelf in head.state.stacks.items()
    }
    return msgspec.msgpack.encode(_Packed(head.session, head.seq, head.hash, head.seeds, head.tokens, shelves))


def unpack(data: bytes) -> Head:
    packed = msgspec.msgpack.decode(data, type=_Packed)
    stacks = {RECORDS[name]: _shelf(RECORDS[name], raw) for name, raw in packed.shelves.items()}
    return Head(packed.session, State(packed.seq, stacks), packed.hash, packed.seeds, packed.tokens)


def _shelf(kind: type[Record], raw: Raw) -> dict[str, Stack]:
    return {id: tuple(Version(*version) for version in stack) for id, stack in _decoder(kind).decode(raw).items()}


@cache
def _decoder(kind: type[Record]) -> "msgspec.msgpack.Decoder[dict[str, list[tuple[Record | None, frozenset[Secret]]]]]":
    return msgspec.msgpack.Decoder(dict[str, list[tuple[kind | None, frozenset[Secret]]]])  # type: ignore[valid-type]
