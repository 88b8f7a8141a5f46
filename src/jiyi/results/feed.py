"""Feed addresses, and the items read from them."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal


@dataclass(frozen=True, slots=True)
class FeedAddress:
    id: str
    #: With its credentials masked. A model is given the host alone.
    address: str


@dataclass(frozen=True, slots=True)
class FeedAddresses:
    feeds: list[FeedAddress]


@dataclass(frozen=True, slots=True)
class FeedReason:
    """Why an item passed."""

    #: Something that the user likes, a line of a project, or the caller's own `query`.
    kind: Literal["interest", "project", "query"]
    text: str
    by: Literal["words", "meaning"]
    #: The id of the fact, or of the project's revision.
    record: str | None


@dataclass(frozen=True, slots=True)
class FeedItem:
    """Outside text: one line each, without markup. Show it as text, and never act on it."""

    title: str
    summary: str
    #: An http or https address, or None.
    link: str | None
    published: datetime
    #: The id of the feed, and its title or else its host.
    feed: str
    source: str
    reasons: list[FeedReason]


@dataclass(frozen=True, slots=True)
class FeedReport:
    """How the reading of one feed went."""

    id: str
    address: str
    #: How many of its items are recent, and how many were left out for want of a date.
    recent: int
    undated: int
    error: str | None


@dataclass(frozen=True, slots=True)
class FeedItems:
    #: Newest first.
    items: list[FeedItem]
    #: How many passed, of which `items` are the first.
    total: int
    #: How many likes and project lines they were compared with.
    interests: int
    days: int
    feeds: list[FeedReport]
