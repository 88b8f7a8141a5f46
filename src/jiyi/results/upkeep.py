"""The state of the store as a whole."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal


@dataclass(frozen=True, slots=True)
class Rebuilt:
    messages: int
    facts: int


@dataclass(frozen=True, slots=True)
class Health:
    version: str
    home: str
    encoder: Literal["ready", "resting", "loading", "unavailable"]
    #: The encoder's name, or why it is not ready.
    encoder_detail: str
    #: Messages, of all users, that still await a vector or extraction.
    unembedded: int
    #: Why background work last failed, until it succeeds again.
    background_error: str | None


@dataclass(frozen=True, slots=True)
class SetAside:
    """An item that keeps failing. Nothing else waits for it."""

    id: str
    stage: str
    cause: str
    failures: int
    at: datetime


@dataclass(frozen=True, slots=True)
class Stats:
    #: How many there are of each kind of record. Facts count while they hold.
    kinds: dict[str, int]
    archived: int
    #: The proposals that wait for the owner.
    proposals: int
    open_questions: int
    open_concerns: int


@dataclass(frozen=True, slots=True)
class Configuration:
    values: dict[str, Any]


@dataclass(frozen=True, slots=True)
class Status(Health):
    messages: int
    facts: int
    open_questions: int
    store_bytes: int
    proposals: int
    #: Estimates of what blocks and tool results have added to prompts.
    tokens_added: int
    tokens_added_today: int
    #: What Jiyi's own calls to a model have cost today, and may.
    tokens_spent_today: int
    daily_tokens: int
    set_aside: list[SetAside]
    switched_off: list[str]


@dataclass(frozen=True, slots=True)
class Integrity:
    #: Empty when the store is sound.
    damage: list[str]
