"""Wires Jiyi into Codex: hooks in `hooks.json`, and the MCP server in `config.toml`."""

import re
import shlex
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import tomlkit

from jiyi.errors import HostError
from jiyi.hosts.wiring.files import ConfigFile, folder_named_by
from jiyi.hosts.wiring.hook_table import Json
from jiyi.hosts.wiring.installer import BLANK_JSON, SERVER, Installer
from jiyi.locales import say

_SERVERS = "mcp_servers"
#: A table of ours, from the line break before it to its last key. Later comments are another's.
_OUR_TABLE = re.compile(
    rf"""(?:\r?\n)? ^\[{_SERVERS}\.{SERVER}(?:\.[^\n]+)?\] [^\n]* \n?
         (?: (?:[ \t]*(?:\#[^\n]*)?\r?\n)* [ \t]*[^\[\#\s][^\n]*\n? )*""",
    re.MULTILINE | re.VERBOSE,
)
#: PowerShell takes the typographic ones for quotes too.
_SINGLE_QUOTE = re.compile("['‘’‚‛]")
_PLAIN_WORD = re.compile(r"[\w.:\\-]+")


class _Codex(Installer):
    name = "codex"

    def folder(self) -> Path:
        return folder_named_by("CODEX_HOME") or Path.home() / ".codex"

    def hooks_file(self) -> ConfigFile:
        return ConfigFile(self.folder() / "hooks.json", BLANK_JSON)

    def hook_groups(self, command: list[str]) -> dict[str, Json]:
        line = for_powershell(command) if sys.platform == "win32" else shlex.join(command)
        handler = {"type": "command", "command": line}
        # Codex would cut the middle out of a block. Jiyi's own settings bound it.
        giving = {"hooks": [handler | {"additionalContextLimit": 0}]}
        groups = dict.fromkeys(("SessionStart", "UserPromptSubmit", "SubagentStart"), giving)
        return groups | {event: {"hooks": [handler]} for event in ("Stop", "SessionEnd")}

    def servers_file(self) -> ConfigFile:
        return ConfigFile(self.folder() / "config.toml", "")

    def servers(self, file: ConfigFile) -> Any:
        return _parsed(file).get(_SERVERS, {})

    def set_server(self, file: ConfigFile, server: Json | None) -> None:
        expected = _parsed(file)
        expected.setdefault(_SERVERS, {}).pop(SERVER, None)
        newline = "\r\n" if "\r\n" in file.text else "\n"
        text = _OUR_TABLE.sub(lambda table: _left_by(table, newline), file.text)
        if server is not None:
            expected[_SERVERS][SERVER] = server
            table = tomlkit.dumps({_SERVERS: {SERVER: server}})
            text += (f"\n{table}" if text else table).replace("\n", newline)
        try:
            is_right = {_SERVERS: {}} | tomllib.loads(text) == expected
        except tomllib.TOMLDecodeError:
            is_right = False
        if not is_right:
            raise file.unusual()
        file.text = text

    def obstacles(self) -> Iterator[str]:
        file = self.servers_file()
        if _parsed(file).get("features", {}).get("hooks") is False:
            yield say("agents.hooks_off", path=file.path, setting="hooks = false")


def for_powershell(command: list[str]) -> str:
    """Codex runs a hook in the session's shell. A line that needs no quotes suits cmd as well."""
    if all(map(_PLAIN_WORD.fullmatch, command)):
        return " ".join(command)
    doubled = (_SINGLE_QUOTE.sub(r"\g<0>\g<0>", word) for word in command)
    return "& " + " ".join(f"'{word}'" for word in doubled)


def _left_by(table: re.Match[str], newline: str) -> str:
    """A line break, if the table took the only one between two lines of the owner's."""
    before, after = table.string[: table.start()], table.string[table.end() :]
    is_joining = before and after and not before.endswith("\n") and after[0] not in "\r\n"
    return newline if is_joining else ""


def _parsed(file: ConfigFile) -> Json:
    try:
        return tomllib.loads(file.text)
    except tomllib.TOMLDecodeError as error:
        raise HostError("agents.invalid", path=file.path, cause=error) from error


_INSTALLER = _Codex()
install = _INSTALLER.install
uninstall = _INSTALLER.uninstall
is_installed = _INSTALLER.is_installed
problems = _INSTALLER.problems
wired_home = _INSTALLER.wired_home
