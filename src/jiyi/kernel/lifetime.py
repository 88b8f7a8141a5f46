"""A kernel that was started for clients lives only as long as one of them holds it."""

import asyncio
import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_AWAIT_FIRST_SECONDS = 5
_LINGER_SECONDS = 2
_LEASE_SECONDS = 600


class Lifetime:
    """A hold is an open connection, which the system closes however its client dies.

    A client that cannot keep one open renews a lease instead.
    """

    def __init__(self, stop: Callable[[], None] | None) -> None:
        """`stop` is called when nobody holds the kernel. None keeps it running regardless."""
        self._stop = stop
        self._holders = 0
        self._countdown: asyncio.TimerHandle | None = None
        self._leased_until = -math.inf

    @property
    def holders(self) -> int:
        return self._holders

    def begin(self) -> None:
        self._count_down(_AWAIT_FIRST_SECONDS)

    def renew_lease(self) -> None:
        self._leased_until = time.monotonic() + _LEASE_SECONDS
        self._count_down(0)

    @contextmanager
    def held(self) -> Iterator[None]:
        self._holders += 1
        self._count_down(0)
        try:
            yield
        finally:
            self._holders -= 1
            self._count_down(_LINGER_SECONDS)

    def _count_down(self, seconds: float) -> None:
        """Start afresh: stop after `seconds`, or with the lease, unless somebody holds on."""
        if self._countdown:
            self._countdown.cancel()
        if self._stop and not self._holders:
            seconds = max(seconds, self._leased_until - time.monotonic())
            self._countdown = asyncio.get_running_loop().call_later(seconds, self._stop)
