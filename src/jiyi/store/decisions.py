"""Choices that no message holds. They name records by id, hold no words and outlive a rebuild."""

import hashlib
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from sqlalchemy import Connection, insert, select

from jiyi.store.batches import in_batches
from jiyi.store.schema import decisions

#: Each with its subject and its choice.
DecisionKind = Literal[
    "mark",  # a record; its importance
    "answer",  # a question; a hash of the option
    "asked",  # a question; the session in which it was put
    "quoted",  # a message; the clause of it that a model had admitted as a fact
    "archived",  # a record; the one that was named, and took it along
    "unarchived",  # a record that was named
    "review",  # a proposal or a dream; approved, rejected or waiting
    "verdict",  # a judgement; who ruled, and how
    "concern",  # a promise; done, dropped or open
    "surfaced",  # a promise or a dream that the model was given
    "quizzed",  # a record; the kind of question and the score
    "distilled",  # the last digest of a batch; all of them
    "spent",  # a day; tokens that were reserved, or the difference once they are known
    "called",  # a day; that a call to a model is under way, its cause of failure, or nothing
    "pushed",  # a document and the key of a bank; what the bank has of it, if anything
    "workspace",  # a workspace; its mode
    "moved",  # a workspace; the one that took its memory
    "paused",  # a session's key; on or off
    "muted",  # a session's key, in which the reply that is due must not be kept
    "failed",  # a message; the stage and the cause, or nothing once it has succeeded
]


class Decision(NamedTuple):
    kind: DecisionKind
    subject: str
    choice: str
    at: int


@lru_cache(maxsize=1024)
def session_key(session: str) -> str:
    """A session's name may hold words, so what outlives its messages holds this."""
    return hashlib.sha256(session.encode()).hexdigest()[:16]


def add(connection: Connection, user: str, new: Sequence[Decision]) -> list[int]:
    rows = [dict(decision._asdict(), user=user) for decision in new]
    return sorted(connection.scalars(insert(decisions).returning(decisions.c.serial), rows))


def load(connection: Connection, user: str, serials: list[int] | None = None) -> list[Decision]:
    query = select(*(decisions.c[field] for field in Decision._fields))
    query = query.where(decisions.c.user == user).order_by(decisions.c.serial)
    queries = [query.where(decisions.c.serial.in_(batch)) for batch in in_batches(serials or ())]
    return [Decision(*row) for each in queries or [query] for row in connection.execute(each)]
