import sqlite3
import threading
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest

from jiyi import Memory, clock
from jiyi.errors import InvalidInputError, NotFoundError, StoreError
from jiyi.store import log
from jiyi.store.backups import checksum, daily, folder
from tests.store.harm import DAMAGE, damage, killed_at
from tests.support import eventually, files_holding, stored

LOCKER = "my locker is K-417"


@pytest.fixture
def pass_time(monkeypatch):
    ahead = timedelta()

    def advance(**span):
        nonlocal ahead
        ahead += timedelta(**span)

    for module in (daily, folder, log):
        monkeypatch.setattr(module, "now", lambda: clock.now() + ahead)
    monkeypatch.setattr(daily, "_SECONDS_BETWEEN_LOOKS", 0)
    return advance


@pytest.fixture
def still(home):
    """Its chores run only when the test runs them."""
    with Memory(home, background=False) as memory:
        yield memory


def run_daily(memory):
    while memory._daily.step():
        pass
    return reasons(memory)


def reasons(memory):
    return [backup.reason for backup in memory.backups().backups]


def files(home):
    return sorted(path.name for path in (home / "backups").iterdir())


def test_a_backup_taken_during_writes_holds_whole_transactions(memory):
    done = threading.Event()

    def write():
        while not done.is_set():
            memory.ingest([{"text": f"parcel {n} " * 200} for n in range(10)])

    writer = threading.Thread(target=write)
    writer.start()
    try:
        eventually(lambda: memory.messages().total >= 300)
        backups = [memory.backup() for _ in range(3)]
    finally:
        done.set()
        writer.join()
    counts = [memory.verify_backup(backup.name).records for backup in backups]
    assert min(counts) >= 300
    assert [count % 10 for count in counts] == [0, 0, 0]


def test_a_backup_is_one_private_file_with_the_stores_permissions(memory, home, tmp_path):
    memory.turn(LOCKER)
    elsewhere = tmp_path / "别处 100%"
    elsewhere.mkdir()
    own, copy = memory.backup(), memory.backup(str(elsewhere))
    assert memory.verify_backup(copy.path).records == memory.verify_backup(own.name).records == 1
    assert (files(home), [path.name for path in elsewhere.iterdir()]) == ([own.name], [copy.name])
    assert {Path(each.path).stat().st_mode for each in (own, copy)} == {
        (home / "memory.db").stat().st_mode
    }


def test_a_backup_overwrites_nothing_and_does_not_hide_from_forgetting(memory, home, tmp_path):
    (tmp_path / "taken").write_text("mine")
    with pytest.raises(InvalidInputError, match="exists already"):
        memory.backup(str(tmp_path / "taken"))
    with pytest.raises(InvalidInputError, match="inside the data folder"):
        memory.backup(str(home / "copy.db"))
    with pytest.raises(StoreError, match="missing cannot be written"):
        memory.backup(str(tmp_path / "missing" / "copy.db"))
    assert (tmp_path / "taken").read_text() == "mine"


def test_only_a_backup_can_be_deleted_as_one(memory):
    backup = memory.backup()
    with pytest.raises(NotFoundError):
        memory.delete_backup("../memory.db")
    assert memory.delete_backup(backup.name).backups == []


def test_a_daily_backup_is_taken_once_a_day_and_only_after_a_change(still, pass_time):
    still.turn("day one")
    assert run_daily(still) == []
    pass_time(hours=2)
    assert run_daily(still) == ["daily"]
    pass_time(days=3)
    assert run_daily(still) == ["daily"]
    still.turn("day four")
    assert run_daily(still) == ["daily"] * 2
    still.turn("later that day")
    assert run_daily(still) == ["daily"] * 2


def test_five_daily_backups_are_kept_and_all_of_the_owners(still, pass_time):
    still.backup()
    for number in range(7):
        still.turn(f"day {number}")
        pass_time(days=1)
        run_daily(still)
        pass_time(seconds=1)
    kept = [still.verify_backup(each.name).records for each in still.backups().backups]
    assert kept == [7, 6, 5, 4, 3, 0]


def test_what_restores_replaced_is_kept_for_thirty_days_however_many_follow(still, pass_time):
    still.turn("hello")
    backup = still.backup()
    for _ in range(6):
        still.restore(backup.name)
    assert reasons(still).count("replaced") == 6
    pass_time(days=31)
    assert "replaced" not in run_daily(still)


def test_the_worker_takes_the_daily_backup(memory, pass_time):
    memory.turn("hello")
    pass_time(hours=2)
    memory.turn("hello again")
    assert eventually(lambda: reasons(memory)) == ["daily"]


def test_a_chore_that_fails_is_reported_and_holds_up_no_other(memory):
    def fail():
        raise ZeroDivisionError

    steps = list(range(50))
    memory._backlog.worker.add(fail, lambda: bool(steps) and steps.pop() >= 0)
    eventually(lambda: not steps)
    assert memory.health().background_error == "ZeroDivisionError"


def test_a_damaged_store_pushes_out_no_backup_and_is_reported(home, pass_time):
    with Memory(home, background=False) as memory:
        memory.turn("hello", user="ann")
    damage(home / "memory.db", "data[data.rindex(b'ann')] = 0x62")  # in an index
    pass_time(hours=2)
    with Memory(home) as memory:
        assert "jiyi doctor" in eventually(lambda: memory.health().background_error)
        assert reasons(memory) == []


