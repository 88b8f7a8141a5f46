"""Installing, uninstalling and checking, for a host that takes hooks and an MCP server."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from jiyi.errors import HostError
from jiyi.hosts.wiring.files import ConfigFile, save_together
from jiyi.hosts.wiring.hook_table import MODULE, Json, set_hooks
from jiyi.locales import say
from jiyi.paths import as_typed, local_path

SERVER = "jiyi"
BLANK_JSON = "{}\n"


class Installer(ABC):
    #: As the command line spells it.
    name: str

    @abstractmethod
    def folder(self) -> Path:
        """The host's configuration folder, found the way the host finds it."""

    @abstractmethod
    def hooks_file(self) -> ConfigFile: ...

    @abstractmethod
    def hook_groups(self, command: list[str]) -> dict[str, Json]: ...

    @abstractmethod
    def servers_file(self) -> ConfigFile: ...

    @abstractmethod
    def servers(self, file: ConfigFile) -> Any:
        """The table of MCP servers in the file."""

    @abstractmethod
    def set_server(self, file: ConfigFile, server: Json | None) -> None: ...

    @abstractmethod
    def obstacles(self) -> Iterator[str]:
        """The owner's own settings that keep the hooks from running."""

    def install(self, jiyi_home: Path) -> Path:
        """Wire Jiyi in, and return the host's folder. Safe to repeat.

        Raises HostError, with nothing changed, if a file cannot be edited safely.
        """
        save_together(self._wired(jiyi_home))
        return self.folder()

    def uninstall(self) -> bool:
        """Remove the hooks and the server, but no memories. Returns whether any was there."""
        return self.is_installed() and save_together(self._unwired())

    def is_installed(self) -> bool:
        try:
            return any(file.is_changed for file in self._unwired())
        except HostError:  # somebody else's broken file is no concern of Jiyi's
            return self._is_mentioned()

    def problems(self, jiyi_home: Path) -> list[str] | None:
        """What keeps the host from using the memory in `jiyi_home`, each with its remedy.

        None means that Jiyi is not installed there.
        """
        if not self.is_installed():
            return None
        try:
            stale = [file.path for file in self._wired(jiyi_home) if file.is_changed]
            told = [say("agents.stale", path=x, data=jiyi_home, host=self.name) for x in stale]
            return [*told, *self.obstacles()]
        except HostError as error:
            return [str(error)]

    def wired_home(self) -> Path | None:
        """The data folder that the host uses, if its configuration still says."""
        try:
            server = self._server(self.servers_file())
        except HostError:
            return None
        home = server.get("env", {}).get("JIYI_HOME") if _is_ours(server) else None
        return local_path(home) if isinstance(home, str) and home else None

    def _wired(self, jiyi_home: Path) -> list[ConfigFile]:
        # Not resolved: behind a virtual environment's link is a Python that lacks Jiyi.
        python, home = (as_typed(str(Path(x).absolute())) for x in (sys.executable, jiyi_home))
        # The flags keep the modules of the project that the user has open off the import path.
        run = ["-E", "-P", "-m"]
        hooks, servers = self.hooks_file(), self.servers_file()
        set_hooks(hooks, self.hook_groups([python, *run, MODULE, self.name, home]))
        present = self._server(servers)
        if present and not _is_ours(present):
            raise HostError("agents.name_taken", path=servers.path, name=SERVER)
        variables = present.get("env", {}) | {"JIYI_HOME": home}
        server = present | {"command": python, "args": [*run, "jiyi", "mcp"], "env": variables}
        if server != present:
            self.set_server(servers, server)
        return [servers, hooks]

    def _unwired(self) -> list[ConfigFile]:
        hooks, servers = self.hooks_file(), self.servers_file()
        set_hooks(hooks, {})
        if _is_ours(self._server(servers)):
            self.set_server(servers, None)
        return [hooks, servers]

    def _server(self, file: ConfigFile) -> Json:
        servers = self.servers(file)
        server = servers.get(SERVER, {}) if isinstance(servers, dict) else None
        if not isinstance(server, dict) or not isinstance(server.get("env", {}), dict):
            raise file.unusual()
        return server

    def _is_mentioned(self) -> bool:
        try:
            return MODULE in self.hooks_file().text
        except HostError:
            return False


def _is_ours(server: Json) -> bool:
    """Also one that the owner added by hand, as `jiyi mcp`."""
    words = f"{server.get('command')} {server.get('args')}"
    return "jiyi" in words and "'mcp'" in words
