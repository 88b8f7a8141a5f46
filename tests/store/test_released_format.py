import random
import sqlite3
from contextlib import closing

import pytest

from jiyi import Memory
from jiyi.errors import StoreError
from jiyi.store import migrations
from jiyi.store.backups import checksum
from tests.store.harm import damage
from tests.support import files_holding, found, values

HANGAR = "83ac1745b17bfe74"


def assert_whole(memory):
    facts = memory.facts().facts
    assert {"Oslo", "腰果"} < {fact.value for fact in facts}
    assert "Leeds" in values(memory, as_of="2025-01-01T20:00:00+08:00")
    assert [fact.workspace for fact in facts if fact.kind == "rule"] == ["shop"]
    assert (values(memory, user="ann"), found(memory, "zeppelin")) == (["Ann"], ["r5"])
    assert memory.curve(HANGAR).importance == 5
    assert (memory.status().messages, memory.status().open_questions) == (7, 0)
    assert [x.mode for x in memory.workspaces().workspaces if x.workspace == "office"] == [
        "work_only"
    ]
    assert memory.ingest([{"text": "my locker is K-417", "session": "s6", "ref": "r6"}]).stored == 0
    assert memory.check().damage == []


def format_of(path):
    with closing(sqlite3.connect(path)) as database:
        return database.execute("SELECT version_num FROM alembic_version").fetchone()[0]


@pytest.mark.usefixtures("released")
def test_a_released_store_opens_whole_after_one_backup_in_its_own_format(home):
    for _ in range(2):
        with Memory(home) as memory:
            assert_whole(memory)
            (backup,) = [x for x in memory.backups().backups if x.reason != "daily"]
    assert (backup.reason, format_of(backup.path)) == ("migration", "0001")


@pytest.mark.usefixtures("released")
def test_the_backup_in_the_released_format_can_be_restored(home):
    with Memory(home, background=False) as memory:
        memory.turn("I moved to Paris")
        memory.restore(memory.backups().backups[0].name)
        assert_whole(memory)


def test_a_store_that_cannot_be_backed_up_is_not_migrated(home, released, monkeypatch):
    def fail(*_):
        raise OSError("disk full")

    monkeypatch.setattr(checksum, "record", fail)
    with pytest.raises(StoreError, match="disk full"):
        Memory(home)
    assert (format_of(released), list((home / "backups").iterdir())) == ("0001", [])


def test_a_released_store_with_a_little_damage_is_set_aside_and_still_opens(home, released):
    damage(released, "data[data.rindex(b'ann')] = 0x62")  # in an index
    with Memory(home, background=False) as memory:
        assert [each.reason for each in memory.backups().backups] == ["damaged"]
        assert "Oslo" in values(memory)
    assert format_of(released) == migrations.CURRENT_FORMAT


def test_forgetting_reaches_what_only_a_backup_in_the_released_format_holds(
    home, released, tmp_path
):
    with Memory(tmp_path / "other") as other:
        other.turn("hello")
        foreign = other.backup()
    with Memory(home, background=False) as memory:
        memory.restore(foreign.path)
        memory.forget([memory.turn("the hangar code word is zeppelin").id])
    assert files_holding(home, "zeppelin") == []


def test_forgetting_thousands_of_old_rows_leaves_no_bytes(home, released):
    sizes = random.Random(1).choices([0, 5, 40, 300, 900, 5000], [5, 9, 9, 4, 2, 1], k=4000)
    rows = [
        (100 + n, f"{n:016x}", f"{'gone' if n % 3 else 'kept'}印记{n} " * (1 + size // 16))
        for n, size in enumerate(sizes)
    ]
    with closing(sqlite3.connect(released)) as database, database:
        database.execute("PRAGMA secure_delete=ON")
        database.executemany(
            "INSERT INTO messages VALUES (?1, ?2, 'owner', 1, 0, 0, 0, 0, ?1, 0, 'assistant',"
            " substr(?3, 1, 11), NULL, NULL, substr(?3, 1, 11), NULL, ?3)",
            rows,
        )
        database.execute(
            "INSERT INTO derived SELECT NULL, 'owner', 'analysis', serial, 1,"
            " (SELECT data FROM derived WHERE serial = 9) FROM messages WHERE serial >= 100"
        )
    with Memory(home, background=False) as memory:
        doomed = [key for _, key, text in rows if text.startswith("gone")]
        for half in (doomed[::2], [*doomed[1::2], HANGAR]):
            assert memory.forget(half).erased == len(half)
        assert files_holding(home, "gone印记") == files_holding(home, "zeppelin") == []
        (backup,) = memory.backups().backups
        assert sorted(files_holding(home, "kept印记")) == [backup.name, "memory.db"]
        assert memory.verify_backup(backup.name).records == 7 + len(rows) - len(doomed)
    assert format_of(backup.path) == "0001"
