"""The folder of backups: their names, how many are kept, and whose turn it is."""

import os
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import cast, get_args

from filelock import FileLock

from jiyi.clock import now
from jiyi.paths import as_typed, make_private_folder, remove
from jiyi.results.backups import Backup, Reason
from jiyi.store.connections import beside
from jiyi.store.faults import translated_errors

#: The owner's own are kept until they are deleted.
_MOST_KEPT: dict[Reason, int] = {"daily": 5, "migration": 2, "damaged": 3}
#: By age: trying several backups in a row must not push out what the first of them replaced.
_REPLACED_KEPT = timedelta(days=30)

_TIME = "%Y%m%d-%H%M%S-%f"
_NAME = re.compile(rf"(\d{{8}}-\d{{6}}-\d{{6}})-({'|'.join(get_args(Reason))})\.db")
_UNFINISHED = ".unfinished"
_PATIENCE_SECONDS = 300


class Folder:
    """Hold `locked` to open, add or delete any file in it."""

    def __init__(self, home: Path) -> None:
        self.path = home / "backups"
        self._lock = FileLock(
            home / "backups.lock", timeout=_PATIENCE_SECONDS, poll_interval=0.002, mode=0o600
        )

    @contextmanager
    def locked(self) -> Iterator[None]:
        with translated_errors(self.path), self._lock:
            yield

    def listed(self) -> list[Backup]:
        """Newest first."""
        found = []
        for path in sorted(self.path.glob("*.db"), reverse=True):
            if name := _NAME.fullmatch(path.name):
                with suppress(FileNotFoundError, ValueError):
                    taken_at = datetime.strptime(name[1], _TIME).replace(tzinfo=UTC)
                    found.append(_described(path, cast("Reason", name[2]), taken_at))
        return found

    def path_for(self, reason: Reason) -> Path:
        with translated_errors(self.path):
            make_private_folder(self.path)
        return self.path / f"{now().astimezone(UTC):{_TIME}}-{reason}.db"

    @contextmanager
    def draft_of(self, target: Path) -> Iterator[Path]:
        """A name for a file that is gone after the block, unless it was published."""
        draft = target.with_name(f"{target.name}.{secrets.token_hex(4)}{_UNFINISHED}")
        try:
            yield draft
        finally:
            with translated_errors(draft):
                remove(draft)

    def publish(self, draft: Path, target: Path, reason: Reason) -> Backup:
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        draft.replace(target)
        self.prune(sparing=target.name)
        return _described(target, reason, now())

    def delete(self, backup: Backup) -> None:
        path = self.path / backup.name
        for each in (*(beside(path, ending) for ending in ("wal", "shm", "journal")), path):
            remove(each)

    def drop_unfinished(self) -> None:
        """What a kill has left, and the backup that may be under way, which is then given up."""
        logs = (log for log in self.path.glob("*.db-wal") if not log.with_suffix(".db").exists())
        for path in (*self.path.glob(f"*{_UNFINISHED}*"), *logs):
            remove(path)

    def prune(self, sparing: str = "") -> None:
        backups = self.listed()
        surplus = [
            backup
            for reason, most in _MOST_KEPT.items()
            for backup in [each for each in backups if each.reason == reason][most:]
        ]
        expiry = now() - _REPLACED_KEPT
        surplus += [x for x in backups if x.reason == "replaced" and x.taken_at < expiry]
        for backup in surplus:
            if backup.name != sparing:  # the newest is not the last, if the clock was set back
                self.delete(backup)


def _described(path: Path, reason: Reason, taken_at: datetime) -> Backup:
    name, place = as_typed(path.name), as_typed(str(path))
    return Backup(name, place, reason, taken_at.astimezone(), path.stat().st_size)
