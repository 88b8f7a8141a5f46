import json
import sqlite3
from contextlib import closing

import pytest

from jiyi.hosts.hooks.state import Session

HOSTS = ("dsh", "claude-code", "codex")
PURGE = ("uninstall", "--all", "--purge")
THEIRS = b'{"theirs": true}'


@pytest.fixture
def used(jiyi, home, tmp_path):
    """A machine with every host wired, and something of each kind."""
    for host in HOSTS:
        assert jiyi("install", host).code == 0
    jiyi("turn", "I live in Leeds")
    jiyi("backup")
    jiyi("config", "set", "recall_items", "5")
    Session("chat", "codex", str(tmp_path)).save(home)
    plant(tmp_path / "cache", "granite-107m/centre.npy", ".jiyi-runtime/bin/jiyi")


def plant(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(THEIRS)


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.usefixtures("used")
def test_leaving_unwires_stops_exports_and_lists_but_erases_nothing(jiyi, start_kernel, tmp_path):
    kernel = start_kernel()
    outcome = jiyi("uninstall", "--all", answers=["y"])
    assert outcome.code == kernel.process.wait() == 0
    assert not any(files(tmp_path / name) for name in ("dsh", "claude", "codex"))
    listed = [line for line in outcome.out.splitlines() if line.startswith("  ")]
    kinds = ["Backups", "Memories", "Exports", "Encoder", "Private"]
    assert [line.split()[0] for line in listed] == kinds
    assert "16 bytes" in listed[-1]
    [export] = files(tmp_path / "记忆 home-exports").values()
    assert b"Leeds" in export
    assert "Leeds" in jiyi("facts").out


@pytest.mark.usefixtures("used")
def test_a_purge_asks_first_and_leaves_only_the_exports(jiyi, home, tmp_path):
    before = files(tmp_path)
    assert "--yes" in jiyi(*PURGE).err
    assert files(tmp_path) == before
    assert jiyi(*PURGE, answers=["n", ""]).code == 1
    assert "Leeds" in jiyi("facts").out
    assert jiyi(*PURGE, answers=["y", "y"]).code == 0
    assert [path.parent.name for path in files(tmp_path)] == ["记忆 home-exports"]
    assert not home.exists()


@pytest.mark.usefixtures("used")
def test_a_purge_spares_what_shares_jiyis_folders(jiyi, home, tmp_path):
    plant(home, "thesis.docx", "memory.db.bak", "backups/tax.db", "dsh/a.json", "hooks/pre-push")
    plant(tmp_path / "cache", "minilm-l12/model.bin", "minilm-l12.download/a", "pip/b")
    plant(tmp_path / "elsewhere", "python")
    (tmp_path / "cache/.jiyi-runtime/current").symlink_to(tmp_path / "elsewhere")
    theirs = {path for path, data in files(tmp_path).items() if data == THEIRS}
    ours = {tmp_path / "cache/granite-107m/centre.npy", tmp_path / "cache/.jiyi-runtime/bin/jiyi"}
    assert f"{home} stays" in jiyi(*PURGE, "--yes").out
    assert files(tmp_path).keys() == theirs - ours


def test_another_programs_files_are_not_taken_for_jiyis_by_their_names(jiyi, home, tmp_path):
    plant(home, "settings.json", "kernel.json", "kernel.log", "hindsight.json", "write.lock")
    with closing(sqlite3.connect(home / "memory.db")) as database:
        database.execute("CREATE TABLE messages (text)")
    before = files(tmp_path)
    assert "Nothing else" in jiyi(*PURGE, "--yes").out
    assert files(tmp_path) == before


@pytest.mark.usefixtures("used")
def test_nothing_is_erased_under_a_running_host(jiyi, start_kernel):
    kernel = start_kernel()
    with closing(kernel.connect()) as holding:
        holding.request("GET", "/v1/hold", headers=kernel.headers)
        with holding.getresponse() as held:
            held.read(1)
            assert "still running" in jiyi(*PURGE, "--yes").err
    assert "Leeds" in jiyi("facts").out


@pytest.mark.usefixtures("used")
def test_a_host_that_cannot_be_unwired_holds_up_the_purge_but_no_other_host(jiyi, tmp_path):
    (tmp_path / "dsh/cordis.patch.yml").write_text("- [")
    outcome = jiyi(*PURGE, "--yes")
    assert (outcome.code, "YAML" in outcome.err, files(tmp_path / "codex")) == (1, True, {})
    assert "Leeds" in jiyi("facts").out


def test_a_hosts_other_data_folder_is_named_and_left(jiyi, home, monkeypatch, tmp_path):
    jiyi("install", "dsh")
    jiyi("turn", "hello")
    monkeypatch.setenv("JIYI_HOME", str(tmp_path / "another"))
    assert f"kept its memory in {home}" in jiyi(*PURGE, "--yes").out
    assert (home / "memory.db").exists()


def test_a_linked_package_is_taken_out_of_its_profile_and_its_source_stays(jiyi, tmp_path):
    profile = tmp_path / "dsh/profiles/web"
    plant(tmp_path, "checkout/package.json", "dsh/profiles/web/node_modules/other/index.js")
    (profile / "node_modules/dsh-jiyi").symlink_to(tmp_path / "checkout")

    def manifest(*names):
        return {
            "dependencies": dict.fromkeys(names, "1"),
            "dsh": {"profile": {"bundles": [*names]}},
        }

    (profile / "package.json").write_text(json.dumps(manifest("other", "dsh-jiyi")))
    assert "profiles: web" in jiyi("doctor").out
    assert "removed from DSH" in jiyi("uninstall", "dsh").out
    assert json.loads((profile / "package.json").read_bytes()) == manifest("other")
    assert [path.name for path in (profile / "node_modules").iterdir()] == ["other"]
    assert files(tmp_path / "checkout")


@pytest.mark.parametrize("arguments", [[], ["dsh", "--all"], ["dsh", "--purge"], ["--purge"]])
def test_it_must_be_told_from_where(jiyi, arguments):
    assert jiyi("uninstall", *arguments).code == 2
