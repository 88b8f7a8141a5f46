"""The installer's edits to DSH's home. test_profiles.py shows that DSH accepts them."""

import json
import os
import shutil
import sys

import pytest
import yaml

import jiyi
from jiyi.errors import HostError
from jiyi.hosts import dsh

ENTRY = {"id": "jiyi", "name": "./dsh-jiyi/index.js"}
ROW = "- insert:\n    - id: jiyi\n      name: ./dsh-jiyi/index.js\n"
LAYOUTS = {
    "comments": "# 我的配置 🎉\n\n# no web\n- id: tool-web  # really\n  disabled: true\n# end\n",
    "windows": "\ufeff# mine\r\n- id: a\r\n  config:\r\n    path: 'C:\\张 三'\r\n",
    "javascript": "- id: a\n  disabled: !!js |\n    process.env.A ?? 0\n- id: b\n  x: !!js f()\n",
    "empty list": "# Your patch layer\n[]\n",
    "empty list with a comment": "[]  # nothing yet",
    "spaced empty list": "[ ]\n",
    "indented": "  - id: a\n    disabled: true\n",
    "dash on its own line": "-\n  id: a\n",
    "flow": "[{id: a, disabled: true},  # first\n {id: b}]\n",
    "json": '[\n {\n  "id": "a"\n }\n]',
    "document markers": "---\n- id: a\n...\n",
    "empty list after a marker": "--- []\n",
    "no final newline": "- id: a\n  config:\n    text: |+\n      kept",
    "anchors": "- id: a\n  config: &shared {x: 1}\n- id: b\n  config: *shared\n",
    "other plugins": "- insert:\n  - id: other\n    name: ./other.js\n",
    "settings for jiyi": "- id: jiyi\n  config:\n    deadlineMs: 900\n",
}


@pytest.fixture
def home(tmp_path, monkeypatch):
    folder = tmp_path / "dsh 主页"
    monkeypatch.setenv("DSH_HOME", str(folder))
    monkeypatch.setenv("JIYI_LANGUAGE", "en")
    return folder


@pytest.fixture
def data(tmp_path):
    return tmp_path / "张 三"


@pytest.fixture
def patch(home):
    home.mkdir()
    return home / "cordis.patch.yml"


def rows(patch):
    return yaml.load(patch.read_bytes(), yaml.BaseLoader)


def wiring(home):
    return json.loads((home / "dsh-jiyi" / "install.json").read_bytes())


def rewire(home, /, **changes):
    (home / "dsh-jiyi" / "install.json").write_bytes(json.dumps(wiring(home) | changes).encode())


def snapshot(home):
    return {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}


def test_a_new_home_gets_the_shell_and_is_left_empty_by_uninstalling(home, data):
    assert dsh.install(data) == home
    assert rows(home / "cordis.patch.yml") == [{"insert": [ENTRY]}]
    assert (wiring(home)["python"], wiring(home)["home"]) == (sys.executable, str(data))
    manifest = json.loads((home / "dsh-jiyi" / "package.json").read_bytes())
    assert manifest["version"] == jiyi.__version__

    assert dsh.uninstall()
    assert list(home.iterdir()) == []
    assert not dsh.uninstall()


@pytest.mark.parametrize(("given", "folder"), [("", ".dsh"), (" ", ".dsh"), ("~/other", "other")])
def test_the_home_is_found_as_dsh_finds_it(tmp_path, monkeypatch, given, folder):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    monkeypatch.setenv("DSH_HOME", given)
    assert dsh.dsh_home() == tmp_path / folder


@pytest.mark.parametrize("text", LAYOUTS.values(), ids=LAYOUTS)
def test_the_users_file_gains_one_row_and_comes_back_byte_for_byte(patch, data, text):
    patch.write_bytes(text.encode())
    before = rows(patch)
    dsh.install(data)
    assert rows(patch) == [{"insert": [ENTRY]}, *before]
    assert dsh.problems(data) == []
    dsh.uninstall()
    assert patch.read_bytes() == text.encode()


def test_a_windows_file_keeps_its_mark_and_line_ends(patch, data):
    patch.write_bytes(LAYOUTS["windows"].encode())
    dsh.install(data)
    text = patch.read_bytes().decode()
    assert text.startswith("\ufeff")
    assert text.count("\n") == text.count("\r\n")


