import json
import sqlite3
import sys
from contextlib import closing

import pytest

from jiyi import Memory
from jiyi.encoder.catalogue import MODELS
from tests.kernel.releases import kernel_of
from tests.store.harm import damage
from tests.support import PATIENCE


def fault(jiyi, part):
    outcome = jiyi("doctor", "--json")
    finding = json.loads(outcome.out)[part]
    assert (outcome.code, finding["level"]) == (1, "fault")
    return finding["detail"]


@pytest.mark.usefixtures("real_encoder", "either_way")
def test_a_sound_installation_passes(jiyi):
    jiyi("install", "dsh")
    outcome = jiyi("doctor")
    assert outcome.code == 0
    assert [line[0] for line in outcome.out.splitlines()] == ["✓"] * 4


def test_what_is_merely_not_set_up_is_a_note_with_its_command(jiyi, monkeypatch):
    monkeypatch.setenv("JIYI_ENCODER", "default")
    findings = jiyi("doctor", "--json").json
    assert "jiyi install encoder" in findings["encoder"]["detail"]
    assert "jiyi install dsh" in findings["dsh"]["detail"]


def test_an_unreadable_store_with_no_backup_comes_with_its_remedy(jiyi, home):
    home.mkdir()
    (home / "memory.db").write_bytes(b"not a database" * 100)
    assert "jiyi restore FILE" in fault(jiyi, "store")
    assert jiyi("status").code == jiyi("serve").code == jiyi("restore", "--yes").code == 1


@pytest.mark.usefixtures("either_way")
@pytest.mark.parametrize("how", ["header", "middle", "data[data.index(b'\"act\"')] = 0x7B"])
def test_damage_leads_to_the_newest_sound_backup(jiyi, home, how):
    jiyi("turn", "I live in Leeds")
    sound, broken = (jiyi("backup", "--json").json for _ in range(2))
    jiyi("rebuild")  # everything is now in the file, and nothing in its log
    damage(broken["path"], "cut short")
    damage(home / "memory.db", how)
    assert f"Run `jiyi restore {sound['name']}`" in fault(jiyi, "store")
    assert jiyi("restore", sound["name"], "--yes").code == 0
    assert jiyi("doctor", "--json").json["store"]["level"] == "ok"
    assert "Leeds" in jiyi("facts").out


def test_a_store_that_was_emptied_is_noticed(jiyi, home):
    jiyi("turn", "I live in Leeds")
    jiyi("backup")
    (home / "memory.db").write_bytes(b"")
    jiyi("turn", "hello")
    assert "jiyi restore" in jiyi("doctor", "--json").json["store"]["detail"]


def test_a_restore_shows_the_backup_and_asks_first(jiyi, monkeypatch):
    jiyi("turn", "I live in Leeds")
    name = jiyi("backup", "--json").json["name"]
    jiyi("turn", "I moved to Oslo")
    assert "--yes" in jiyi("restore").err
    monkeypatch.setattr("jiyi.cli.asking.has_terminal", lambda: True)
    declined = jiyi("restore", stdin=b"n\n")
    assert (declined.code, name in declined.err, "Oslo" in jiyi("facts").out) == (1, True, True)
    assert "To undo this" in jiyi("restore", stdin=b"y\n").out
    assert "Oslo" not in jiyi("facts").out


def test_backups_are_listed_and_verified_while_the_store_is_unreadable(jiyi, home):
    assert "no backups yet" in jiyi("backups").out
    jiyi("turn", "hello")
    assert "cannot reach this copy" in jiyi("backup", "副本.db").out
    kept, dropped = (jiyi("backup", "--json").json["name"] for _ in range(2))
    assert jiyi("backups", "delete", dropped).code == 0
    damage(home / "memory.db", "overwritten")
    assert [line.split()[0] for line in jiyi("backups").out.splitlines()] == [kept]
    assert "Records: 1" in jiyi("backups", "verify", "副本.db").out
    assert "The damaged file is now" in jiyi("restore", "副本.db", "-y").out


