import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import URL, create_engine

from jiyi import Memory
from jiyi.errors import StoreError
from jiyi.store import migrations
from jiyi.store.schema import metadata
from tests.support import stored

NEWER = "UPDATE alembic_version SET version_num = '0999'"


def definitions(path):
    with closing(sqlite3.connect(path)) as database:
        rows = database.execute("SELECT name, sql FROM sqlite_master WHERE sql IS NOT NULL")
        return {name: re.sub(r"\s", "", sql) for name, sql in rows if name != "alembic_version"}


def test_the_migrations_give_exactly_the_declared_schema(home, tmp_path):
    Memory(home).close()
    engine = create_engine(URL.create("sqlite", database=str(tmp_path / "declared.db")))
    with engine.begin() as connection:
        metadata.create_all(connection)
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
    engine.dispose()
    assert definitions(home / "memory.db") == definitions(tmp_path / "declared.db")


def test_the_current_format_is_the_last_migration():
    scripts = ScriptDirectory(str(Path(migrations.__file__).parent))
    assert scripts.get_heads() == [migrations.CURRENT_FORMAT]


def test_a_migration_that_fails_leaves_nothing_half_made(home, monkeypatch):
    def upgrade_and_fail(connection, upgrade=migrations.upgrade):
        upgrade(connection)
        raise OSError("disk full")

    with monkeypatch.context() as patch:
        patch.setattr(migrations, "upgrade", upgrade_and_fail)
        with pytest.raises(StoreError, match="disk full"):
            Memory(home)
    assert definitions(home / "memory.db") == {}


@pytest.mark.parametrize("crashed", [False, True], ids=["closed", "crashed"])
def test_a_newer_store_is_refused_untouched(home, tmp_path, crashed):
    Memory(home).close()
    copy = tmp_path / "copy"
    with closing(sqlite3.connect(home / "memory.db", isolation_level=None)) as database:
        database.execute(NEWER)
        if crashed:
            shutil.copytree(home, copy, ignore=shutil.ignore_patterns("*-shm"))
    folder = copy if crashed else home

    def contents():
        files = folder.glob("memory.db*")
        return {path.name: path.read_bytes() for path in files if path.suffix != ".db-shm"}

    before = contents()
    with pytest.raises(StoreError, match=r"newer Jiyi \(format 0999\)"):
        Memory(folder)
    assert contents() == before


def test_a_file_that_is_no_database_is_refused_untouched(home):
    home.mkdir()
    (home / "memory.db").write_bytes(b"not a database" * 100)
    with pytest.raises(StoreError, match="not a database"):
        Memory(home)
    assert (home / "memory.db").read_bytes() == b"not a database" * 100


def test_a_folder_name_is_never_read_as_part_of_a_url(tmp_path):
    for text in ("first", "second"):
        with Memory(tmp_path / "100%25 #a&mode=ro") as memory:
            memory.turn(text)
            kept = stored(memory)
    assert kept == ["first", "second"]


def test_the_event_log_is_numbered_per_user_and_holds_no_words(memory, home):
    memory.turn("hello", user="ann")
    said = memory.turn("I live in Leeds")
    memory.mark(said.id)
    memory.forget([said.id])
    with closing(sqlite3.connect(home / "memory.db")) as database:
        events = database.execute("SELECT user, number, kind, subjects FROM events").fetchall()
    assert events == [
        ("ann", 1, "stored", "[1]"),
        ("owner", 1, "stored", "[2]"),
        ("owner", 2, "decided", "[1]"),
        ("owner", 3, "decided", "[2]"),
        ("owner", 4, "erased", "[2]"),
    ]
