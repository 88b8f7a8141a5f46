"""What came of an export or an import."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Exported:
    path: str
    records: int


@dataclass(frozen=True, slots=True)
class Offered:
    """How many of a file's facts wait for the owner, were known, or had been turned down."""

    waiting: int
    known: int
    rejected: int
