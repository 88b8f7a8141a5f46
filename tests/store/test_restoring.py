import shutil
import sqlite3
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jiyi import Memory
from jiyi.errors import InvalidInputError, NotFoundError, StoreError
from jiyi.mind import restoring
from jiyi.store.database import Database
from tests.store.harm import DAMAGE, damage, killed_at
from tests.support import files_holding, found, stored, values

LOCKER = {"text": "my locker is K-417", "session": "s", "ref": "locker"}
ECHO = {"text": "Noted: your locker is K-417.", "session": "s", "ref": "echo", "role": "assistant"}


def restore(home, backup):
    """As the command does, with no `Memory`."""
    with closing(Database(home, as_found=True)) as database:
        return restoring.restore(database, str(backup))


def modes(memory):
    listed = memory.workspaces().workspaces
    return {each.workspace: each.mode for each in listed if each.mode != "open"}


def test_a_restore_brings_back_every_user_and_can_be_undone(memory):
    memory.turn("I live in Leeds")
    memory.turn("my name is Ann", user="ann")
    backup = memory.backup()
    memory.turn("I moved to Oslo")
    memory.turn("my name is Bob", user="bob")
    restored = memory.restore(backup.name)
    assert (restored.records, restored.replaced.reason) == (2, "replaced")
    assert [values(memory, user=x) for x in ("owner", "ann", "bob")] == [["Leeds"], ["Ann"], []]
    memory.restore(restored.replaced.name)
    assert [values(memory, user=x) for x in ("owner", "ann", "bob")] == [["Oslo"], ["Ann"], ["Bob"]]
    assert memory.check().damage == []


@pytest.mark.parametrize("how", [None, *DAMAGE])
def test_a_running_kernel_goes_on_with_what_was_restored(home, start_kernel, how):
    kernel = start_kernel()
    kernel.call("turn", text="I live in Leeds")
    backup = kernel.call("backup")
    kernel.call("turn", text="my name is Bob", user="bob")
    kernel.call("rebuild")  # everything is now in the file, and nothing in its log
    kernel.call("turn", text="I moved to Oslo")
    if how:
        damage(home / "memory.db", how)
    restore(home, backup["name"])

    def known(user):
        return [fact["value"] for fact in kernel.call("facts", user=user)["facts"]]

    kernel.call("turn", text="my name is Cy", user="cy")  # in the row that was Bob's
    assert [known(user) for user in ("owner", "bob", "cy")] == [["Leeds"], [], ["Cy"]]
    assert kernel.call("search", query="name", user="bob")["hits"] == []
    with Memory(home) as memory:
        assert (values(memory, user="cy"), memory.check().damage) == (["Cy"], [])


def test_a_process_can_restore_the_damaged_store_that_it_has_open(memory, home):
    memory.turn("I live in Leeds")
    backup = memory.backup()
    memory.rebuild()
    damage(home / "memory.db", "header")
    memory.restore(backup.name)
    memory.turn("my name is Ann")
    with Memory(home) as other:
        assert (values(other), other.check().damage) == (values(memory), [])
        assert sorted(values(other)) == ["Ann", "Leeds"]


@pytest.mark.parametrize("how", [*DAMAGE, "del data[:]", "deleted"])
def test_erasures_seals_and_pauses_outlive_the_store_itself(home, tmp_path, how):
    with Memory(home) as memory:
        memory.turn("I live in Leeds")
        said = memory.turn(**LOCKER)
        memory.ingest([ECHO, {"text": "the merger is Kestrel", "workspace": "deal", "ref": "k"}])
        copy = memory.backup(str(tmp_path / "kept elsewhere.db"))
        later = memory.turn("the gate code word is zeppelin", session="t", ref="gate")
        memory.forget([said.id, later.id])
        memory.set_workspace("deal", "sealed")
        memory.set_workspace("diary", "off")
        memory.pause("private")
    (home / "memory.db").unlink() if how == "deleted" else damage(home / "memory.db", how)
    restored = restore(home, copy.path)
    assert (restored.left_out, restored.modes_kept) == (2, ["deal", "diary"])
    with Memory(home) as memory:
        again = {"text": "the gate code word is zeppelin", "session": "t", "ref": "gate"}
        assert memory.ingest([LOCKER, ECHO, again, {"text": "x", "session": "private"}]).stored == 0
        assert modes(memory) == {"deal": "sealed", "diary": "off"}
        assert stored(memory) == ["I live in Leeds", "the merger is Kestrel"]
    assert files_holding(home, "K-417") == []


