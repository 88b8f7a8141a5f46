"""Queries over all of one user's rows, for export and import."""

from collections.abc import Collection, Iterator, Sequence

from sqlalchemy import Connection, bindparam, delete, func, select, update

from jiyi.store import derived as derived_rows
from jiyi.store import messages as message_rows
from jiyi.store.batches import in_batches
from jiyi.store.decisions import Decision
from jiyi.store.messages import Message
from jiyi.store.schema import decisions, messages, uses
from jiyi.store.uses import Use

#: Begins the id of a row that an import replaced: blank like a tombstone, but keeping out nothing.
_DISOWNED = "~"
_ROWS = select(*(messages.c[field] for field in Message._fields))
OWNED = ~messages.c.id.startswith(_DISOWNED)


def stream(
    connection: Connection, user: str, *, live: bool, between: tuple[int, int] | None = None
) -> Iterator[list[Message]]:
    """Batches of records, or of tombstones, in order of arrival."""
    # As an expression, the user cannot lead SQLite to an index that would need all rows sorted.
    query = _ROWS.where(messages.c.user + "" == user, messages.c.live == live, OWNED)
    if between:
        query = query.where(messages.c.at.between(*between))
    for rows in connection.execute(query.order_by(messages.c.serial)).partitions(1000):
        yield [Message(*row) for row in rows]


def seen(connection: Connection, user: str, ids: Collection[str]) -> dict[str, Message]:
    """Records and tombstones by id."""
    query = _ROWS.where(messages.c.user == user)
    return {
        row.id: Message(*row)
        for batch in in_batches(ids)
        for row in connection.execute(query.where(messages.c.id.in_(batch)))
    }


def count_live(connection: Connection, user: str) -> int:
    query = select(func.count()).where(messages.c.user == user, messages.c.live)
    return connection.scalar(query) or 0


def all_uses(connection: Connection, user: str) -> dict[str, Use]:
    query = select(uses.c.record, uses.c["count"], uses.c.last_at).where(uses.c.user == user)
    rows = connection.execute(query.order_by(uses.c.record))
    return {record: Use(times, last_at) for record, times, last_at in rows}


def disown(connection: Connection, records: Sequence[Message]) -> None:
    """Blank records in place and free their ids, each for another of the same length."""
    if not records:
        return
    message_rows.blank(connection, records)
    derived_rows.blank(connection, [record.serial for record in records])
    rows = [{"key": each.serial, "id": f"{_DISOWNED}{each.serial:015x}"} for each in records]
    connection.execute(update(messages).where(messages.c.serial == bindparam("key")), rows)


def remove_decisions(connection: Connection, user: str, unwanted: Collection[Decision]) -> None:
    query = select(decisions.c.serial, *(decisions.c[field] for field in Decision._fields))
    rows = connection.execute(query.where(decisions.c.user == user))
    serials = [serial for serial, *fields in rows if Decision(*fields) in unwanted]
    for batch in in_batches(serials):
        connection.execute(delete(decisions).where(decisions.c.serial.in_(batch)))