@pytest.mark.parametrize("text", ["", "# later\n", "# later", "---\n"])
def test_a_file_without_rows_ends_as_the_empty_list_that_dsh_needs(patch, data, text):
    patch.write_bytes(text.encode())
    dsh.install(data)
    assert rows(patch) == [{"insert": [ENTRY]}]
    dsh.uninstall()
    assert rows(patch) == []
    assert patch.read_bytes().startswith(text.encode())


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"- id: a\n  config: [\n- id: b\n", "line 3"),
        (b"- id: a\n---\n- id: b\n", "line 2"),
        (b"id: a\n", "must be a YAML list"),
        (b"null\n", "must be a YAML list"),
        (b"---\n...\n", "cannot edit safely"),
        ("- id: 我\n".encode("utf-16"), "not UTF-8"),
        (b"- insert:\n  - id: jiyi\n    name: someone-else\n", "another plugin"),
    ],
)
def test_a_file_that_cannot_be_edited_safely_is_refused_untouched(
    home, patch, data, content, cause
):
    patch.write_bytes(content)
    with pytest.raises(HostError, match=cause):
        dsh.install(data)
    assert snapshot(home) == {patch: content}


def test_a_home_that_is_a_file_is_reported(home, data):
    home.write_bytes(b"")
    with pytest.raises(HostError, match="DSH_HOME"):
        dsh.install(data)


def test_installing_again_keeps_the_first_time_and_the_users_config(home, patch, data):
    patch.write_bytes(f"{ROW}      config:\n        deadlineMs: 900\n".encode())
    dsh.install(data)
    rewire(home, installedAt="2020-01-01T00:00:00+00:00")
    text = patch.read_bytes()
    leftover = home / "dsh-jiyi" / "retired.js"
    leftover.write_bytes(b"")

    dsh.install(data)
    assert patch.read_bytes() == text
    assert b"deadlineMs: 900" in text
    assert wiring(home)["installedAt"] == "2020-01-01T00:00:00+00:00"
    assert not leftover.exists()


@pytest.mark.parametrize(
    ("text", "left"),
    [
        (f"{ROW}      config:\n        scope: session\n# next\n- id: a\n", "# next\n- id: a\n"),
        (f"{ROW}    - id: b\n      name: b\n", "- insert:\n    - id: b\n      name: b\n"),
        (f"- id: a\n{ROW}{ROW}# end\n", "- id: a\n# end\n"),
        (f"[{{id: a}}, {json.dumps({'insert': [ENTRY]})}]", "[{id: a}, ]"),
    ],
)
def test_uninstalling_takes_only_jiyis_part_of_an_edited_file(patch, text, left):
    patch.write_bytes(text.encode())
    assert dsh.uninstall()
    assert patch.read_bytes().decode() == left


def test_a_broken_file_stops_uninstalling_before_the_shell_goes(home, patch, data):
    dsh.install(data)
    patch.write_bytes(patch.read_bytes() + b"- [")
    before = snapshot(home)
    with pytest.raises(HostError, match="cannot be read as YAML"):
        dsh.uninstall()
    assert snapshot(home) == before
    assert "cannot be read as YAML" in dsh.problems(data)[0]


@pytest.mark.skipif(os.name == "nt", reason="links and modes need POSIX")
def test_a_linked_private_file_stays_linked_and_private(tmp_path, patch, data):
    real = tmp_path / "dotfiles.yml"
    real.write_bytes(b"[]\n")
    real.chmod(0o600)
    patch.symlink_to(real)
    dsh.install(data)
    assert patch.is_symlink()
    assert (rows(real), real.stat().st_mode & 0o777) == ([{"insert": [ENTRY]}], 0o600)


def test_nothing_is_wrong_where_nothing_is_installed(home, data):
    assert dsh.problems(data) is None


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda home: (home / "cordis.patch.yml").unlink(), "has no row"),
        (lambda home: shutil.rmtree(home / "dsh-jiyi"), "missing or incomplete"),
        (lambda home: (home / "dsh-jiyi" / "install.json").write_bytes(b"{"), "incomplete"),
        (lambda home: (home / "dsh-jiyi" / "index.js").write_bytes(b""), "does not match"),
        (lambda home: (home / "dsh-jiyi" / "tools.json").write_bytes(b"{}"), "does not match"),
        (lambda home: rewire(home, python=str(home / "gone")), "no longer exists"),
        (lambda home: rewire(home, home=str(home / "elsewhere")), "elsewhere"),
    ],
)
def test_damage_is_named_and_mended_by_the_advice_given(home, data, monkeypatch, damage, cause):
    dsh.install(data)
    damage(home)
    [problem] = dsh.problems(data)
    assert cause in problem
    assert "`jiyi install dsh`" in problem
    monkeypatch.setenv("JIYI_LANGUAGE", "zh")
    assert "请运行 `jiyi install dsh`" in dsh.problems(data)[0]
    dsh.install(data)
    assert dsh.problems(data) == []


def test_a_disabled_row_is_reported(patch, data):
    patch.write_bytes(b"- id: jiyi\n  disabled: true\n")
    dsh.install(data)
    [problem] = dsh.problems(data)
    assert "switched off" in problem
