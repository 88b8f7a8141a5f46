"""Finish an erasure: rid the write-ahead log and the backups of what the store has blanked."""

import logging
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path

from sqlalchemy import Connection, select

from jiyi.clock import to_micros
from jiyi.errors import StoreError
from jiyi.mind import strays
from jiyi.results.backups import Backup
from jiyi.store import log as events
from jiyi.store import messages, migrations, schema
from jiyi.store.backups import blanking, safeguards
from jiyi.store.backups.safeguards import Entry, Safeguards, Swept
from jiyi.store.backups.staging import staged
from jiyi.store.connections import connected_to, driver_of
from jiyi.store.database import Database
from jiyi.store.faults import DamageError
from jiyi.store.messages import Message

log = logging.getLogger(__name__)

#: By user: the ids of all that was ever forgotten, and what was erased just now, with its words.
Forgotten = Mapping[str, set[str]]
JustErased = Mapping[str, Sequence[Message]]


class Sweeper:
    """The safeguards say how far the last sweep got, so one that was cut short is made up for."""

    def __init__(self, database: Database) -> None:
        self.safeguards = Safeguards(database.path.parent)
        self._database = database
        self._folder = database.backups

    def last_words(self, writing: Connection, user: str, position: int) -> list[Message]:
        """What a transaction has erased since `position`, as others see it until it commits."""
        if not self._folder.listed():
            return []
        since = events.after(writing, user, position)
        serials = [serial for each in since if each.kind == "erased" for serial in each.subjects]
        with self._database.reading() as connection:
            return messages.by_serial(connection, serials)

    def finish(self, erased: JustErased) -> None:
        with self._folder.locked():
            entries = self._entries()  # noted first: the scrub may take long, or fail
            try:
                self._database.scrub()
            finally:
                self.sweep(entries, erased)

    def resume(self) -> None:
        """Finish an erasure that a kill cut short. A store that fails at it must still open."""
        try:
            if _is_owed(self._entries()):
                self.finish({})
        except StoreError as error:
            log.error("Earlier erasures could not be checked: %s", error)

    def sweep(self, entries: list[Entry], erased: JustErased) -> None:
        """Hold the backups' lock."""
        if not _is_owed(entries):
            return
        forgotten = safeguards.forgotten_by_user(entries)
        self._folder.drop_unfinished()
        failures = []
        for backup in self._folder.listed():
            try:
                self._clean_or_delete(backup, forgotten, erased)
            except (StoreError, OSError) as error:
                failures.append(error)
        if failures:
            raise StoreError("backups.not_swept", cause=failures[0])
        self.safeguards.note([_swept(forgotten)])

    def _entries(self) -> list[Entry]:
        with self._database.reading() as connection:
            return self.safeguards.with_those_of(safeguards.in_store(connection))

    def _clean_or_delete(self, backup: Backup, forgotten: Forgotten, erased: JustErased) -> None:
        """In a damaged file, there is no telling where the words are."""
        path = self._folder.path / backup.name
        if backup.reason == "damaged" and not erased and not self._has_erased_since(backup):
            return None
        try:
            if backup.reason != "damaged":
                return self._clean(path, forgotten, erased)
        except DamageError as error:
            if error.path != path:
                raise
        log.warning("%s is damaged and may hold what was forgotten. It is deleted.", backup.name)
        return self._folder.delete(backup)

    def _has_erased_since(self, backup: Backup) -> bool:
        row = schema.events.c
        later = select(row.at).where(row.kind == "erased", row.at > to_micros(backup.taken_at))
        with self._database.reading() as connection:
            return connection.scalar(later.limit(1)) is not None

    def _clean(self, path: Path, forgotten: Forgotten, erased: JustErased) -> None:
        serials: set[int] = set()
        with connected_to(path) as copy:
            for user, ids in forgotten.items():
                doomed = blanking.live_serials(driver_of(copy), user, ids)
                if doomed or erased.get(user):
                    serials.update(doomed.values())
                    serials.update(self._strays(path, copy, user, doomed, erased.get(user, ())))
            if serials:
                blanking.blank(driver_of(copy), serials)

    def _strays(
        self,
        path: Path,
        copy: Connection,
        user: str,
        doomed: dict[str, int],
        erased: Sequence[Message],
    ) -> list[int]:
        parting = strays.parting_of(copy, self._database.reading)
        if parting is None:
            return []
        is_current = migrations.stored_format(copy) == migrations.CURRENT_FORMAT
        with (
            nullcontext(copy) if is_current else staged(path) as readable,
            strays.mind_of_strays(readable, path, user, parting, doomed.values()) as mind,
        ):
            along = strays.going_along(readable, mind, doomed, erased)
        with self._database.reading() as store:
            kept = {x.id for x in messages.by_id(store, user, [each.id for each in along])}
        return [each.serial for each in along if each.id not in kept]


def _swept(forgotten: Forgotten) -> Swept:
    return Swept(sum(map(len, forgotten.values())))


def _is_owed(entries: list[Entry]) -> bool:
    done = safeguards.only(Swept, entries) or [Swept(0)]
    return done[-1] != _swept(safeguards.forgotten_by_user(entries))