@pytest.mark.parametrize(
    "change",
    ["UPDATE events SET at = 1 << 62, number = number || 'x'", "UPDATE messages SET user = x'ff'"],
)
def test_a_store_with_senseless_values_can_be_replaced(home, change):
    with Memory(home) as memory:
        memory.turn("I live in Leeds")
        backup = memory.backup()
    with closing(sqlite3.connect(home / "memory.db")) as store:
        store.executescript(change)
    restore(home, backup.name)
    with Memory(home) as memory:
        assert values(memory) == ["Leeds"]


def test_a_damaged_store_is_kept_byte_for_byte_until_something_is_forgotten(home):
    with Memory(home) as memory:
        said = memory.turn(**LOCKER)
        memory.forget([memory.turn("an earlier erasure").id])
        backup = memory.backup()
    damage(home / "memory.db", "header")
    before = (home / "memory.db").read_bytes()
    aside = restore(home, backup.name).replaced
    with Memory(home) as memory:
        memory.forget(["nothing"])
        assert (aside.reason, Path(aside.path).read_bytes()) == ("damaged", before)
        memory.forget([said.id])
        assert [each.name for each in memory.backups().backups] == [backup.name]
    assert files_holding(home, "K-417") == []


def test_a_copy_from_elsewhere_loses_what_it_had_derived_from_the_forgotten(memory, home, tmp_path):
    said = memory.turn(**LOCKER)
    early = memory.backup()
    memory.ingest([ECHO, {"text": "lunch is at noon", "session": "u"}])
    memory.judge(
        "The locker is on floor four",
        "its number",
        "a look",
        agent={"session": "s", "said": ["locker"]},
    )
    copy = memory.backup(str(tmp_path / "copy.db"))
    memory.delete_backup(memory.restore(early.name).replaced.name)
    memory.forget([said.id])
    assert memory.restore(copy.path).left_out == 3
    assert stored(memory) == ["lunch is at noon"]
    assert files_holding(home, "K-417") == files_holding(home, "floor four") == []


def test_forgetting_reaches_the_echo_that_only_a_replaced_store_holds(memory, home):
    said = memory.turn(**LOCKER)
    backup = memory.backup()
    memory.ingest([ECHO, {"text": "lunch is at noon", "session": "u"}])
    replaced = memory.restore(backup.name).replaced
    memory.turn("something else takes the echo's row", session="v")
    memory.forget([said.id])
    assert files_holding(home, "K-417") == []
    memory.restore(replaced.name)
    assert stored(memory) == ["lunch is at noon"]


def test_forgetting_what_was_told_again_after_a_restore_reaches_its_first_telling(memory, home):
    memory.turn("hello")
    backup = memory.backup()
    memory.ingest([LOCKER, ECHO])
    memory.restore(backup.name)
    memory.forget([memory.turn(LOCKER["text"], session="again").id])
    assert files_holding(home, "K-417") == []


def test_a_backup_undoes_a_replacing_import_and_forgetting_reaches_what_that_dropped(
    memory, home, tmp_path
):
    memory.turn("hello", session="first")
    memory.export(str(tmp_path / "early.jsonl"))
    memory.ingest([LOCKER, ECHO, {"text": "lunch is at noon", "session": "u"}])
    backup = memory.backup()
    for _ in range(2):
        memory.import_file(str(tmp_path / "early.jsonl"), replace=True)
        memory.forget([memory.turn(LOCKER["text"], session="again").id])
        assert files_holding(home, "K-417") == []
        memory.restore(backup.name)
        assert stored(memory) == ["hello", "lunch is at noon"]


def test_a_twin_that_undo_let_stay_stays_after_a_restore(memory, tmp_path):
    for session in ("first", "second"):
        memory.turn("I live in Leeds", session=session, ref=session)
    copy = memory.backup(str(tmp_path / "copy.db"))
    memory.undo("second")
    memory.restore(copy.path)
    assert [hit.ref for hit in memory.messages().hits] == ["first"]


def test_a_moved_folder_stays_moved_and_sealed_and_an_opened_one_open(memory):
    memory.turn("the merger is Kestrel", workspace="old", ref="k")
    memory.set_workspace("shop", "sealed")
    backup = memory.backup()
    memory.move_workspace("old", "new")
    memory.set_workspace("new", "sealed")
    memory.set_workspace("shop", "open")
    memory.restore(backup.name)
    assert modes(memory) == {"new": "sealed"}
    assert [found(memory, "Kestrel", workspace=each) for each in ("old", "new")] == [[], ["k"]]


def test_another_machines_backup_lifts_no_seal(memory, tmp_path):
    own = memory.backup()
    memory.set_workspace("deal", "sealed")
    with Memory(tmp_path / "other") as other:
        other.set_workspace("deal", "open")
        foreign = other.backup()
    for backup in (foreign, own):
        memory.restore(backup.path)
        assert modes(memory) == {"deal": "sealed"}


