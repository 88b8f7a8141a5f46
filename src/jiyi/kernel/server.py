"""Run the kernel: take the folder's lock, listen on loopback, and say where."""

import gc
import json
import logging
import os
import secrets
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import uvicorn
from filelock import BaseFileLock, Timeout

from jiyi import __version__
from jiyi.errors import JiyiError, KernelError, StoreError
from jiyi.kernel.app import Api
from jiyi.kernel.client import ADDRESS_FILE, FAILURE_FILE, STOP_SECONDS, find_kernel, folder_lock
from jiyi.kernel.lifetime import Lifetime
from jiyi.kernel.logs import start_log
from jiyi.memory import Memory
from jiyi.paths import make_private_folder, remove, write_private

log = logging.getLogger(__name__)

#: Long enough for a kernel that is on its way out to let go.
_LOCK_PATIENCE_SECONDS = 0.5
#: How long a request can wait for a busy thread to hand over the interpreter. Python's is 5 ms.
_SWITCH_SECONDS = 0.001
#: Python's 700 would collect garbage several times in every turn.
_ALLOCATIONS_PER_COLLECTION = 20_000


class AlreadyRunningError(KernelError):
    """Another kernel holds the data folder."""


def serve(home: Path, *, for_clients: bool, on_ready: Callable[[str], None]) -> None:
    """Serve until signalled or, `for_clients`, until the last client has gone."""
    lock = folder_lock(home)
    try:
        make_private_folder(home)
        _take_over(home, lock)
        remove(home / ADDRESS_FILE)  # a killed kernel leaves it behind
        remove(home / FAILURE_FILE)
        start_log(home)
    except Timeout:
        raise AlreadyRunningError("errors.kernel_running", home=home) from None
    except OSError as error:
        raise StoreError("errors.store_failed", path=home, cause=error) from error
    try:
        with Memory(home) as memory, listen() as listener:
            memory.warm_up()
            _Server(memory, for_clients, on_ready).run([listener])
    except JiyiError as error:
        log.error("The kernel cannot run: %s", error)
        _leave_word(home, error)
        raise
    finally:
        lock.release()


def _take_over(home: Path, lock: BaseFileLock) -> None:
    """Take the lock, from an older kernel if need be. Raises Timeout if any other has it."""
    older = find_kernel(home)
    if older is None or not older.is_outdated:
        lock.acquire(_LOCK_PATIENCE_SECONDS)
        return
    with suppress(JiyiError):  # another successor may have asked first
        older.call("stop", {})
    try:
        # Already imported and waiting, this one is ahead of any that an old host starts again.
        lock.acquire(STOP_SECONDS)
    except Timeout:
        if find_kernel(home) != older:
            raise
        error = KernelError("errors.kernel_stuck", pid=older.pid)
        _leave_word(home, error)
        raise error from None


def _leave_word(home: Path, error: JiyiError) -> None:
    with suppress(OSError):  # a full disk may be the very cause
        write_private(home / FAILURE_FILE, json.dumps({"error": str(error)}))


def listen() -> socket.socket:
    # asyncio turns Nagle's algorithm off only for sockets that name their protocol. With it on,
    # a reply's body waits 40 ms behind its headers on a connection that is kept alive.
    listener = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    listener.bind(("127.0.0.1", 0))
    listener.listen()
    return listener


class _Server(uvicorn.Server):
    def __init__(self, memory: Memory, for_clients: bool, on_ready: Callable[[str], None]) -> None:
        self._on_ready = on_ready
        self._address_file = memory.home / ADDRESS_FILE
        self._token = secrets.token_urlsafe(32)
        self._lifetime = Lifetime(self._stop if for_clients else None)
        self._api = Api(memory, self._token, self._lifetime, self._stop)
        config = uvicorn.Config(
            self._api.application(),
            http="httptools",
            ws="none",
            lifespan="off",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=600,
            timeout_graceful_shutdown=10,
        )
        super().__init__(config)

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        assert sockets
        url = f"http://127.0.0.1:{sockets[0].getsockname()[1]}"
        address = {"url": url, "token": self._token, "pid": os.getpid(), "version": __version__}
        write_private(self._address_file, json.dumps(address))
        log.info("Jiyi %s is serving at %s", __version__, url)
        sys.setswitchinterval(_SWITCH_SECONDS)
        gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
        gc.freeze()  # or each full collection would walk every imported module, in some turn
        self._on_ready(url)
        self._lifetime.begin()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        with suppress(OSError):  # without the lock, it misleads nobody
            remove(self._address_file)
        self._api.closing.set()
        await super().shutdown(sockets)
        log.info("Stopped")

    def handle_exit(self, sig: int, frame: object) -> None:
        # Uvicorn would raise the signal again afterwards, before the store is closed.
        self._stop()

    def _stop(self) -> None:
        self.should_exit = True