def test_a_restore_ends_the_report_of_the_damage(home, pass_time):
    with Memory(home, background=False) as memory:
        memory.turn("hello", user="ann")
        sound = memory.backup().name
    damage(home / "memory.db", "data[data.rindex(b'ann')] = 0x62")
    pass_time(hours=2)
    with Memory(home) as memory:
        eventually(lambda: memory.health().background_error)
        memory.restore(sound)
        assert memory.health().background_error is None
        eventually(lambda: "daily" in reasons(memory))


@pytest.mark.parametrize("steps", [1, 2, 3])
def test_closing_during_a_daily_backup_leaves_no_half_file(home, pass_time, steps):
    with Memory(home, background=False) as memory:
        memory.turn(LOCKER)
        pass_time(hours=2)
        assert all(memory._daily.step() for _ in range(steps))
        assert files(home) != []
    assert files(home) == []


def test_the_long_step_of_a_daily_backup_ends_when_the_worker_stops(still, home, pass_time):
    still.turn(LOCKER)
    pass_time(hours=2)
    still._backlog.worker.stop()
    assert (still._daily.step(), files(home)) == (False, [])


def test_what_a_kill_leaves_of_a_backup_is_never_listed_and_is_cleared_away(still, home):
    said = still.turn(LOCKER)
    killed_at("store.backups.checksum.record", "backup()")
    assert (len(files(home)), reasons(still)) == (1, [])
    still.forget([said.id])
    assert files(home) == []


@pytest.mark.parametrize("steps", [1, 2, 3])
def test_forgetting_during_a_daily_backup_leaves_no_bytes(still, home, pass_time, steps):
    said = still.turn(LOCKER)
    pass_time(hours=2)
    assert all(still._daily.step() for _ in range(steps))
    with Memory(home, background=False) as other:
        other.forget([said.id])
    assert files_holding(home, "K-417") == []
    assert (run_daily(still), run_daily(still)) == ([], ["daily"])
    assert files_holding(home, "K-417") == []


def test_forgetting_waits_for_a_backup_that_is_about_to_be_published(memory, home, monkeypatch):
    said = memory.turn(LOCKER)
    forgetting = threading.Thread(target=memory.forget, args=[[said.id]])

    def forget_first(*arguments, record=checksum.record):
        forgetting.start()
        eventually(lambda: stored(memory) == [])
        assert memory.turn("turns go on meanwhile").id
        record(*arguments)

    monkeypatch.setattr(checksum, "record", forget_first)
    backup = memory.backup()
    forgetting.join()
    assert files_holding(home, "K-417") == []
    assert memory.verify_backup(backup.name).records == 0


@pytest.mark.parametrize("way", ["forget", "undo", "retract"])
def test_every_way_of_erasing_reaches_the_backups_and_leaves_them_sound(memory, home, way):
    memory.turn("I live in Leeds", session="other")
    said = memory.turn("我的储物柜是 K-417", session="秘密会话", ref="ref-417")
    memory.ingest([{"text": "记下了，K-417", "role": "assistant", "session": "秘密会话"}])
    backups = [memory.backup(), memory.backup()]
    assert {each.name for each in backups} < set(files_holding(home, "K-417"))
    if way == "retract":
        memory.turn("don't remember that", session="秘密会话")
    else:
        memory.forget([said.id]) if way == "forget" else memory.undo("秘密会话")
    assert [files_holding(home, words) for words in ("K-417", "储物柜", "ref-417")] == [[]] * 3
    assert [memory.verify_backup(each.name).records for each in backups] == [1, 1]


@pytest.mark.parametrize(
    "function",
    [
        "mind.sweeping.Sweeper.finish",
        "store.database.Database.scrub",
        "store.backups.blanking.blank",
        "store.backups.checksum.adjust",
    ],
)
def test_an_erasure_that_a_kill_cut_short_is_finished_at_the_next_start(home, function):
    with Memory(home) as memory:
        said = memory.turn(LOCKER)
        backup = memory.backup()
    killed_at(function, f"forget(['{said.id}'])")
    assert backup.name in files_holding(home, "K-417")
    with Memory(home, background=False) as memory:
        assert files_holding(home, "K-417") == []
        assert memory.verify_backup(backup.name).records == 0


@pytest.mark.parametrize("how", DAMAGE)
def test_a_backup_too_damaged_to_be_cleaned_is_deleted_by_a_forget(memory, home, how):
    said = memory.turn(LOCKER)
    sound, broken = memory.backup(), memory.backup()
    damage(broken.path, how)
    memory.forget([said.id])
    assert files(home) == [sound.name]


def test_a_backup_that_is_in_use_is_reported_and_cleaned_by_the_next_forget(
    memory, home, monkeypatch
):
    monkeypatch.setattr("jiyi.store.connections.PATIENCE_SECONDS", 0.05)
    said = memory.turn(LOCKER)
    _, busy = memory.backup(), memory.backup()
    with closing(sqlite3.connect(busy.path, isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        with pytest.raises(StoreError, match="a backup still holds them"):
            memory.forget([said.id])
    assert files_holding(home, "K-417") == [busy.name]
    memory.forget([said.id])
    assert (files_holding(home, "K-417"), len(files(home))) == ([], 2)
