"""The backup that the worker takes once a day, if memory has changed."""

import math
import time
from collections.abc import Callable, Generator
from datetime import datetime, timedelta

from sqlalchemy import Connection, func, select

from jiyi.clock import from_micros, now
from jiyi.errors import StoreError
from jiyi.store.backups import taking
from jiyi.store.database import Database
from jiyi.store.faults import DamageError
from jiyi.store.schema import events

#: Less than a day, so that it does not creep past the hours in which the machine is on.
_INTERVAL = timedelta(hours=22)
#: A store that is only being tried out needs none.
_FIRST_AFTER = timedelta(hours=1)
_SECONDS_BETWEEN_LOOKS = 240


class DailyBackup:
    def __init__(self, database: Database, must_stop: Callable[[], bool]) -> None:
        self._database = database
        self._must_stop = must_stop
        self._steps: Generator[object, None, None] | None = None
        self._next_look = -math.inf
        self._failure: StoreError | None = None

    def step(self) -> bool:
        """A chore. It goes on reporting a failure, but tries again only at its next look."""
        if self._steps is None and time.monotonic() >= self._next_look:
            self._next_look = time.monotonic() + _SECONDS_BETWEEN_LOOKS
            self._steps, self._failure = self._look(), None
        try:
            if self._steps is not None:
                next(self._steps)
                return True
        except (StopIteration, taking.GivenUpError):
            pass
        except DamageError as error:
            self._failure = StoreError("backups.not_taken", cause=error.cause)
        except StoreError as error:
            self._failure = error
        self._steps = None
        if self._failure:
            raise self._failure.with_traceback(None)
        return False

    def look_again(self) -> None:
        """The store was replaced, so a failure over the old one no longer holds."""
        self._next_look, self._failure = -math.inf, None

    def give_up(self) -> None:
        """Delete the unfinished copy, once the worker has stopped."""
        if self._steps is not None:
            self._steps.close()

    def _look(self) -> Generator[object, None, None]:
        folder, reading = self._database.backups, self._database.reading
        with folder.locked():
            folder.prune()
        if self._is_due():
            yield from taking.steps(folder, reading, "daily", must_stop=self._must_stop)

    def _is_due(self) -> bool:
        daily = [x.taken_at for x in self._database.backups.listed() if x.reason == "daily"]
        latest = max((at for at in daily if at <= now()), default=None)
        if latest and now() - latest < _INTERVAL:
            return False
        with self._database.reading() as connection:
            lifetime = lifetime_of(connection)
        if lifetime is None:
            return False
        return lifetime[1] > latest if latest else now() - lifetime[0] >= _FIRST_AFTER


def lifetime_of(connection: Connection) -> tuple[datetime, datetime] | None:
    """When a store first and last changed, if ever."""
    first, last = connection.execute(select(func.min(events.c.at), func.max(events.c.at))).one()
    if first is None:
        return None
    return from_micros(first).astimezone(), from_micros(last).astimezone()
