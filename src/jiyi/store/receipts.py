"""What was given to a model, and why. A receipt holds ids and numbers, never text."""

from collections.abc import Collection, Sequence
from typing import Any, Literal, NamedTuple

from sqlalchemy import Connection, Select, func, select, update
from sqlalchemy.dialects.sqlite import insert

from jiyi.store.batches import in_batches
from jiyi.store.schema import receipts

Occasion = Literal["turn", "profile", "tool"]
Cause = Literal[
    "profile", "changed", "due", "continuation", "match", "replacement", "context", "dream"
]
Level = Literal["full", "compressed", "grouped", "protected_overflow"]


class Item(NamedTuple):
    id: str
    cause: Cause
    score: float
    #: For a match: the signals that added most to its score.
    signals: dict[str, float] | None = None


class Receipt(NamedTuple):
    id: str
    #: See `session_key`.
    session: str
    kind: Occasion
    #: The message that was answered, if it was stored.
    message: str | None
    at: int
    characters: int
    tokens: int
    delivered: bool = False
    #: Of the profile, if one was given.
    level: Level | None = None
    items: Sequence[Item] = ()


def add(connection: Connection, user: str, new: Sequence[Receipt]) -> None:
    if new:
        rows = [dict(each._asdict(), user=user) for each in new]
        connection.execute(insert(receipts).on_conflict_do_nothing(), rows)


def newest(
    connection: Connection, user: str, session: str | None, limit: int, offset: int
) -> list[Receipt]:
    """Those of turns and profiles. A tool's result is counted, and is in the host's own log."""
    query = _of_user(user).where(receipts.c.kind != "tool")
    if session:
        query = query.where(receipts.c.session == session)
    return _load(connection, query.order_by(receipts.c.at.desc()).limit(limit).offset(offset))


def of_session(connection: Connection, user: str, session: str) -> list[Receipt]:
    return _load(connection, _of_user(user).where(receipts.c.session == session))


def mark_delivered(connection: Connection, user: str, ids: Collection[str]) -> list[str]:
    statement = update(receipts).where(receipts.c.user == user).values(delivered=True)
    statement = statement.returning(receipts.c.id)
    return [
        key
        for batch in in_batches(ids)
        for key in connection.scalars(statement.where(receipts.c.id.in_(batch)))
    ]


def tokens(connection: Connection, user: str, since: int = 0) -> int:
    query = select(func.sum(receipts.c.tokens)).where(receipts.c.user == user)
    return connection.scalar(query.where(receipts.c.at >= since)) or 0


def _of_user(user: str) -> Select[Any]:
    return select(*(receipts.c[field] for field in Receipt._fields)).where(receipts.c.user == user)


def _load(connection: Connection, query: Select[Any]) -> list[Receipt]:
    rows = connection.execute(query)
    return [Receipt._make((*row[:-1], [Item(*item) for item in row[-1]])) for row in rows]
