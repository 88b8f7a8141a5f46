"""Backups, and what came of checking or restoring one."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

#: "replaced" is the store as a restore found it. So is "damaged", which cannot be restored.
Reason = Literal["daily", "migration", "manual", "replaced", "damaged"]


@dataclass(frozen=True, slots=True)
class Backup:
    name: str
    path: str
    reason: Reason
    taken_at: datetime
    bytes: int


@dataclass(frozen=True, slots=True)
class Backups:
    #: Newest first.
    backups: list[Backup]


@dataclass(frozen=True, slots=True)
class Verified:
    path: str
    #: Of all users.
    records: int
    #: When memory last changed in it.
    changed_at: datetime | None


@dataclass(frozen=True, slots=True)
class Restored(Verified):
    #: Records of the backup that had been forgotten since, and were left out.
    left_out: int
    #: The workspaces whose mode was set after the backup, and still holds.
    modes_kept: list[str]
    #: What the store held until now. None if it held nothing.
    replaced: Backup | None
