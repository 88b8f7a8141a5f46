"""Reads feeds side by side, and holds them in memory for a few minutes."""

import logging
import threading
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING

from jiyi.errors import JiyiError
from jiyi.locales import say
from jiyi.reflect.feed.addresses import Address
from jiyi.reflect.feed.fetching import download
from jiyi.reflect.feed.parsing import Channel, parse

if TYPE_CHECKING:
    from jiyi.search.vectors import Vector

log = logging.getLogger(__name__)

#: For all feeds together, from the first request to the last item parsed.
TOTAL_SECONDS = 10
FRESH_SECONDS, FAILED_SECONDS = 600, 60


class Reading:
    """One attempt at one feed, shared by all who ask while it lasts."""

    def __init__(self, address: Address) -> None:
        self.address = address
        #: The vectors of those titles that have been encoded.
        self.vectors: dict[str, Vector] = {}
        self._outcome: Channel | str = say("feed.too_slow", seconds=TOTAL_SECONDS)
        self._started = time.monotonic()
        # A daemon, as a name lookup that hangs cannot be stopped, and must not delay an exit.
        self._thread = threading.Thread(target=self._read, name="jiyi-feed", daemon=True)
        self._thread.start()

    def outcome(self) -> Channel | str:
        """The feed, or why there is none. Waits no longer than the time limit allows."""
        self._thread.join(max(self._started + TOTAL_SECONDS - time.monotonic(), 0))
        return self._outcome

    def is_usable(self, *, refresh: bool = False) -> bool:
        lasts = FRESH_SECONDS if isinstance(self._outcome, Channel) else FAILED_SECONDS
        is_fresh = not refresh and time.monotonic() < self._started + lasts
        return is_fresh or self._thread.is_alive()

    def _read(self) -> None:
        try:
            self._outcome = parse(download(self.address.checked_url(), TOTAL_SECONDS), self.address)
        except JiyiError as error:
            self._outcome = str(error)
        except Exception as error:  # noqa: BLE001 (whatever one feed holds, the others are shown)
            log.warning("A feed could not be parsed: %s", type(error).__name__)
            self._outcome = say("feed.not_a_feed")


class Reader:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._readings: dict[str, Reading] = {}

    def start(self, addresses: Sequence[Address], *, refresh: bool) -> list[Reading]:
        with self._lock:
            held = {key: each for key, each in self._readings.items() if each.is_usable()}
            for address in addresses:
                if address.id not in held or not held[address.id].is_usable(refresh=refresh):
                    held[address.id] = Reading(address)
            self._readings = held
            return [held[address.id] for address in addresses]
