"""The spans that a written record rests on. They lead to its sources, and erasure follows them."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from sqlalchemy import Column, Connection, insert, select

from jiyi.store.batches import in_batches
from jiyi.store.schema import citations


class Span(NamedTuple):
    """Characters of the message that has the serial `source`."""

    source: int
    start: int
    end: int


class Citation(NamedTuple):
    record: int
    span: Span


def add(connection: Connection, new: Sequence[Citation]) -> None:
    if new:
        rows = [dict(each.span._asdict(), record=each.record) for each in new]
        connection.execute(insert(citations), rows)


def made_by(connection: Connection, records: Collection[int]) -> list[Citation]:
    return _load(connection, citations.c.record, records)


def citing(connection: Connection, sources: Collection[int]) -> list[Citation]:
    return _load(connection, citations.c.source, sources)


def _load(connection: Connection, side: Column[int], serials: Collection[int]) -> list[Citation]:
    query = select(citations.c.record, *(citations.c[field] for field in Span._fields))
    query = query.order_by(citations.c.serial)
    return [
        Citation(record, Span(*span))
        for batch in in_batches(serials)
        for record, *span in connection.execute(query.where(side.in_(batch)))
    ]
