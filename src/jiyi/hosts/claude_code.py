"""Wires Jiyi into Claude Code for all projects: hooks in `settings.json`, and the MCP server."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from jiyi.hosts.wiring import json_text
from jiyi.hosts.wiring.files import ConfigFile, folder_named_by
from jiyi.hosts.wiring.hook_table import Json
from jiyi.hosts.wiring.installer import BLANK_JSON, SERVER, Installer
from jiyi.locales import say

_FOLDER_VARIABLE = "CLAUDE_CONFIG_DIR"
_EVENTS = ("SessionStart", "UserPromptSubmit", "SubagentStart", "Stop", "SessionEnd")


class _ClaudeCode(Installer):
    name = "claude-code"

    def folder(self) -> Path:
        return folder_named_by(_FOLDER_VARIABLE) or Path.home() / ".claude"

    def hooks_file(self) -> ConfigFile:
        return ConfigFile(self.folder() / "settings.json", BLANK_JSON)

    def hook_groups(self, command: list[str]) -> dict[str, Json]:
        # With `args` no shell is involved, so nothing needs quoting on any system.
        group = {"hooks": [{"type": "command", "command": command[0], "args": command[1:]}]}
        own_tools = {"matcher": f"mcp__{SERVER}__.*", **group}
        return dict.fromkeys(_EVENTS, group) | {"PreToolUse": own_tools}

    def servers_file(self) -> ConfigFile:
        folder = folder_named_by(_FOLDER_VARIABLE) or Path.home()
        return ConfigFile(folder / ".claude.json", BLANK_JSON)

    def servers(self, file: ConfigFile) -> Any:
        return file.as_json().get("mcpServers", {})

    def set_server(self, file: ConfigFile, server: Json | None) -> None:
        route = ("mcpServers", SERVER)
        if server is None:
            file.text = json_text.drop(file.text, route)
        else:
            file.text = json_text.put(file.text, route, {"type": "stdio", **server})

    def obstacles(self) -> Iterator[str]:
        file = self.hooks_file()
        if file.as_json().get("disableAllHooks"):
            yield say("agents.hooks_off", path=file.path, setting="disableAllHooks")


_INSTALLER = _ClaudeCode()
install = _INSTALLER.install
uninstall = _INSTALLER.uninstall
is_installed = _INSTALLER.is_installed
problems = _INSTALLER.problems
wired_home = _INSTALLER.wired_home
