"""Memory as a person looks through it."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

from jiyi.results.records import Hit


@dataclass(frozen=True, slots=True)
class Card:
    record: Hit
    importance: int
    weight: float
    #: The characters of the text that match the query, each run as its start and end.
    highlights: list[tuple[int, int]]
    #: The folder that it never leaves, as that is sealed or off.
    seal: str | None


@dataclass(frozen=True, slots=True)
class Cards:
    cards: list[Card]
    #: How many there are in all. None for a search, which gives only the best.
    total: int | None


@dataclass(frozen=True, slots=True)
class Day:
    day: date
    messages: int
    facts: int


@dataclass(frozen=True, slots=True)
class Activity:
    #: Oldest first, with the quiet days too.
    days: list[Day]


@dataclass(frozen=True, slots=True)
class EncoderState:
    state: Literal["ready", "resting", "loading", "unavailable"]
    #: The encoder's name, or why it is not ready.
    detail: str
    #: The share that has arrived, while it is downloaded.
    downloaded: float | None
    #: False if the settings ask for keywords only.
    wanted: bool


@dataclass(frozen=True, slots=True)
class Pulse:
    #: It grows with every change to the user's memory.
    revision: int
    #: The proposals, questions, judgements, dreams and due concerns that wait for the owner.
    awaiting: int
    encoder: EncoderState
    #: Why background work last failed, until it succeeds again.
    background_error: str | None
