"""Entries played in order, each between two states. They hold nothing that the seat may not see."""

from collections.abc import Collection, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from arbitre.domain.dice import Roll
from arbitre.domain.fold import evolve
from arbitre.domain.history import History
from arbitre.domain.records import Seat, Sight, State, may_read
from arbitre.domain.ruling import Ruling
from arbitre.service.log.audit import Auditor, Finding
from arbitre.service.log.canonical import digest
from arbitre.service.log.chain import Chain
from arbitre.service.log.entry import Body, Entry, Header, ruling_of
from arbitre.service.log.views import Viewer


class Frame(Struct, frozen=True):
    header: Header
    body: Body | None
    ruling: Ruling
    finding: Finding | None
    """None for an entry that was not judged."""
    before: State
    after: State
    subjects: set[str]
    """What it read, changed or undid."""
    kept: dict[str, Roll]
    """The dice of the entry that it amends."""
    rests_on_sealed: bool = False
    """It read entries that the seat may not, so it cannot be decided again."""


def frame_of(
    header: Header, body: Body | None, finding: Finding | None, before: State, after: State, history: History
) -> Frame:
    """The entry that was just folded."""
    past = history.past[header.seq]
    ruling, amended = past.ruling, history.past.get(past.ruling.amends or 0)
    subjects = past.changed.union(
        ruling.touches, *(history.past[seq].changed for seq in ruling.voids if seq in history.past)
    )
    if fight := fight_of(header, body):
        subjects.add(f"fight:{fight}")
    return Frame(header, body, ruling, finding, before, after, subjects, amended.kept if amended else {})


def fight_of(header: Header, body: Body | None) -> str | None:
    return header.notice.fight or (body.fight if body else None)


class Clip(Struct, frozen=True):
    """A stretch of the log, as the host has it. None of its entries voids one from before it."""

    state: State
    """Before the first entry."""
    hash: str
    commitments: dict[str, str]
    entries: Sequence[Entry]
    recalled: Sequence[Entry]
    """The earlier entries that these open."""


def play(clip: Clip, viewer: Viewer, judged: Collection[int]) -> Iterator[tuple[Frame, History]]:
    """Each entry as the seat's own verifier would find it, with the history up to it."""
    auditor, chain = _auditor_at(clip, viewer), _chain_at(clip, viewer)
    for entry in clip.entries:
        header, before, finding = entry.header, auditor.state, None
        body = entry.body if viewer.may_see(header) else None
        faults = chain.follow(header, entry.hash, body, digest(entry.body_bytes) if body else None)
        if header.seq in judged:
            finding = auditor.judge(header, body, faults)
        else:
            auditor.state = evolve(before, ruling_of(header, body), auditor.history)
            if body is None:
                auditor.missing.add(header.seq)
        frame = frame_of(header, body, finding, before, auditor.state, auditor.history)
        sealed = not auditor.missing.isdisjoint((*frame.ruling.uses, frame.ruling.amends))
        yield replace(frame, rests_on_sealed=sealed), auditor.history


def history_at(clip: Clip) -> History:
    history = History()
    history.last_seq = clip.state.seq
    recalled = {entry.header.seq: ruling_of(entry.header, entry.body) for entry in clip.recalled}
    for entry in clip.entries:
        opens = entry.body.opens or ()
        for ruling in (recalled[seq] for seq in opens if seq in recalled):
            # What it amends may have been opened already, and is then no part of this opening.
            history.recall_sealed(
                ruling if ruling.amends in opens else Ruling(ruling.seq, ruling.seat, ruling.audience)
            )
    return history


def _auditor_at(clip: Clip, viewer: Viewer) -> Auditor:
    secret = {key: clip.state.stack(*key) for key in clip.state.secret}
    withheld = {
        each
        for stack in secret.values()
        for version in stack
        for each in version.secrets
        if each.seq not in viewer.opened and not may_read(viewer.seat, each.readers)
    }
    known = {
        key: tuple(version for version in stack if version.secrets.isdisjoint(withheld))
        for key, stack in secret.items()
    }
    auditor = Auditor(viewer.lang, clip.state.with_stacks(known), history_at(clip))
    auditor.missing = {each.seq for each in withheld}
    return auditor


def _chain_at(clip: Clip, viewer: Viewer) -> Chain:
    chain, seats = Chain(viewer.lang), Sight(clip.state, None).all(Seat)
    chain.seq, chain.hash, chain.commitments = clip.state.seq, clip.hash, dict(clip.commitments)
    chain.roles = {seat.id: seat.role for seat in seats}
    chain.revoked = {seat.id for seat in seats if seat.revoked}
    return chain
