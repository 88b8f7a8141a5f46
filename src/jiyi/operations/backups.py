"""Backups and restoring one."""

from jiyi.arguments import Folder, Name
from jiyi.operations.core import Core
from jiyi.operations.registry import operation
from jiyi.results.backups import Backup, Backups, Restored, Verified


class BackupOperations(Core):
    @operation
    def backups(self) -> Backups:
        """The backups in the data folder, newest first."""
        raise NotImplementedError

    @operation
    def backup(self, path: Folder | None = None) -> Backup:
        """Copy the whole store: into the data folder, or to a new file at `path`."""
        raise NotImplementedError

    @operation
    def verify_backup(self, backup: Folder) -> Verified:
        """Read all of a backup, given by name or by path. It is an error if it is not sound."""
        raise NotImplementedError

    @operation
    def restore(self, backup: Folder) -> Restored:
        """Put a backup, given by name or by path, in the place of every user's memory."""
        raise NotImplementedError

    @operation
    def delete_backup(self, name: Name) -> Backups:
        """Delete a backup from the data folder, and list those that remain."""
        raise NotImplementedError
