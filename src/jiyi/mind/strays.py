"""Records that a backup holds and the store does not, since a restore or an import replaced them.

The store's own erasure cannot know of them, though they may repeat or rest on what it erased.
"""

import json
from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Connection, func, select

from jiyi.mind.echoes import Echoes
from jiyi.mind.footprint import footprint_of
from jiyi.mind.mind import Mind
from jiyi.search.analysis import analyse
from jiyi.store import schema
from jiyi.store.backups.taking import Reading
from jiyi.store.batches import in_batches
from jiyi.store.exchange import OWNED
from jiyi.store.faults import judging_values
from jiyi.store.messages import Message

_ROW = schema.messages.c


def parting_of(copy: Connection, reading: Reading) -> int | None:
    """The first serial at which the copy has a record of its own, if it has any."""

    def differs(serial: int) -> bool:
        query = select(_ROW.id).where(_ROW.serial == serial)
        with reading() as store:  # apart, so that a fault is laid to the right file
            in_store = store.scalar(query)
        return bool(copy.scalar(query) != in_store)

    with reading() as store:
        replaced = store.scalars(select(_ROW.serial).where(~OWNED)).all()
    held = select(func.min(_ROW.serial)).where(_ROW.live)
    firsts = [copy.scalar(held.where(_ROW.serial.in_(batch))) for batch in in_batches(replaced)]
    last = copy.scalar(select(func.max(_ROW.serial))) or 0
    if differs(last):
        firsts.append(bisect_left(range(last), True, key=differs))
    return min(filter(None, firsts), default=None)


@contextmanager
def mind_of_strays(
    copy: Connection, path: Path, user: str, parting: int, doomed: Collection[int]
) -> Iterator[Mind]:
    """It holds the records from `parting` on, and the `doomed` ones."""
    with _narrowed(copy, parting, doomed):
        mind = Mind(user, None)
        with judging_values(path):
            mind.catch_up(copy)
        yield mind


def going_along(
    copy: Connection, mind: Mind, doomed: Collection[str], erased: Sequence[Message]
) -> list[Message]:
    """What goes with the copy's `doomed` records, or repeats those that the store has `erased`."""
    return footprint_of(copy, mind, [*doomed, *echoes_of(copy, mind, erased)]).records


def echoes_of(
    connection: Connection, mind: Mind, erased: Sequence[Message], *, with_twins: bool = True
) -> list[str]:
    """Ids of the records that repeat `erased` ones. Give it a `mind` that is thrown away after."""
    first = (connection.scalar(select(func.max(_ROW.serial))) or 0) + 1
    guests = [record._replace(serial=serial) for serial, record in enumerate(erased, first)]
    if guests:
        mind.add_records([(record, analyse(record)) for record in guests])
    are_guests = mind.index.serial[: mind.index.size] >= first
    echoes = Echoes(connection, mind, are_guests, with_twins=with_twins)
    retold = [echo.id for record in guests for echo in echoes.of(record)]
    mind.erase([record.serial for record in guests])
    return retold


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