def test_damage_inside_the_store_is_found(jiyi, home):
    with Memory(home) as memory:
        memory.turn("hello", user="ann")
    with closing(sqlite3.connect(home / "memory.db", isolation_level=None)) as database:
        database.execute("PRAGMA writable_schema=ON")
        database.execute(
            "UPDATE sqlite_master SET sql = replace(sql, ', id)', ', role)')"
            " WHERE name = 'messages_by_id'"
        )
    assert "The database is damaged" in fault(jiyi, "store")


def test_a_broken_encoder_names_the_folder_to_delete(jiyi, monkeypatch):
    monkeypatch.setenv("JIYI_ENCODER", "default")
    MODELS["default"].folder.mkdir(parents=True)
    assert f"Delete {MODELS['default'].folder}" in fault(jiyi, "encoder")
    assert jiyi("turn", "hello").code == 0


def test_an_older_kernel_is_a_fault_that_fix_mends(jiyi, home):
    with kernel_of("0.1.9", home) as older:
        assert "jiyi doctor --fix" in fault(jiyi, "kernel")
        assert jiyi("doctor", "--fix", "--json").json["kernel"]["level"] == "ok"
        assert older.wait(PATIENCE) == 0
    jiyi("stop")


def test_an_import_does_not_open_the_store_under_an_older_kernel(jiyi, home, tmp_path):
    (tmp_path / "notes.md").write_text("- I like tea\n", encoding="utf-8")
    with kernel_of("0.1.9", home) as older:
        assert jiyi("import", str(tmp_path / "notes.md")).code == 0
        assert older.wait(PATIENCE) == 0
    jiyi("stop")


def test_fix_leaves_a_newer_kernel_and_a_newer_shell_alone(jiyi, home, tmp_path):
    jiyi("install", "dsh")
    manifest = tmp_path / "dsh/dsh-jiyi/package.json"
    manifest.write_text('{"version": "0.10.0"}')
    with kernel_of("0.10.0", home) as newer:
        findings = json.loads(jiyi("doctor", "--fix", "--json").out)
        assert newer.poll() is None
    assert all("newer than this command" in findings[part]["detail"] for part in ("kernel", "dsh"))
    assert manifest.read_text() == '{"version": "0.10.0"}'


@pytest.mark.parametrize("host", ["dsh", "claude-code", "codex"])
def test_fix_mends_a_moved_interpreter_and_keeps_the_hosts_data_folder(
    jiyi, monkeypatch, tmp_path, host
):
    with monkeypatch.context() as earlier:
        earlier.setattr(sys, "executable", str(tmp_path / "gone" / "python"))
        assert jiyi("install", host).code == 0
    assert f"jiyi install {host}" in fault(jiyi, host)
    with monkeypatch.context() as elsewhere:
        elsewhere.setenv("JIYI_HOME", str(tmp_path / "another"))
        told = jiyi("doctor", "--fix").err
    assert "is renewed" in told
    assert ("trust them again" in told) == (host == "codex")
    assert jiyi("doctor", "--json").json[host]["level"] == "ok"


def test_fix_renews_a_stale_shell_and_installs_nothing_new(jiyi, tmp_path):
    jiyi("doctor", "--fix")
    assert not any((tmp_path / name).exists() for name in ("dsh", "claude", "codex"))
    jiyi("install", "dsh")
    (tmp_path / "dsh/dsh-jiyi/index.js").write_text("// of an earlier version")
    assert "does not match" in fault(jiyi, "dsh")
    assert jiyi("doctor", "--fix").code == 0


def test_a_bad_setting_is_a_fault_that_config_can_mend(jiyi, home):
    home.mkdir()
    (home / "settings.json").write_text('{"recall_items": 999}')
    assert "recall_items" in fault(jiyi, "store")
    jiyi("config", "unset", "recall_items")
    assert jiyi("doctor").code == 0
