"""Records that a backup holds and the store does not, since an earlier backup was restored.

The store's own erasure cannot know of them, though they may repeat or rest on what it erased.
"""

import json
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager

import numpy as np
from sqlalchemy import Connection, func, select

from jiyi.mind.echoes import Echoes
from jiyi.mind.footprint import footprint_of
from jiyi.mind.mind import Mind
from jiyi.store import schema
from jiyi.store.messages import Message


def id_at(connection: Connection, serial: int) -> str | None:
    row = schema.messages.c
    found: str | None = connection.scalar(select(row.id).where(row.serial == serial))
    return found


def parting_of(copy: Connection, id_in_store: Callable[[int], str | None]) -> int | None:
    """The first serial at which the copy has a record of its own, if it has any."""

    def differs(serial: int) -> bool:
        return id_at(copy, serial) != id_in_store(serial)

    last = copy.scalar(select(func.max(schema.messages.c.serial))) or 0
    return bisect_left(range(last), True, key=differs) if differs(last) else None


def going_along(
    copy: Connection, parting: int, user: str, doomed: dict[str, int], erased: Sequence[Message]
) -> list[Message]:
    """The strays that go with the copy's `doomed` records, or with these from the store."""
    with _narrowed(copy, parting, doomed.values()):
        mind = Mind(user, None)
        mind.catch_up(copy)
        echoes = Echoes(copy, mind, np.zeros(mind.index.size, np.bool_))
        retold = [x.id for record in erased for x in echoes.of(record._replace(serial=0))]
        records = footprint_of(copy, mind, [*doomed, *retold]).records
    return [record for record in records if record.serial >= parting]


@contextmanager
def _narrowed(copy: Connection, parting: int, serials: Collection[int]) -> Iterator[None]:
    """Temporary tables hide the real ones, so that a mind loads a few records and not all."""
    copy.exec_driver_sql(
        "CREATE TEMP TABLE derived AS SELECT * FROM main.derived WHERE serial IN ("
        " SELECT serial FROM main.derived WHERE message >= ? UNION"
        " SELECT serial FROM main.derived WHERE message IN (SELECT value FROM json_each(?)))",
        (parting, json.dumps(list(serials))),
    )
    copy.exec_driver_sql("CREATE TEMP TABLE decisions AS SELECT * FROM main.decisions LIMIT 0")
    try:
        yield
    finally:
        copy.exec_driver_sql("DROP TABLE temp.derived")
        copy.exec_driver_sql("DROP TABLE temp.decisions")
