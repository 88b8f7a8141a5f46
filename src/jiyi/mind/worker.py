"""The one background thread. It sleeps until woken, and gives way to every caller."""

import logging
import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from jiyi.errors import JiyiError

log = logging.getLogger(__name__)

#: Lets a burst of writes gather, so that one pass serves them all.
_GATHER_SECONDS = 0.2
#: Calls come in bursts, so work resumes only after this long without one.
_QUIET_SECONDS = 0.01
#: Under constant load the work still creeps forward: a short slice after each long wait.
_LONGEST_YIELD_SECONDS, _SLICE_SECONDS = 2, 0.02
_RETRY_SECONDS = 10
#: Some chores fall due by the clock.
_LONGEST_SLEEP_SECONDS = 300

#: Does a little work, and returns False when none is left. It is asked after every write, so it
#: must find that out cheaply, and it must not wait for the network.
Chore = Callable[[], bool]


class Worker:
    def __init__(self) -> None:
        self._chores: list[Chore] = []
        self._errors: dict[Chore, str] = {}
        self._wanted = threading.Event()
        self._stopping = threading.Event()
        self._counting = threading.Lock()
        self._last_call = self._slice_ends = -math.inf
        self._callers = 0
        self._thread = threading.Thread(target=self._run, name="jiyi-worker", daemon=True)

    @property
    def error(self) -> str | None:
        """Why a chore failed, until it has next succeeded."""
        return next(iter(self._errors.copy().values()), None)

    def forget_errors(self) -> None:
        self._errors.clear()

    def is_running(self) -> bool:
        return self._thread.is_alive()

    def is_stopping(self) -> bool:
        return self._stopping.is_set()

    def add(self, *chores: Chore) -> None:
        self._chores += chores
        self.wake()

    def start(self) -> None:
        self._thread.start()
        self.wake()

    def wake(self) -> None:
        self._wanted.set()

    def stop(self) -> None:
        self._stopping.set()
        self.wake()
        if self.is_running():
            self._thread.join()

    @contextmanager
    def held_back(self) -> Iterator[None]:
        """Python runs one thread at a time, so a busy worker would slow the caller many times."""
        with self._counting:
            self._callers += 1
        try:
            yield
        finally:
            with self._counting:
                self._callers -= 1
                self._last_call = time.monotonic()

    def give_way(self) -> None:
        started = time.monotonic()
        if started < self._slice_ends:
            return
        while self._callers or time.monotonic() < self._last_call + _QUIET_SECONDS:
            if self._stopping.wait(_QUIET_SECONDS):
                return
            if time.monotonic() > started + _LONGEST_YIELD_SECONDS:
                self._slice_ends = time.monotonic() + _SLICE_SECONDS
                return

    def _run(self) -> None:
        while not self._stopping.wait(_GATHER_SECONDS):
            self._wanted.clear()
            self._work()
            if not self._stopping.is_set():
                self._wanted.wait(_RETRY_SECONDS if self.error else _LONGEST_SLEEP_SECONDS)

    def _work(self) -> None:
        """The chores take turns, a step each. One that fails sits out the rest of the pass."""
        chores = list(self._chores)
        while any(outcomes := [self._step(chore) for chore in chores]):
            chores = [x for x, busy in zip(chores, outcomes, strict=True) if busy is not None]

    def _step(self, chore: Chore) -> bool | None:
        self.give_way()
        if self.is_stopping():
            return False
        try:
            is_busy = chore()
        except Exception as error:  # the thread must outlive any one failure
            cause = str(error) if isinstance(error, JiyiError) else type(error).__name__
            if self._errors.get(chore) != cause:
                log.exception("Background work failed")
            self._errors[chore] = cause
            return None
        self._errors.pop(chore, None)
        return is_busy
