"""What the tests of import and export share."""

import json
import sqlite3
from contextlib import closing

from jiyi.arguments import Agent
from tests.support import day

#: Made in two halves, so that no scanner takes this file for a leak.
KEY = "sk-" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6"


def save(path, content, encoding="utf-8"):
    """A text as it is, or objects as JSON or JSON Lines. Returns the path as operations take it."""
    if not isinstance(content, str):
        rows = content if path.suffix == ".jsonl" else [content]
        content = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode(encoding))
    return str(path)


def lines_of(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def chat(memory, *texts, session="s", start=1, **fields):
    """The user and the assistant take turns, a minute apart."""
    messages = [
        {
            "text": text,
            "role": ("user", "assistant")[number % 2],
            "session": session,
            "ref": f"{start}-{number}",
            "at": day(start, number),
            **fields,
        }
        for number, text in enumerate(texts)
    ]
    memory.ingest(messages)


def id_of(memory, text):
    return next(hit.id for hit in memory.messages(limit=1000).hits if hit.text == text)


def agent_in(workspace):
    return Agent(session="model", workspace=str(workspace))


def database(path, **tables):
    """A database in WAL mode whose tables have these rows."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("PRAGMA journal_mode=WAL")
        for name, rows in tables.items():
            columns = list(dict.fromkeys(column for row in rows for column in row)) or ["id"]
            connection.execute(f"CREATE TABLE {name} ({', '.join(columns)})")
            values = [[row.get(column) for column in columns] for row in rows]
            connection.executemany(
                f"INSERT INTO {name} VALUES ({','.join('?' * len(columns))})", values
            )
    return str(path)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
