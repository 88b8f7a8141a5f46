"""What must outlast a restore, even if the store is lost: tombstones, seals and the like.

They are kept a second time in a file of JSON lines, where damage costs only the lines that it hits.
Like their rows in the store, they hold nothing that was said.
"""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

from filelock import FileLock
from sqlalchemy import Connection, func, select

from jiyi.paths import open_private
from jiyi.store.connections import PATIENCE_SECONDS
from jiyi.store.decisions import DecisionKind
from jiyi.store.exchange import OWNED
from jiyi.store.faults import translated_errors
from jiyi.store.schema import decisions, fingerprints, messages

#: The decisions that keep words in their place, or say where they went.
_GUARDING: tuple[DecisionKind, ...] = ("workspace", "moved", "paused", "muted", "pushed")


class User(NamedTuple):
    """Someone whose mind a process may hold, and must read again after a restore."""

    user: str


class Tombstone(NamedTuple):
    user: str
    id: str
    at: int
    #: Unlike what was off the record from the start.
    was_kept: bool


class Guard(NamedTuple):
    user: str
    kind: DecisionKind
    subject: str
    choice: str
    at: int


class Fingerprint(NamedTuple):
    user: str
    value: int


class Swept(NamedTuple):
    """The backups were rid of this many forgotten records."""

    forgotten: int


Entry = User | Tombstone | Guard | Fingerprint | Swept
E = TypeVar("E", bound=Entry)
_KINDS = {kind.__name__: kind for kind in (User, Tombstone, Guard, Fingerprint, Swept)}


class Safeguards:
    def __init__(self, home: Path) -> None:
        self._path = home / "safeguards.jsonl"
        self._lock = FileLock(
            home / "safeguards.lock", timeout=PATIENCE_SECONDS, poll_interval=0.002, mode=0o600
        )

    def with_those_of(self, entries: Iterable[Entry]) -> list[Entry]:
        """Note those of `entries` that are new, and return all."""
        known = dict.fromkeys(self._read())
        new = [entry for entry in entries if entry not in known]
        self.note(new)
        return [*known, *new]

    def note(self, entries: Iterable[Entry]) -> None:
        # Each line starts afresh, in case a kill cut the last one short.
        lines = "".join(f"\n{json.dumps([type(each).__name__, *each])}" for each in entries)
        if lines:
            with (
                translated_errors(self._path),
                self._lock,
                open(self._path, "ab", opener=open_private) as file,
            ):
                file.write(lines.encode())
                file.flush()
                os.fsync(file.fileno())

    def _read(self) -> Iterator[Entry]:
        lines: list[bytes] = []
        with translated_errors(self._path), suppress(FileNotFoundError):
            lines = self._path.read_bytes().splitlines()
        for line in lines:
            with suppress(ValueError, LookupError, TypeError):
                kind, *fields = json.loads(line)
                yield _KINDS[kind](*fields)


def in_store(connection: Connection) -> list[Entry]:
    row = messages.c
    # By its spaces too, so that a stray bit in a damaged store cannot pass for an erasure.
    dead = select(row.user, row.id, row.at, row.text != "")
    dead = dead.where(~row.live, func.trim(row.text) == "", OWNED)
    entries: list[Entry] = [
        *map(User, connection.scalars(select(row.user).distinct())),
        *map(Tombstone._make, connection.execute(dead)),
        *guards_after(connection, 0),
        *map(Fingerprint._make, connection.execute(select(fingerprints))),
    ]
    # A damaged page can hold a value of any type.
    return [entry for entry in entries if all(isinstance(x, str | int) for x in entry)]


def last_decision(connection: Connection) -> int:
    return connection.scalar(select(func.max(decisions.c.serial))) or 0


def guards_after(connection: Connection, serial: int) -> list[Guard]:
    query = select(*(decisions.c[field] for field in Guard._fields)).order_by(decisions.c.serial)
    query = query.where(decisions.c.serial > serial, decisions.c.kind.in_(_GUARDING))
    return list(map(Guard._make, connection.execute(query)))


def only(kind: type[E], entries: Iterable[Entry]) -> list[E]:
    return [entry for entry in entries if isinstance(entry, kind)]


def forgotten_by_user(entries: Iterable[Entry]) -> dict[str, set[str]]:
    ids: dict[str, set[str]] = {}
    for tombstone in only(Tombstone, entries):
        if tombstone.was_kept:
            ids.setdefault(tombstone.user, set()).add(tombstone.id)
    return ids
