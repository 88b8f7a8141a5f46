"""A hook's way to the kernel: under a deadline, and starting one where there is none."""

import json
import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from jiyi.kernel.client import Kernel, find_kernel

T = TypeVar("T")

#: As in `jiyi.settings`, which takes longer to import than a whole hook may.
DEFAULTS = {
    "deadline_ms": 400,
    "first_deadline_ms": 5000,
    "profile_chars": 2000,
    "recall_chars": 1400,
}
_POLL_SECONDS = 0.03


class Link:
    def __init__(self, home: Path) -> None:
        self.home = home

    def setting(self, name: str) -> int:
        for value in (os.environ.get(f"JIYI_{name.upper()}"), self._settings_file.get(name)):
            with suppress(TypeError, ValueError):
                return int(value or "")
        return DEFAULTS[name]

    def find(self) -> Kernel | None:
        """Raises TimeoutError if the kernel hangs."""
        return self.in_time(lambda: leased_kernel(self.home))

    def in_time(self, work: Callable[[], T]) -> T:
        return within(self.setting("deadline_ms") / 1000, work)

    def start(self, until: float) -> Kernel | None:
        """Have a kernel started, and wait for it up to a time of the monotonic clock."""
        has_given_up = self.send_courier()
        while time.monotonic() < until:
            is_last_look = has_given_up()
            if (kernel := leased_kernel(self.home)) or is_last_look:
                return kernel
            time.sleep(_POLL_SECONDS)
        return None

    def send_courier(self, ended: str = "") -> Callable[[], bool]:
        """Leave the rest to a process that nobody waits for. The result tells if it has ended."""
        from jiyi.processes import start_detached  # most hooks need no courier

        command = [sys.executable, "-E", "-P", "-m", "jiyi.hosts.hooks.courier"]
        process = start_detached([*command, str(self.home), ended])
        return lambda: process.poll() is not None

    @cached_property
    def _settings_file(self) -> dict[str, Any]:
        with suppress(OSError, ValueError, TypeError):
            return dict(json.loads((self.home / "settings.json").read_bytes()))
        return {}


def leased_kernel(home: Path) -> Kernel | None:
    """The running kernel, with its lease renewed. An older one is still to be replaced."""
    kernel = find_kernel(home)
    if kernel is None or kernel.is_outdated:
        return None
    kernel.call("lease", {})
    return kernel


def within(seconds: float, work: Callable[[], T]) -> T:
    """The result of `work`, or TimeoutError. Work that is late ends with the process."""
    results: list[T] = []
    errors: list[Exception] = []

    def run() -> None:
        try:
            results.append(work())
        except Exception as error:  # noqa: BLE001
            errors.append(error)

    worker = threading.Thread(target=run, daemon=True)
    worker.start()
    worker.join(max(seconds, 0))
    if not results:
        raise errors[0] if errors else TimeoutError
    return results[0]
