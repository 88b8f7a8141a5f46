"""Every use of a mind goes through a transaction that first brings it up to date."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection

from jiyi.mind.mind import Mind
from jiyi.mind.rulings import apply_decisions
from jiyi.store import decisions
from jiyi.store.database import Database
from jiyi.store.decisions import Decision


class Minds:
    def __init__(self, database: Database, encoder: str | None) -> None:
        self._database = database
        self._encoder = encoder
        self._by_user: dict[str, Mind] = {}

    def of(self, user: str) -> Mind:
        """The user's mind, loaded on first use. It may be behind the store."""
        mind = self._by_user.get(user) or self._by_user.setdefault(user, Mind(user, self._encoder))
        if mind.position is None:
            with mind.lock, self._database.reading() as connection:
                mind.catch_up(connection)
        return mind

    def loaded(self) -> list[Mind]:
        return list(self._by_user.values())

    @contextmanager
    def reading(self, user: str, *, just_wrote: bool = False) -> Iterator[tuple[Connection, Mind]]:
        """A caller that `just_wrote` is up to date already, and saves a query by saying so."""
        mind = self.of(user)
        with mind.lock, self._database.reading() as connection:
            if not just_wrote or mind.position is None:
                mind.catch_up(connection)
            yield connection, mind

    @contextmanager
    def writing(self, user: str) -> Iterator[tuple[Connection, Mind]]:
        mind = self.of(user)
        with mind.lock:
            committed = mind.position
            try:
                with self._database.writing() as connection:
                    mind.catch_up(connection)
                    committed = mind.position
                    yield connection, mind
            except BaseException:
                if mind.position != committed:  # it holds a change that the store rolled back
                    mind.position = None
                raise


def decide(connection: Connection, mind: Mind, *made: Decision) -> None:
    """Record decisions, inside `Minds.writing`."""
    if made:
        mind.append(connection, "decided", decisions.add(connection, mind.user, made))
        apply_decisions(connection, mind, made)
