"""Holds the kernel for as long as this process lives, and starts another when it is lost."""

import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import TypeVar
from urllib.parse import urlsplit

from jiyi.errors import JiyiError, KernelError
from jiyi.kernel.client import Kernel, find_kernel
from jiyi.kernel.launch import ensure_kernel
from jiyi.settings import load_settings

T = TypeVar("T")

_SHORTEST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 0.25, 30
#: A kernel that dies sooner is crashing, and its restarts keep slowing down.
_STABLE_SECONDS = 10


class Tether:
    def __init__(self, home: Path) -> None:
        self._home = home
        self._starting = threading.Lock()

    def hold(self) -> None:
        threading.Thread(target=self._keep_holding, daemon=True).start()

    def use(self, work: Callable[[Kernel], T]) -> T:
        """`work` must be safe to repeat: it gets a second try if the kernel fails under it."""
        kernel = self._kernel()
        with suppress(KernelError):
            return work(kernel)
        return work(self._kernel())

    def _kernel(self) -> Kernel:
        with self._starting:
            if load_settings(self._home).auto_start:
                return ensure_kernel(self._home)
        if kernel := find_kernel(self._home):
            return kernel
        raise KernelError("dsh.kernel_down")

    def _keep_holding(self) -> None:
        pause = _SHORTEST_PAUSE_SECONDS
        while True:
            began = time.monotonic()
            with suppress(JiyiError, OSError, HTTPException):
                _hold_until_lost(self._kernel())
            is_stable = time.monotonic() - began > _STABLE_SECONDS
            pause = _SHORTEST_PAUSE_SECONDS if is_stable else min(2 * pause, _LONGEST_PAUSE_SECONDS)
            time.sleep(pause)


def _hold_until_lost(kernel: Kernel) -> None:
    with closing(HTTPConnection(urlsplit(kernel.url).netloc)) as connection:
        connection.request("GET", "/v1/hold", headers={"Authorization": f"Bearer {kernel.token}"})
        connection.getresponse().read()
