"""Erase records in a backup, of any format: in place, as the store does."""

import json
import sqlite3
from collections.abc import Collection

from jiyi.store.backups import checksum

#: The columns of text that a tombstone keeps.
_KEPT = ("id", "user", "role", "kind")
_AMONG = "IN (SELECT value FROM json_each(?))"


def live_serials(copy: sqlite3.Connection, user: str, ids: Collection[str]) -> dict[str, int]:
    query = f"SELECT id, serial FROM messages WHERE user = ? AND live AND id {_AMONG}"
    return dict(copy.execute(query, (user, json.dumps(list(ids)))))


def blank(copy: sqlite3.Connection, serials: Collection[int]) -> None:
    chosen = (json.dumps(list(serials)),)
    messages, derived = f"WHERE serial {_AMONG}", f"WHERE message {_AMONG}"
    rows: list[checksum.Part] = [
        (f"SELECT * FROM messages {messages}", chosen),
        (f"SELECT * FROM derived {derived}", chosen),
    ]
    spaces = ", ".join(map(_spaces, _columns_with_words(copy)))
    copy.execute("BEGIN IMMEDIATE")
    with copy:
        before = checksum.sum_of(copy, rows)
        copy.execute(f"UPDATE messages SET live = 0, unread = 0, {spaces} {messages}", chosen)
        copy.execute(
            f"UPDATE derived SET live = 0, data = zeroblob(length(data)) {derived}", chosen
        )
        checksum.adjust(copy, checksum.sum_of(copy, rows) - before)


def _columns_with_words(copy: sqlite3.Connection) -> list[str]:
    columns = copy.execute("SELECT name FROM pragma_table_info('messages') WHERE type = 'TEXT'")
    return [name for (name,) in columns if name not in _KEPT]


def _spaces(column: str) -> str:
    """As many bytes of space. What is null or empty stays so."""
    size = f'length(CAST("{column}" AS BLOB))'
    return f""""{column}" = iif({size}, printf('%*s', {size}, ''), "{column}")"""
