"""The thread that takes jobs to the owner's endpoint. A call may last minutes, so it is its own."""

import logging
import threading
from collections.abc import Callable

log = logging.getLogger(__name__)

_AFTER_ERROR_SECONDS = 60


class Runner:
    def __init__(self, step: Callable[[str], float | None]) -> None:
        """`step` serves one user, and returns the seconds until it is next needed, if it is."""
        self._step = step
        self._users: dict[str, None] = {}
        self._wanted = threading.Event()
        self._starting = threading.Lock()
        self._thread = threading.Thread(target=self._run, name="jiyi-endpoint", daemon=True)
        #: Whoever writes to the store holds this, and first checks that it has not been stopped.
        self.turn = threading.Lock()
        self.is_stopped = False

    def note(self, user: str) -> None:
        self._users[user] = None
        self._wanted.set()
        with self._starting:
            if self._thread.ident is None:
                self._thread.start()

    def stop(self) -> None:
        """A call under way is abandoned: closing must not wait for a model."""
        with self.turn:
            self.is_stopped = True
        self._wanted.set()

    def _run(self) -> None:
        while not self.is_stopped:
            self._wanted.clear()
            waits = [wait for user in list(self._users) if (wait := self._serve(user)) is not None]
            self._wanted.wait(min(waits, default=None))

    def _serve(self, user: str) -> float | None:
        del self._users[user]
        try:
            wait = self._step(user)
        except Exception:  # the thread must outlive any one failure
            log.exception("Distillation failed")
            wait = _AFTER_ERROR_SECONDS
        if wait is not None:
            self._users[user] = None
        return wait
