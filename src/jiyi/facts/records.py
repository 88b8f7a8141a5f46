"""What folding claims produces: facts, their sources, and questions that are still open."""

from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Literal

from jiyi.facts.claims import Kind, Polarity

Reason = Literal[
    "overpayment",  # more was repaid than was owed: settled, reverse
    "mixed_units",  # repaid in something else than was lent: settled
    "missing_amount",  # "paid some of it back": settled
    "which_party",  # a repayment that names nobody: each party that it could be
    "repeated_loan",  # the same loan told again, or a second one: add
    "unclear_correction",  # a fact was put in doubt and is set aside: keep
    "guest",  # said while someone else was typing: adopt
]

#: The option that every question has.
DISMISS = "dismiss"


@dataclass(frozen=True, slots=True)
class Source:
    """The span of a message in which something was said."""

    message_id: str
    start: int
    end: int
    at: datetime
    #: The id that a fact has if this is its first source.
    claim_id: str


@dataclass(slots=True, eq=False)
class Fact:
    """One short statement that holds from `since` up to, and not including, `until`."""

    id: str
    kind: Kind
    value: str
    text: str
    since: datetime
    #: Oldest first.
    sources: list[Source]
    importance: int
    #: None when the fact follows the person everywhere.
    workspace: str | None = None
    until: datetime | None = None
    superseded_by: str | None = None
    #: What the fact is about, such as "home", "job" or "pet:cat".
    slot: str = ""
    polarity: Polarity | None = None
    due: date | None = None
    #: Positive when the user owes.
    amount: Decimal | None = None
    #: A currency sign or the goods; empty for money in a currency that was never named.
    unit: str | None = None
    health: bool = False
    #: For a promise that is over: it was kept, rather than called off.
    fulfilled: bool = False

    def source_in(self, message_id: str) -> Source:
        return next(each for each in reversed(self.sources) if each.message_id == message_id)

    def holds_at(self, moment: datetime) -> bool:
        return self.since <= moment and (self.until is None or moment < self.until)


@dataclass(frozen=True, slots=True)
class Question:
    """An ambiguous statement that waits, in its original words, for one of `options`."""

    id: str
    reason: Reason
    words: str
    message_id: str
    at: datetime
    workspace: str | None
    options: tuple[str, ...]
