"""Distillation and dreams."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from jiyi.mind.states import Review
from jiyi.results.records import Hit

#: "no_model": no endpoint is set, and no host is connected. "capped": today's tokens are spent.
State = Literal["off", "no_model", "idle", "due", "running", "backing_off", "capped"]


@dataclass(frozen=True, slots=True)
class Job:
    """One call for a host to make to its language model."""

    id: str
    system: str
    prompt: str
    #: None stands for the host's default.
    provider: str | None
    model: str | None
    max_tokens: int
    timeout_s: int


@dataclass(frozen=True, slots=True)
class NextJob:
    job: Job | None
    #: When to ask again, if there is none.
    wait_ms: int


@dataclass(frozen=True, slots=True)
class Distillation:
    state: State
    #: The digests that no model has read.
    waiting: int
    #: The owner has asked for a dream that has not come yet.
    dream_wanted: bool
    tokens_today: int
    daily_tokens: int
    calls_today: int
    #: Why the last call failed, until one succeeds.
    last_failure: str | None
    next_try: datetime | None


@dataclass(frozen=True, slots=True)
class Dream:
    id: str
    guess: str
    basis: str
    links: list[Hit]
    #: "approved" while the owner's confirmation stands.
    state: Review
    #: Something that it links has changed since.
    outdated: bool
    at: datetime
    workspace: str | None


@dataclass(frozen=True, slots=True)
class Dreams:
    dreams: list[Dream]
    total: int
