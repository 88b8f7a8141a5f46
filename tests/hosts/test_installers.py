import json
import sys
import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jiyi.errors import HostError
from jiyi.hosts import claude_code, codex
from jiyi.hosts.files import write_in_place
from jiyi.hosts.wiring import json_text

CLAUDE, SERVERS = "claude 配置/settings.json", "claude 配置/.claude.json"
HOOKS, TOML = "codex 配置/hooks.json", "codex 配置/config.toml"
THEIRS = '{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"说 done"}]}]}, "n": 1.50}'


def host_of(name):
    return codex if name.startswith("codex") else claude_code


def save(path, content):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (CLAUDE, THEIRS),
        (CLAUDE, '\ufeff{\r\n\t"model": "opus"\r\n}\r\n'),
        (SERVERS, '{\n  "mcpServers": {\n    "a": {"command": "b"}\n  },\n  "x": "\\u00e9"\n}'),
        (HOOKS, THEIRS),
        (TOML, 'model = "m"'),
        (TOML, '# 备注\r\nmodel = "m"\r\n\r\n[mcp_servers.other]\r\ncommand = "x" # why\r\n\r\n'),
    ],
)
def test_an_install_can_be_repeated_and_undone_byte_for_byte(tmp_path, home, name, text):
    host = host_of(name)
    save(tmp_path / name, text)
    before = files_in(tmp_path)
    assert (host.is_installed(), host.problems(home), host.uninstall()) == (False, None, False)
    host.install(home)
    installed = files_in(tmp_path)
    host.install(home)
    assert (files_in(tmp_path), host.problems(home)) == (installed, [])
    assert host.uninstall()
    assert files_in(tmp_path) == before


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (CLAUDE, "{ // a comment\n}"),
        (CLAUDE, "[]"),
        (CLAUDE, '{"hooks": {"Stop": {}}}'),
        (CLAUDE, "{}".encode("utf-16")),
        (SERVERS, '{"mcpServers": []}'),
        (SERVERS, '{"mcpServers": {"jiyi": {"command": "another"}}}'),
        (HOOKS, '{"hooks": 1}'),
        (TOML, "model ="),
        (TOML, 'mcp_servers = { other = { command = "x" } }'),
    ],
)
def test_a_file_that_cannot_be_edited_safely_is_refused(tmp_path, home, name, content):
    save(tmp_path / name, content)
    before = files_in(tmp_path)
    with pytest.raises(HostError, match=Path(name).name):
        host_of(name).install(home)
    assert not host_of(name).uninstall()
    assert files_in(tmp_path) == before


@pytest.mark.parametrize("name", [CLAUDE, SERVERS, HOOKS, TOML])
@pytest.mark.parametrize("text", ["", "\r\n", "\ufeff \n"])
def test_a_blank_file_counts_as_none(tmp_path, home, name, text):
    save(tmp_path / name, text)
    host_of(name).install(home)
    assert host_of(name).problems(home) == []


@pytest.mark.parametrize("servers", [None, '{"userID": "a"}'])
def test_a_file_that_cannot_be_written_leaves_the_other_unchanged(
    tmp_path, home, servers, monkeypatch
):
    def write_unless_read_only(path, data):
        if path == tmp_path / CLAUDE:
            raise PermissionError
        write_in_place(path, data)

    save(tmp_path / CLAUDE, THEIRS)
    if servers:
        save(tmp_path / SERVERS, servers)
    before = files_in(tmp_path)
    monkeypatch.setattr("jiyi.hosts.wiring.files.write_in_place", write_unless_read_only)
    with pytest.raises(HostError, match=r"settings\.json"):
        claude_code.install(home)
    assert files_in(tmp_path) == before


@pytest.mark.parametrize("host", [claude_code, codex])
def test_a_moved_interpreter_or_data_folder_is_noticed_and_mended(home, host, monkeypatch):
    assert host.wired_home() is None
    host.install(home)
    assert host.wired_home() == home
    assert len(host.problems(home / "other")) == 2
    monkeypatch.setattr(sys, "executable", str(home / "it's 新" / "python"))
    assert all("jiyi install" in each for each in host.problems(home))
    host.install(home)
    assert host.problems(home) == []


def test_what_the_owner_adds_later_is_kept(tmp_path, home):
    codex.install(home)
    config, hooks = tmp_path / TOML, tmp_path / HOOKS
    later = '\n# Mine\n[hooks.state."a"]\ntrusted_hash = "b"\n'
    own = config.read_text(encoding="utf-8").replace("args =", "tool_timeout_sec = 9\nargs =")
    save(config, own + later)
    table = json.loads(hooks.read_bytes())
    table["hooks"]["Stop"][0]["hooks"].append({"command": "mine"})
    save(hooks, json.dumps(table))
    codex.install(home / "moved")
    assert tomllib.loads(config.read_bytes().decode())["mcp_servers"]["jiyi"]["tool_timeout_sec"]
    codex.uninstall()
    assert config.read_bytes().decode().strip() == later.strip()
    assert json.loads(hooks.read_bytes()) == {"hooks": {"Stop": [{"hooks": [{"command": "mine"}]}]}}


def test_hooks_that_are_switched_off_are_reported(tmp_path, home):
    save(tmp_path / CLAUDE, '{"disableAllHooks": true}')
    save(tmp_path / TOML, "[features]\nhooks = false\n")
    for host in (claude_code, codex):
        host.install(home)
        (problem,) = host.problems(home)
        assert "switched off" in problem


def test_windows_paths_are_quoted_for_powershell_only_where_they_need_it():
    assert codex.for_powershell([r"C:\张三\python.exe", "-m"]) == r"C:\张三\python.exe -m"
    quoted = codex.for_powershell([r"C:\O'Neil $x\python.exe", "D’Arcy"])
    assert quoted == r"& 'C:\O''Neil $x\python.exe' 'D’’Arcy'"


VALUES = st.recursive(
    st.none() | st.integers() | st.text(' ,:"{]\\é', max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("ab,"), inner, max_size=3),
    max_leaves=6,
)


@given(st.dictionaries(st.text("ab"), VALUES, min_size=1), VALUES, st.sampled_from([None, 0, "\t"]))
def test_dropping_what_was_put_gives_back_the_text(values, value, indent):
    text, route = json.dumps(values, indent=indent), ("new", "list", 0)
    edited = json_text.put(text, route, value)
    assert json.loads(edited) == values | {"new": {"list": [value]}}
    assert json_text.drop(edited, route) == text
