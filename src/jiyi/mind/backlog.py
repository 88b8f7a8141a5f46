"""Who still has messages to be read or encoded, and the worker that sees to it."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from jiyi.arguments import OWNER
from jiyi.encoder.catalogue import Model
from jiyi.mind import chores
from jiyi.mind.minds import Minds
from jiyi.mind.rehearsal import rehearse
from jiyi.mind.worker import Worker
from jiyi.store import derived, messages
from jiyi.store.database import Database

if TYPE_CHECKING:
    from jiyi.encoder.runtime import Encoder


class Backlog:
    """The store itself says what is left, so the work resumes after any restart."""

    def __init__(self, database: Database, minds: Minds, model: Model | None) -> None:
        self.worker = Worker()
        self.worker.add(self._step)
        self._database = database
        self._minds = minds
        self._model = model
        self._encoder: Encoder | None = None
        self._users: dict[str, None] = {}
        self._must_survey = True
        self._rehearsal: Iterator[object] = iter(())

    def warm_up(self) -> None:
        self._rehearsal = rehearse()
        self.note(OWNER)

    def use_encoder(self, encoder: "Encoder") -> None:
        self._encoder = encoder
        self.survey()

    def note(self, user: str) -> None:
        self._users[user] = None
        self.worker.wake()

    def survey(self) -> None:
        """Look for work that this process did not leave itself."""
        self._must_survey = True
        self.worker.wake()

    def sizes(self) -> Counter[str]:
        """For each user who has some, the messages that await extraction or a vector."""
        with self._database.reading() as connection:
            unread = Counter(messages.unread_by_user(connection))
            if self._model is None:
                return unread
            stored = derived.count_by_user(connection, derived.ANALYSIS)
            encoded = derived.count_by_user(connection, derived.vectors_kind(self._model.name))
        return unread | (Counter(stored) - Counter(encoded))

    def _step(self) -> bool:
        if self._must_survey:
            self._must_survey = False
            self._users.update(dict.fromkeys(self.sizes()))
        for user in list(self._users):
            del self._users[user]
            try:
                if self._advance(user):
                    self._users[user] = None
            except BaseException:
                self._users[user] = None  # last in line, so that it holds up nobody else
                raise
        return next(self._rehearsal, None) is not None or bool(self._users)

    def _advance(self, user: str) -> bool:
        give_way = self.worker.give_way
        if chores.read_backlog(self._minds, user, give_way):
            return True
        encoded = self._encoder is not None and chores.encode_backlog(
            self._minds, user, self._encoder
        )
        give_way()
        chores.save_vectors(self._minds, user)
        chores.save_receipts(self._minds, user)
        return encoded
