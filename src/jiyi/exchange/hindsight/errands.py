"""What the bridge does unasked: erasures follow, and a start may pull.

It has a thread of its own, as neither the worker nor an exit may wait for a slow server.
"""

import logging
import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from jiyi.errors import JiyiError
from jiyi.exchange.hindsight.links import Link, Links
from jiyi.store import decisions, log
from jiyi.store.database import Database

logger = logging.getLogger(__name__)

_RETRY_SECONDS = 240
#: After these, a record that was pushed may have to be taken back.
_EVENTS, _DECISIONS = ("erased", "rebuilt"), ("archived", "workspace", "moved")

Errand = Callable[[Link], object]


class Errands:
    def __init__(
        self,
        links: Links,
        database: Database,
        follow: Errand,
        pull: Errand,
        wake_worker: Callable[[], None],
    ) -> None:
        #: By user.
        self.errors: dict[str, str] = {}
        self.is_closed = False
        self._links = links
        self._database = database
        self._follow, self._pull, self._wake_worker = follow, pull, wake_worker
        self._thread: threading.Thread | None = None
        self._next_try = -math.inf
        self._positions: dict[str, int] = {}
        self._to_pull: set[str] = set()
        with suppress(JiyiError):  # memory opens all the same, and the chore reports it
            connected = {link.user: link for link in links.all()}
            self._to_pull = {user for user in connected if connected[user].pull_on_start}
            self._has_news()

    def step(self) -> bool:
        """A chore, which only sends the thread off."""
        if not self._is_out() and (self._has_news() or time.monotonic() >= self._next_try):
            self._set_out()
        return False

    def try_again(self) -> None:
        self._next_try = -math.inf
        self._wake_worker()

    def close(self, seconds: float) -> None:
        """Give a last erasure this long to follow. Else it does at the next start."""
        self._to_pull.clear()
        with suppress(JiyiError):
            if not self._is_out() and self._has_news():
                self._set_out()
        if thread := self._thread:
            thread.join(seconds)
        self.is_closed = True

    def _is_out(self) -> bool:
        return self._thread is not None

    def _has_news(self) -> bool:
        users = {link.user for link in self._links.all()}
        return bool([user for user in users if self._has_news_for(user)])  # each one catches up

    def _has_news_for(self, user: str) -> bool:
        with self._database.reading() as connection:
            earlier = self._positions.get(user)
            self._positions[user] = log.last_number(connection, user)
            if earlier is None:
                return True
            events = log.after(connection, user, earlier)
            serials = [serial for x in events if x.kind == "decided" for serial in x.subjects]
            decided = decisions.load(connection, user, serials) if serials else []
        return any(x.kind in _EVENTS for x in events) or any(x.kind in _DECISIONS for x in decided)

    def _set_out(self) -> None:
        self._next_try = math.inf
        if links := self._links.all():
            self._thread = threading.Thread(None, self._run, "jiyi-bridge", [links], daemon=True)
            self._thread.start()

    def _run(self, links: list[Link]) -> None:
        errors: dict[str, str] = {}
        for link in links:
            with _noting_failure(errors, link.user):
                self._follow(link)
        for user, link in {link.user: link for link in links}.items():
            if user in self._to_pull:
                with _noting_failure(errors, user):
                    self._pull(link)
                    self._to_pull.discard(user)
        self.errors = errors
        if errors:
            self._next_try = time.monotonic() + _RETRY_SECONDS
        self._thread = None
        self._wake_worker()  # there may be news again


@contextmanager
def _noting_failure(errors: dict[str, str], user: str) -> Iterator[None]:
    try:
        yield
    except JiyiError as error:
        errors[user] = str(error)
        logger.warning("The bridge will try again: %s", error.key)
    except Exception as error:  # the other banks must have their turn
        errors[user] = type(error).__name__
        logger.exception("The bridge failed")
