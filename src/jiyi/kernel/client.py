"""Call a running kernel. The standard library's client starts fast and never uses a proxy."""

import json
import time
from contextlib import closing
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from filelock import BaseFileLock, FileLock, Timeout

from jiyi import __version__
from jiyi.errors import (
    DisabledError,
    InvalidInputError,
    JiyiError,
    KernelError,
    NotFoundError,
    StaleError,
)
from jiyi.kernel.versions import is_older
from jiyi.locales import system_language

ADDRESS_FILE = "kernel.json"
#: Why the last kernel could not run, for whoever started it without a terminal.
FAILURE_FILE = "kernel.error"
#: In bytes.
BODY_LIMIT = 256 * 1024
BULK_BODY_LIMIT = 16 * 1024 * 1024
#: How long a kernel may take to answer its last calls and close the store.
STOP_SECONDS = 15

_ERRORS: dict[int, type[JiyiError]] = {
    400: InvalidInputError,
    403: DisabledError,
    404: NotFoundError,
    409: StaleError,
    413: InvalidInputError,
    422: InvalidInputError,
}
_GREETING_SECONDS = 5
_CALL_SECONDS = 3600
_POLL_SECONDS = 0.05
# The only release whose address file does not name it.
_FIRST_VERSION = "0.1.0"


@dataclass(frozen=True)
class Kernel:
    url: str
    token: str
    pid: int
    version: str

    @property
    def is_outdated(self) -> bool:
        return is_older(self.version, than=__version__)

    def call(self, operation: str, arguments: dict[str, Any]) -> dict[str, Any]:
        body = _encoded(_cut_to_fit(arguments) if operation == "turn" else arguments)
        try:
            status, reply = self._request("POST", f"/v1/{operation}", body, _CALL_SECONDS)
        except (OSError, HTTPException, ValueError) as error:
            raise KernelError("errors.kernel_silent", pid=self.pid, cause=error) from error
        if status in (404, 422) and self.is_outdated:  # it may not know the operation or a field
            raise KernelError("install.kernel_old", version=self.version)
        if status != 200:
            raise _ERRORS.get(status, KernelError)("errors.relayed", message=reply["error"])
        return reply

    def is_there(self) -> bool:
        """False if the kernel has closed its port. Asked without the token, to be quick."""
        try:
            return set(self._request("GET", "/health", None, _GREETING_SECONDS)[1]) == {"version"}
        except TimeoutError as error:
            raise KernelError("errors.kernel_silent", pid=self.pid, cause=error) from error
        except (OSError, HTTPException, ValueError, TypeError):
            return False

    def _request(
        self, method: str, path: str, body: bytes | None, seconds: float
    ) -> tuple[int, dict[str, Any]]:
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        headers["Accept-Language"] = system_language()
        with closing(HTTPConnection(urlsplit(self.url).netloc, timeout=seconds)) as connection:
            connection.request(method, path, body, headers if body else {})
            response = connection.getresponse()
            return response.status, json.loads(response.read())


def folder_lock(home: Path) -> BaseFileLock:
    """A kernel holds it for as long as it runs. The system frees it however the kernel ends."""
    return FileLock(home / "kernel.lock", mode=0o600)


def is_locked(home: Path) -> bool:
    try:
        with folder_lock(home).acquire(blocking=False):
            return False
    except Timeout:
        return True


def find_kernel(home: Path) -> Kernel | None:
    """The kernel that serves `home`, if one is running."""
    try:
        address = json.loads((home / ADDRESS_FILE).read_bytes())
        version = str(dict(address).get("version", _FIRST_VERSION))
        kernel = Kernel(address["url"], address["token"], address["pid"], version)
        # The address alone proves nothing: it outlives a kill, and is copied with the folder.
        return kernel if is_locked(home) and kernel.is_there() else None
    except (OSError, ValueError, KeyError, TypeError):
        return None


def stop_kernel(home: Path, kernel: Kernel) -> int:
    """Return once it has closed the store, with the number of hosts that were holding it."""
    holders: int = kernel.call("stop", {}).get("holders", 0)
    deadline = time.monotonic() + STOP_SECONDS
    # The port closes before the store does, so wait for the lock, or for a successor.
    while is_locked(home) and find_kernel(home) in (None, kernel):
        if time.monotonic() > deadline:
            raise KernelError("errors.kernel_stuck", pid=kernel.pid)
        time.sleep(_POLL_SECONDS)
    return holders


def _encoded(arguments: dict[str, Any]) -> bytes:
    return json.dumps(arguments, ensure_ascii=False).encode(errors="replace")


def _cut_to_fit(turn: dict[str, Any]) -> dict[str, Any]:
    """An oversized paste is stored in part, rather than refused."""
    while (size := len(_encoded(turn))) > BODY_LIMIT and turn["text"]:
        kept = len(turn["text"]) * BODY_LIMIT // size
        turn = {**turn, "text": turn["text"][:kept], "partial": True}
    return turn
