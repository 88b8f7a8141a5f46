"""The hosts that Jiyi can be wired into. Each is imported only when a command needs it."""

from importlib import import_module
from pathlib import Path
from typing import Protocol, cast

#: By the name on the command line.
TITLES = {"dsh": "DSH", "claude-code": "Claude Code", "codex": "Codex"}


class Host(Protocol):
    def install(self, jiyi_home: Path) -> Path: ...
    def uninstall(self) -> bool: ...
    def is_installed(self) -> bool: ...
    def wired_home(self) -> Path | None: ...
    def problems(self, jiyi_home: Path) -> list[str] | None: ...


def host_named(name: str) -> Host:
    return cast("Host", import_module(f"jiyi.hosts.{name.replace('-', '_')}"))
