"""Bring into a backup what has to hold although it came later: erasures, seals and pauses."""

from collections.abc import Callable, Mapping, Sequence
from operator import attrgetter

from sqlalchemy import Connection

from jiyi.mind.erasure import erase
from jiyi.mind.footprint import footprint_of
from jiyi.mind.mind import Mind
from jiyi.store import decisions, fingerprints, messages
from jiyi.store.backups import safeguards
from jiyi.store.backups.safeguards import Entry, Fingerprint, Guard, Tombstone, only
from jiyi.store.decisions import Decision
from jiyi.store.messages import Message

#: Which of a user's ids are live in the store.
LiveInStore = Callable[[str, list[str]], set[str]]


def carry_over(
    copy: Connection, minds: Mapping[str, Mind], entries: Sequence[Entry], live: LiveInStore
) -> tuple[int, list[str]]:
    """Returns how many records were erased, and the workspaces whose modes were carried."""
    own = safeguards.in_store(copy)
    known = set(own)
    missing = [entry for entry in entries if entry not in known]
    forgotten = safeguards.forgotten_by_user(missing)
    users = forgotten.keys() & minds
    erased = sum(_erase(copy, minds[user], forgotten[user], live) for user in users)
    for tombstone in only(Tombstone, missing):  # or an import could bring it back
        messages.add(copy, tombstone.user, [_row_of(tombstone)])
    for user, value in only(Fingerprint, missing):
        fingerprints.add(copy, user, [value])
    guards = _in_force(only(Guard, missing), only(Guard, own))
    for guard in guards:
        decisions.add(copy, guard.user, [Decision._make(guard[1:])])
    return erased, sorted({each.subject for each in guards if each.kind == "workspace"})


def _erase(copy: Connection, mind: Mind, ids: set[str], live: LiveInStore) -> int:
    footprint = footprint_of(copy, mind, ids)
    # Where the store has seen a record and let it stay, as `undo` does with a twin, that holds.
    kept = live(mind.user, [record.id for record in footprint.records]) - ids
    footprint.records[:] = [record for record in footprint.records if record.id not in kept]
    erase(copy, mind, footprint)
    return len(footprint.records)


def _in_force(missing: list[Guard], own: list[Guard]) -> list[Guard]:
    """A copy from another machine may have decided later. That holds, but it lifts no seal."""
    latest = {guard[:3]: guard.at for guard in own}
    ordered = sorted(missing, key=attrgetter("at"))
    newer = [guard for guard in ordered if guard.at >= latest.get(guard[:3], guard.at)]
    modes = {guard[:3]: guard for guard in ordered if guard.kind == "workspace"}
    renewed = [
        guard._replace(at=latest[key] + 1)
        for key, guard in modes.items()
        if guard.choice in ("sealed", "off") and guard not in newer
    ]
    return newer + renewed


def _row_of(tombstone: Tombstone) -> Message:
    return Message(
        serial=0,
        id=tombstone.id,
        live=False,
        off_record=False,
        unread=False,
        confined=False,
        partial=False,
        at=tombstone.at,
        utc_offset=0,
        role="user",
        session="",
        workspace=None,
        speaker=None,
        ref=None,
        tags=None,
        kind="message",
        detail=None,
        text=" " if tombstone.was_kept else "",
    )
