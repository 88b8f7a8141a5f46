"""The replies in a live conversation."""

import operator
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from jiyi.results.records import Block, Fact, Hit
from jiyi.store.receipts import Cause, Level


@dataclass(frozen=True, slots=True)
class Recalled:
    profile: Block
    recall: Block


@dataclass(frozen=True, slots=True)
class Turn(Recalled):
    captured: list[Fact]
    #: The stored message. None if it was stored before, forgotten, empty or off the record.
    id: str | None
    #: How fully the profile was given, if it was.
    level: Level | None
    #: For `delivered`.
    receipt: str | None
    #: The switches that are off, so that a host can follow a change.
    switched_off: list[str]


@dataclass(frozen=True, slots=True)
class Ingested:
    stored: int
    skipped: int
    #: The refs of the messages that could not be processed, which the status shows. Not in JSON
    #: when there are none.
    failed: Annotated[list[str], Field(exclude_if=operator.not_)]


@dataclass(frozen=True, slots=True)
class Withdrawn:
    """What a host should take out of the conversation."""

    refs: list[str]
    ids: list[str]
    archived: list[str]


@dataclass(frozen=True, slots=True)
class Given:
    id: str
    cause: Cause
    score: float
    signals: dict[str, float] | None
    #: As it is now. None if it has been forgotten.
    record: Hit | None


@dataclass(frozen=True, slots=True)
class Receipt:
    id: str
    at: datetime
    #: What the user said, if it was stored and still is.
    message: Hit | None
    #: "delivered" once the host has shown that the model answered.
    delivery: Literal["unknown", "delivered"]
    characters: int
    #: An estimate.
    tokens: int
    level: Level | None
    items: list[Given]


@dataclass(frozen=True, slots=True)
class Receipts:
    receipts: list[Receipt]


@dataclass(frozen=True, slots=True)
class ToolReply:
    #: For the model.
    text: str
    #: A code such as "module_disabled", if the call failed.
    error: str | None = None
    #: A question for the owner. If they agree, the host repeats the call with `approved`.
    approval: str | None = None


@dataclass(frozen=True, slots=True)
class CommandReply:
    #: For the owner.
    text: str