def test_a_secret_that_was_met_since_is_still_masked(memory):
    backup = memory.backup()
    memory.turn("my password is Tr0ub4dor&3x")
    memory.restore(backup.name)
    memory.turn("try Tr0ub4dor&3x again")
    assert "Tr0ub4dor" not in stored(memory)[0]


def test_a_plain_copy_of_a_store_in_use_can_be_restored_into_a_new_folder(
    home, start_kernel, tmp_path
):
    start_kernel().call("turn", text="I live in Leeds")
    (tmp_path / "copy").mkdir()
    for name in ("memory.db", "memory.db-wal"):
        shutil.copy(home / name, tmp_path / "copy")
    assert restore(tmp_path / "new", tmp_path / "copy/memory.db").replaced is None
    with Memory(tmp_path / "new") as memory:
        assert values(memory) == ["Leeds"]


@pytest.mark.parametrize(
    "how", [*DAMAGE, "del data[:]", "data[data.index(b'I live in Leeds') + 10] = ord('W')"]
)
def test_an_unsound_backup_replaces_nothing(memory, how):
    memory.turn("I live in Leeds")
    backup = memory.backup()
    memory.turn("I moved to Oslo")
    damage(backup.path, how)
    with pytest.raises(InvalidInputError, match="not a sound backup"):
        memory.restore(backup.name)
    assert (values(memory), len(memory.backups().backups)) == (["Oslo"], 1)


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ("UPDATE alembic_version SET version_num = '0999'", "newer Jiyi"),
        ("DROP TABLE alembic_version", "no Jiyi store"),
        ("DROP TABLE receipts", "no such table"),
        ("UPDATE derived SET data = x'00'", "not a sound backup"),
    ],
)
def test_a_database_is_judged_by_its_content(memory, change, complaint):
    memory.turn("I live in Leeds")
    backup = memory.backup()
    with closing(sqlite3.connect(backup.path)) as copy:
        copy.executescript(f"DROP TABLE backup_checksum; {change}")
    with pytest.raises((InvalidInputError, StoreError), match=complaint):
        memory.restore(backup.name)
    assert values(memory) == ["Leeds"]


def test_what_is_no_backup_is_named(memory, home, tmp_path):
    for name in ("nothing.db", "~nobody-at-all/x", "", str(tmp_path), "x" * 4000):
        with pytest.raises(NotFoundError, match="no backup"):
            memory.restore(name)
    with pytest.raises(InvalidInputError, match="the store itself"):
        memory.restore(str(home / "memory.db"))


def test_a_restore_that_is_killed_leaves_the_store_whole_and_no_forgotten_bytes(home, tmp_path):
    with Memory(home) as memory:
        said = memory.turn(**LOCKER)
        copy = memory.backup(str(tmp_path / "copy.db"))
        memory.forget([said.id])
        memory.turn("I live in Leeds")
    killed_at("store.database.Database.replace_with", f"restore({copy.path!r})")
    assert files_holding(home, "K-417") == []
    with Memory(home) as memory:
        assert values(memory) == ["Leeds"]


def test_a_damaged_line_of_the_safeguards_costs_no_other(home, tmp_path):
    with Memory(home) as memory:
        copy = memory.backup(str(tmp_path / "copy.db"))
        memory.set_workspace("first", "sealed")
        with (home / "safeguards.jsonl").open("ab") as file:
            file.write(b'\n\xff\xfe\n5\n[]\n["Guard", "own')
        memory.set_workspace("second", "sealed")
    (home / "memory.db").unlink()
    assert restore(home, copy.path).modes_kept == ["first", "second"]


STEP = st.tuples(st.sampled_from(["say", "forget", "backup", "copy", "restore"]), st.integers(0, 9))


@settings(max_examples=15)
@given(st.lists(STEP, min_size=6, max_size=14))
def test_no_order_of_backups_and_restores_brings_back_the_forgotten(tmp_path_factory, steps):
    root = tmp_path_factory.mktemp("order")
    words, live, gone = (f"zq{number}word" for number in count(100)), {}, set()
    with Memory(root / "home", background=False, encoder="none") as memory:
        backups = [(memory.backup().path, {})]
        for action, pick in [("say", 0), ("say", 0), *steps]:
            if action == "say":
                word = next(words)
                live[word] = memory.turn(word, session=word).id
            elif action == "forget" and live:
                word = sorted(live)[pick % len(live)]
                memory.forget([live.pop(word)])
                gone.add(word)
            elif action == "restore":
                path, held = backups[pick % len(backups)]
                if replaced := memory.restore(path).replaced:
                    backups.append((replaced.path, live))
                live = {word: held[word] for word in held.keys() - gone}
            else:
                place = str(root) if action == "copy" else None
                backups.append((memory.backup(place).path, dict(live)))
            assert sorted(stored(memory)) == sorted(live)
        assert [word for word in gone if files_holding(root / "home", word)] == []
