"""Records as callers see them."""

from dataclasses import dataclass, field
from datetime import date, datetime
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import PlainSerializer

Sphere = Literal["work", "life"]
FactKind = Literal["name", "identity", "preference", "rule", "promise", "debt", "anchor", "note"]
WrittenKind = Literal[
    "digest", "scene", "portrait", "proposal", "judgement", "project", "persona", "dream"
]
Kind = Literal["message", WrittenKind, FactKind]
#: From "unconfirmed" on, these are the states of what awaits the owner's review.
State = Literal["active", "archived", "unconfirmed", "shelved", "approved", "rejected"]
Problem = Literal["duplicate", "conflict", "stale", "no_source"]


def _as_number(amount: Decimal) -> int | float:
    return int(amount) if amount == amount.to_integral_value() else float(amount)


#: Exact in Python, and a number in JSON.
Amount = Annotated[Decimal, PlainSerializer(_as_number, when_used="json")]


@dataclass(frozen=True, slots=True)
class Dated:
    """A phrase such as "yesterday", and the days that it meant when it was said."""

    phrase: str
    start: date
    end: date


@dataclass(frozen=True, slots=True)
class Hit:
    """A record. A fact stands in the place of the message that it came from."""

    id: str
    #: The caller's own id of the message; for a fact, of its newest source.
    ref: str | None
    kind: Kind
    text: str
    at: datetime
    score: float
    #: "user", "assistant", "guest" (someone else at the keyboard), or a speaker's name.
    by: str
    workspace: str | None
    sphere: Sphere
    topic: str
    #: What it states has since changed.
    outdated: bool = False
    #: Only the start of an oversized message was stored.
    partial: bool = False
    dates: tuple[Dated, ...] = ()
    #: With `explain`: what each signal added to the score.
    why: dict[str, float] | None = None
    state: State = "active"
    #: For a digest, a note, a scene, a portrait or a dream: the ids of what it is about.
    sources: tuple[str, ...] = ()
    #: For a message: the conversation that it was said in.
    session: str | None = None


@dataclass(frozen=True, slots=True)
class Block:
    """The exact text for the model, and what is in it. Both are empty when nothing fits."""

    text: str = ""
    items: list[Hit] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Fact:
    """One statement that holds from `since` up to, and not including, `until`."""

    id: str
    ref: str | None
    kind: FactKind
    value: str
    text: str
    since: datetime
    until: datetime | None
    #: None when it follows the user everywhere.
    workspace: str | None
    sphere: Sphere
    topic: str
    importance: int
    weight: float
    #: The ids of the messages that said it, oldest first.
    sources: list[str]
    polarity: Literal["like", "dislike"] | None
    due: date | None
    #: Positive when the user owes.
    amount: Amount | None
    unit: str | None


@dataclass(frozen=True, slots=True)
class Remembered:
    id: str | None
    captured: list[Fact]


@dataclass(frozen=True, slots=True)
class Hits:
    hits: list[Hit]


@dataclass(frozen=True, slots=True)
class Page(Hits):
    total: int


@dataclass(frozen=True, slots=True)
class Facts:
    facts: list[Fact]


@dataclass(frozen=True, slots=True)
class Erased:
    erased: int


@dataclass(frozen=True, slots=True)
class Changed:
    #: The records that the call made or changed.
    ids: list[str]


@dataclass(frozen=True, slots=True)
class Listing(Page):
    #: Gives the next page of the same snapshot. None on the last.
    cursor: str | None


@dataclass(frozen=True, slots=True)
class Preview:
    """What forgetting or archiving would take."""

    #: The first of the records that were selected, and of those that would go with them.
    selected: list[Hit]
    along: list[Hit]
    #: How many of each kind would go in all.
    counts: dict[str, int]
    #: Give it to `forget` as `expect`, and nothing is erased unless exactly this would be.
    checksum: str


@dataclass(frozen=True, slots=True)
class Evidence:
    """Characters `start` to `end` of an original message."""

    message: str
    ref: str | None
    by: str
    at: datetime
    start: int
    end: int
    words: str


@dataclass(frozen=True, slots=True)
class Lineage:
    record: Hit
    evidence: list[Evidence]
    #: Oldest first, with the record itself among them.
    versions: list[Hit]
    derived: list[Hit]


@dataclass(frozen=True, slots=True)
class Finding:
    problem: Problem
    records: list[Hit]


@dataclass(frozen=True, slots=True)
class Audit:
    #: The first few of each problem.
    findings: list[Finding]
    counts: dict[str, int]
