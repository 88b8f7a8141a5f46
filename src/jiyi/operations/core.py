"""The parts that all operations share, from opening to closing."""

import hashlib
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any, Self, TypeVar

from sqlalchemy import Connection

from jiyi.arguments import Agent, NewMessage
from jiyi.capture.drafts import Draft, message_id
from jiyi.capture.intake import take_in
from jiyi.capture.preparation import Prepared, prepare
from jiyi.curation.caller import Caller
from jiyi.encoder.catalogue import MODELS
from jiyi.encoder.loader import EncoderLoader
from jiyi.errors import StoreError
from jiyi.mind import chores
from jiyi.mind.backlog import Backlog
from jiyi.mind.failures import failure, success
from jiyi.mind.mind import Mind
from jiyi.mind.minds import Minds, decide
from jiyi.mind.sweeping import Sweeper
from jiyi.mind.worker import Chore
from jiyi.paths import default_home
from jiyi.search.query import Query, read_query
from jiyi.settings import load_settings
from jiyi.store import commits
from jiyi.store.backups import safeguards
from jiyi.store.database import Database
from jiyi.store.messages import Message

T = TypeVar("T")

# A small write has its vectors when it returns. A larger one leaves them to the background.
_CHARACTERS_ENCODED_AT_ONCE = 1000


class Core:
    def __init__(
        self,
        home: str | os.PathLike[str] | None = None,
        *,
        background: bool = True,
        **settings: Any,
    ) -> None:
        """Open the data folder `home` (by default `JIYI_HOME`), creating it if needed.

        `settings` outrank the environment and the settings file. With `background`, a thread
        downloads the encoder and works off what bulk writes leave; a short-lived process can
        do without.
        """
        self.home = Path(home).expanduser().absolute() if home else default_home()
        self.settings = load_settings(self.home, **settings)
        self._chosen_settings = settings
        model = MODELS.get(self.settings.encoder)
        self._database = Database(self.home)
        self._sweeper = Sweeper(self._database)
        self._sweeper.resume()
        self._minds = Minds(self._database, model.name if model else None)
        self._backlog = Backlog(self._database, self._minds, model)
        source = self._encoder_source if background else None
        self._loader = EncoderLoader(model, source, self._backlog.use_encoder)
        self._backlog.worker.add(*self._chores())
        if background:
            self._backlog.worker.start()

    def close(self) -> None:
        self._loader.close()
        self._backlog.worker.stop()
        try:
            for mind in self._minds.loaded():
                chores.save_vectors(self._minds, mind.user)
                chores.save_uses(self._minds, mind.user)
                chores.save_receipts(self._minds, mind.user)
        finally:
            self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def in_foreground(self) -> AbstractContextManager[None]:
        """Background work pauses while any caller is inside."""
        return self._backlog.worker.held_back()

    def warm_up(self) -> None:
        """In the background, load the owner's memory and the language rules ahead of need."""
        self._backlog.warm_up()

    def wait_for_encoder(self, seconds: float = 60) -> None:
        """Wait while an encoder that is already downloaded loads."""
        self._loader.wait(seconds)

    def _chores(self) -> list[Chore]:
        """Further work for the background, asked for once. Extend it through `super()`."""
        return []

    def _query(self, user: str, text: str, at: datetime) -> Query:
        with self._encoding(user, text, at) as query:
            return query

    @contextmanager
    def _encoding(self, user: str, text: str, at: datetime) -> Iterator[Query]:
        """A query that is encoded while the block runs, and has its vector afterwards."""
        speakers = [name for name in list(self._minds.of(user).index.speakers) if name]
        query = read_query(text, at, speakers)
        encoder = self._loader.encoder
        vector = encoder.start(query.gist) if encoder else None
        yield query
        query.vector = vector.result() if vector else None

    @contextmanager
    def _looking(
        self, user: str, agent: Agent | None = None, workspace: str | None = None
    ) -> Iterator[Caller]:
        with self._minds.reading(user) as (connection, mind):
            yield Caller.of(connection, mind, agent, workspace)

    def _commit(
        self,
        user: str,
        request: tuple[str, str | None],
        change: Callable[[Caller], Sequence[str]],
        agent: Agent | None = None,
        workspace: str | None = None,
    ) -> list[str]:
        """Make a change, or repeat its outcome if `request` (operation, id) was served before."""
        key = request[1] and hashlib.sha256(repr(request).encode()).hexdigest()[:32]

        def once(connection: Connection, mind: Mind) -> list[str]:
            earlier = safeguards.last_decision(connection)
            outcome = commits.find(connection, user, key) if key else None
            if outcome is None:
                outcome = list(change(Caller.of(connection, mind, agent, workspace)))
                if key:
                    commits.add(connection, user, key, outcome)
            guards[:] = safeguards.guards_after(connection, earlier)
            return outcome

        guards: list[safeguards.Guard] = []
        outcome = self._write(user, once)
        self._sweeper.safeguards.note(guards)
        self._backlog.note(user)
        return outcome

    def _write(self, user: str, change: Callable[[Connection, Mind], T]) -> T:
        """One transaction, tried once more at once if it fails for any reason but waiting."""
        mind = self._minds.of(user)
        with mind.lock:
            try:
                result, erased = self._attempt(user, change)
            except StoreError as error:
                if error.key == "errors.store_busy":
                    raise
                result, erased = self._attempt(user, change)
            must_finish, mind.needs_scrub = mind.needs_scrub, False
        if must_finish:  # outside the lock: it may wait for a backup, which no turn should
            self._sweeper.finish({user: erased})
        return result

    def _attempt(
        self, user: str, change: Callable[[Connection, Mind], T]
    ) -> tuple[T, list[Message]]:
        """The result, and what was erased."""
        with self._minds.writing(user) as (connection, mind):
            position = mind.position or 0
            result = change(connection, mind)
            if position == 0 and mind.position:
                self._sweeper.safeguards.note([safeguards.User(user)])
            if not mind.needs_scrub:
                return result, []
            return result, self._sweeper.last_words(connection, user, position)

    def _prepare(self, user: str, incoming: Sequence[NewMessage], *, confined: bool) -> Prepared:
        return prepare(user, incoming, self._minds.of(user).secrets, confined=confined)

    def _store(self, user: str, prepared: Prepared) -> list[Message]:
        """Store the drafts, and note the failures where the status shows them."""
        failures = [
            failure(message_id(user, message.session, message.ref), "storing", cause)
            for message, cause in prepared.failed
        ]

        def store(connection: Connection, mind: Mind) -> list[Draft]:
            kept = take_in(connection, mind, prepared.drafts)
            mended = [each.message.id for each in kept if each.message.id in mind.states.failures]
            decide(connection, mind, *failures, *map(success, mended))
            return kept

        if not prepared.drafts and not failures:
            return []
        return [draft.message for draft in self._write(user, store)]

    def _follow_up(self, user: str, stored: Sequence[Message]) -> None:
        """Encode a small write now, and leave whatever remains to the background."""
        encoder = self._loader.encoder
        if encoder and 0 < sum(len(each.text) for each in stored) <= _CHARACTERS_ENCODED_AT_ONCE:
            chores.encode_safely(self._minds, user, encoder, stored)
        if stored:
            self._backlog.note(user)

    def _encoder_source(self) -> str:
        # Read afresh, so that naming a mirror mends a failed download without a restart.
        return load_settings(self.home, **self._chosen_settings).encoder_source
