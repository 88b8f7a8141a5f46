import sqlite3
from contextlib import closing
from pathlib import Path

import pytest


@pytest.fixture
def released(home):
    """The store that release 0.1 wrote, not yet opened by today's code."""
    home.mkdir()
    dump = Path(__file__).with_name("format_0001.sql").read_text(encoding="utf-8")
    with closing(sqlite3.connect(home / "memory.db")) as database:
        database.execute("PRAGMA secure_delete=ON")
        database.execute("PRAGMA journal_mode=WAL")
        database.executescript(dump)
    return home / "memory.db"
