"""A checksum of the rows, which finds what SQLite's own check cannot: a changed byte in a value.

It is a sum, so that blanking a few rows needs no reading of the others, and it lies in the backup,
so that it changes in the same transaction and goes wherever the file is copied.
"""

import sqlite3
import zlib
from collections.abc import Iterable, Iterator

#: The other tables hold tallies, which memory can do without.
_TABLES = ("messages", "derived", "decisions", "citations")
_ROWS_AT_ONCE = 500

#: A query for some of the rows, and its parameters.
Part = tuple[str, tuple[object, ...]]


def parts(copy: sqlite3.Connection) -> Iterator[Part]:
    for table in _present(copy, _TABLES):
        (last,) = copy.execute(f"SELECT coalesce(max(serial), 0) FROM {table}").fetchone()
        query = f"SELECT * FROM {table} WHERE serial > ? AND serial <= ?"
        for start in range(0, last, _ROWS_AT_ONCE):
            yield query, (start, start + _ROWS_AT_ONCE)


def sum_of(copy: sqlite3.Connection, summed: Iterable[Part]) -> int:
    rows = (row for part in summed for row in copy.execute(*part))
    try:
        # Unlike `repr`, `ascii` does not depend on Python's version of Unicode.
        return sum(zlib.crc32(ascii(row).encode()) for row in rows)
    except UnicodeDecodeError as error:  # of a column's name, which is damage like that of a value
        raise sqlite3.OperationalError from error


def record(copy: sqlite3.Connection, total: int) -> None:
    drop(copy)
    copy.execute("CREATE TABLE backup_checksum AS SELECT ? AS total", (total,))


def adjust(copy: sqlite3.Connection, difference: int) -> None:
    copy.execute("UPDATE backup_checksum SET total = total + ?", (difference,))


def is_wrong(copy: sqlite3.Connection) -> bool:
    """A plain copy of the store's file has no checksum, and so no wrong one."""
    if not _present(copy, ["backup_checksum"]):
        return False
    recorded = copy.execute("SELECT total FROM backup_checksum").fetchall()
    return recorded != [(sum_of(copy, parts(copy)),)]


def drop(copy: sqlite3.Connection) -> None:
    copy.execute("DROP TABLE IF EXISTS backup_checksum")


def _present(copy: sqlite3.Connection, tables: Iterable[str]) -> list[str]:
    names = {name for (name,) in copy.execute("SELECT name FROM sqlite_master")}
    return [table for table in tables if table in names]
