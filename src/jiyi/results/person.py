"""Balances, open questions and weights."""

from dataclasses import dataclass
from datetime import datetime

from jiyi.results.records import Amount


@dataclass(frozen=True, slots=True)
class LedgerEntry:
    move: str
    #: What it did to the balance.
    change: Amount
    at: datetime
    source: str


@dataclass(frozen=True, slots=True)
class Balance:
    """What `debtor` owes `creditor`. None stands for the user."""

    debtor: str | None
    creditor: str | None
    amount: Amount
    unit: str
    entries: list[LedgerEntry]


@dataclass(frozen=True, slots=True)
class Ledger:
    balances: list[Balance]


@dataclass(frozen=True, slots=True)
class Question:
    """An ambiguous statement that waits for one of `options`."""

    id: str
    reason: str
    words: str
    at: datetime
    options: list[str]
    #: It has been put to the model.
    asked: bool


@dataclass(frozen=True, slots=True)
class Questions:
    questions: list[Question]


@dataclass(frozen=True, slots=True)
class Point:
    at: datetime
    weight: float


@dataclass(frozen=True, slots=True)
class Curve:
    """A record's weight from when it was first said until now."""

    id: str
    importance: int
    uses: int
    last_used: datetime | None
    points: list[Point]
