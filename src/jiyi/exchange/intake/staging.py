"""Read a source to its end: give each record its id, remove secrets, and spool it."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from operator import attrgetter
from typing import NamedTuple

from jiyi.capture.drafts import LONGEST_MESSAGE, message_id
from jiyi.capture.secrets import redact
from jiyi.clock import offset_seconds, to_micros
from jiyi.exchange.intake.spool import Spool
from jiyi.exchange.items import Cite, Item, Record, Ruling, Tombstone, Usage, masked
from jiyi.exchange.jobs import Job
from jiyi.store.decisions import Decision
from jiyi.store.messages import Message
from jiyi.store.uses import Use
from jiyi.workspaces import Workspace, lineage, locate

_BATCH_RECORDS, _BATCH_CHARACTERS = 1000, 1_000_000
#: Read past the cut, so that a secret lying across it is still recognised.
_LONGEST_READ = LONGEST_MESSAGE + 4096


class Entry(NamedTuple):
    message: Message
    workspace: Workspace | None
    is_masked: bool
    #: How many secrets were known when it was screened.
    screened_for: int
    order: int


@dataclass
class Staged:
    """Only the records are spooled. The rest holds no words, and is small."""

    user: str
    entries: Spool[Entry]
    secrets: frozenset[int]
    #: It is Jiyi's own export, whose records have been through capture once.
    is_own: bool
    #: Under `scope = "session"`, imported conversations are confined like any others.
    confined: bool
    ids: set[str] = field(default_factory=set)
    cites: dict[str, list[Cite]] = field(default_factory=dict)
    wholes: dict[str, str] = field(default_factory=dict)
    tombstones: dict[str, Message] = field(default_factory=dict)
    decisions: list[Decision] = field(default_factory=list)
    uses: dict[str, Use] = field(default_factory=dict)
    #: The records that the source holds more than once.
    repeats: int = 0


def stage(staged: Staged, items: Iterable[Item], folder: str | None, job: Job) -> None:
    """Records that name no workspace are filed under `folder`."""
    job.begin("reading")
    rulings: list[Ruling] = []
    orders: list[int] = []
    for batch in _batches(_entries(staged, _records(staged, items, rulings), folder)):
        staged.entries.add(batch)
        orders += (entry.order for entry in batch)
        job.advance(len(batch))
    if orders != sorted(orders):
        for batch in _batches(staged.entries.take_sorted(attrgetter("order"))):
            staged.entries.add(batch)
    rulings.sort(key=attrgetter("order"))
    staged.decisions += (Decision(x.kind, x.subject, x.choice, to_micros(x.at)) for x in rulings)


def screened(message: Message, secrets: frozenset[int]) -> tuple[Message, frozenset[int]]:
    """The message without secrets, and the fingerprints of those that it held."""
    # Where each line is a field, a mask must not join two.
    has_fields = message.detail is not None and '"fields"' in message.detail
    parts = message.text.split("\n") if has_fields else [message.text]
    clean = [redact(part, session=message.session, known=secrets) for part in parts]
    found = frozenset[int]().union(*(each.fingerprints for each in clean))
    text = "\n".join(each.text for each in clean)
    return (message if text == message.text else message._replace(text=text)), found


def _batches(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    batch: list[Entry] = []
    size = 0
    for entry in entries:
        batch.append(entry)
        size += len(entry.message.text)
        if len(batch) == _BATCH_RECORDS or size > _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    yield batch


def _records(staged: Staged, items: Iterable[Item], rulings: list[Ruling]) -> Iterator[Record]:
    """All other items are put aside."""
    for item in items:
        match item:
            case Record():
                yield item
            case Ruling():
                rulings.append(item)
            case Tombstone():
                staged.tombstones[item.id] = _row_of(item)
            case Usage():
                staged.uses[item.record] = Use(item.times, to_micros(item.at))


def _entries(staged: Staged, records: Iterable[Record], folder: str | None) -> Iterator[Entry]:
    find = cache(_by_key if staged.is_own else locate)
    for item in records:
        # A persona is the same everywhere.
        default = None if staged.is_own or item.kind == "persona" else folder
        entry = _entry(staged, item, find(item.workspace or default))
        key = entry.message.id
        if key in staged.ids:
            staged.repeats += 1
            continue
        staged.ids.add(key)
        if item.cites:
            staged.cites[key] = item.cites
        if item.part_of:
            staged.wholes[key] = item.part_of
        yield entry


def _entry(staged: Staged, record: Record, workspace: Workspace | None) -> Entry:
    raw = _message(record, workspace, staged.confined and not staged.is_own)
    message, found = screened(raw, staged.secrets)
    if found:
        staged.secrets |= found
    is_masked = message is not raw
    if len(message.text) > LONGEST_MESSAGE:
        message = message._replace(text=message.text[:LONGEST_MESSAGE], partial=True)
    if record.id is None:
        message = message._replace(id=_id_by_content(staged.user, message, record.is_dated))
    return Entry(message, workspace, is_masked, len(staged.secrets), record.order)


def _message(record: Record, workspace: Workspace | None, confined: bool) -> Message:
    is_said = record.kind == "message"
    detail = json.dumps(record.detail or {}, ensure_ascii=False, separators=(",", ":"))
    return Message(
        serial=0,
        id=record.id or "",
        live=True,
        off_record=False,
        unread=False,
        confined=record.confined or (confined and is_said),
        partial=record.partial or len(record.text) > _LONGEST_READ,
        at=to_micros(record.at),
        utc_offset=offset_seconds(record.at),
        role=record.role,
        session=record.session,
        workspace=workspace.key if workspace else None,
        speaker=record.speaker and masked(record.speaker),
        ref=record.ref,
        tags="\n".join(dict.fromkeys(map(masked, record.tags))) or None,
        kind=record.kind,
        detail=None if is_said else detail,
        text=record.text[:_LONGEST_READ],
    )


def _id_by_content(user: str, message: Message, is_dated: bool) -> str:
    """It does not depend on the file, which may be renamed, sorted and added to."""
    second = message.at // 1_000_000 if is_dated else None
    words = " ".join(message.text.split())
    content = json.dumps([message.role, message.speaker, message.workspace, second, words])
    return message_id(user, "import", hashlib.sha256(content.encode()).hexdigest())


def _row_of(tombstone: Tombstone) -> Message:
    session = tombstone.off_record_in or ""
    shell = Record(at=tombstone.at, role=tombstone.role, session=session, text="")
    return _message(shell, None, confined=False)._replace(
        id=tombstone.id,
        kind=tombstone.kind,
        live=False,
        off_record=bool(session),
        text=" " * tombstone.size,
    )


def _by_key(key: str | None) -> Workspace | None:
    """An export names workspaces as its store did, whatever this machine has at those paths."""
    return Workspace(key, frozenset(lineage(key)), key) if key else None
