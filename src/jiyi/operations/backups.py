"""Backups and restoring one."""

from jiyi.operations.core import Core


class BackupOperations(Core):
    pass
