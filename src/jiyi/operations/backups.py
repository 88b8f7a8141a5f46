"""Backups and restoring one."""

from functools import cached_property
from pathlib import Path

from jiyi.arguments import Folder, Name
from jiyi.errors import InvalidInputError, NotFoundError
from jiyi.mind import restoring
from jiyi.mind.worker import Chore
from jiyi.operations.core import Core
from jiyi.operations.registry import operation
from jiyi.paths import local_path
from jiyi.results.backups import Backup, Backups, Restored, Verified
from jiyi.store.backups.daily import DailyBackup
from jiyi.store.backups.taking import take
from jiyi.store.faults import translated_errors


class BackupOperations(Core):
    @operation
    def backups(self) -> Backups:
        """The backups in the data folder, newest first."""
        return Backups(self._database.backups.listed())

    @operation
    def backup(self, path: Folder | None = None) -> Backup:
        """Copy the whole store: into the data folder, or to a new file or a folder at `path`."""
        target = self._target(path) if path else None
        return take(self._database.backups, self._database.reading, "manual", target)

    @operation
    def verify_backup(self, backup: Folder) -> Verified:
        """Read all of a backup, given by name or by path. It is an error if it is not sound."""
        return restoring.verify(self._database.backups, backup)

    @operation
    def restore(self, backup: Folder) -> Restored:
        """Put a backup, given by name or by path, in the place of every user's memory.

        What was forgotten stays so, modes and pauses hold, and the store is kept as a backup.
        """
        restored = restoring.restore(self._database, backup)
        self._daily.look_again()
        self._backlog.worker.forget_errors()
        self._backlog.survey()
        return restored

    @operation
    def delete_backup(self, name: Name) -> Backups:
        """Delete a backup from the data folder, and list those that remain."""
        folder = self._database.backups
        with folder.locked():
            named = [each for each in folder.listed() if each.name == name]
            if not named:
                raise NotFoundError("backups.not_found", backup=name)
            folder.delete(named[0])
        return self.backups()

    def close(self) -> None:
        try:
            super().close()
        finally:
            self._daily.give_up()

    def _chores(self) -> list[Chore]:
        return [*super()._chores(), self._daily.step]

    @cached_property
    def _daily(self) -> DailyBackup:
        return DailyBackup(self._database, self._backlog.worker.is_stopping)

    def _target(self, path: str) -> Path:
        target = local_path(path).expanduser().absolute()
        with translated_errors(target):
            if target.is_dir():
                target /= f"jiyi-{self._database.backups.path_for('manual').name}"
            if target.exists():
                raise InvalidInputError("backups.exists", path=target)
            # Forgetting would not find it there.
            if target.resolve().is_relative_to(self.home.resolve()):
                raise InvalidInputError("backups.inside_home", path=target)
        return target
