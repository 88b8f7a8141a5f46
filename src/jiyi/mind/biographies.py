"""One user's facts, in as many folds as there are walls between them.

A fact can close or reinforce another, and a debt adds to a balance. So what must not leave a
sealed folder or a confined session is folded apart, where it cannot show even by its effect.
"""

from collections.abc import Callable, Iterable, Iterator

from jiyi.facts import Closing, Fact, Question
from jiyi.ids import holder_of
from jiyi.mind.biography import Answer, Biography, Telling
from jiyi.mind.places import Places
from jiyi.store.messages import Message
from jiyi.workspaces import is_within


class Biographies:
    def __init__(self, places: Places) -> None:
        self._places = places
        #: The messages that hold claims, without their text, by id.
        self.sources: dict[str, Message] = {}
        self._tellings: dict[str, list[Telling]] = {}
        self._open = Biography()
        #: Each hears what is said in it, and all that reaches it from outside.
        self._sealed: dict[str, Biography] = {}
        self._confined: dict[str, Biography] = {}

    def __iter__(self) -> Iterator[Biography]:
        return iter((self._open, *self._sealed.values(), *self._confined.values()))

    def in_workspace(self, key: str | None) -> Biography:
        seal = self._places.seal_of(key)
        return self._open if seal is None else self._sealed[seal]

    def in_session(self, session: str) -> Biography:
        return self._confined.get(session) or self._confined.setdefault(session, Biography())

    def of(self, message: Message) -> Biography:
        """The one in which the message is at home."""
        if message.confined:
            return self.in_session(message.session)
        return self.in_workspace(message.workspace)

    def holding(self, record_id: str) -> Biography:
        """The home of a fact or a question, whose id starts with its message's."""
        source = self.sources.get(holder_of(record_id))
        return self.of(source) if source else self._open

    def fact(self, fact_id: str) -> Fact | None:
        return self.holding(fact_id).person.by_claim.get(fact_id)

    def facts(self) -> Iterator[Fact]:
        """Every fact once, as its own home has it."""
        for biography in self:
            facts = biography.person.facts.values()
            yield from (fact for fact in facts if self.is_home(biography, fact.id))

    def questions(self) -> Iterator[Question]:
        for biography in self:
            waiting = biography.person.questions.values()
            yield from (each for each in waiting if self.is_home(biography, each.id))

    def is_home(self, biography: Biography, record_id: str) -> bool:
        return biography is self._open or self.holding(record_id) is biography

    def has_read(self, message_id: str) -> bool:
        """Whether the claims that the rules found in the message are in."""
        tellings = self._tellings.get(message_id)
        return tellings is not None and any(each.quote is None for each in tellings)

    def add(self, message: Message, telling: Telling) -> None:
        self.sources[message.id] = message._replace(text="") if message.text else message
        self._tellings.setdefault(message.id, []).append(telling)
        for biography in self._hearing(message):
            biography.add_statement(message, telling)

    def add_ruling(self, subject: str, ruling: Answer | Closing) -> None:
        source = self.sources.get(holder_of(subject))
        is_confined = source is not None and source.confined
        for biography in [self.holding(subject)] if is_confined else self._unconfined():
            biography.add_ruling(ruling)

    def reopen(self, fact_id: str) -> None:
        for biography in self:
            biography.reopen(fact_id)

    def touch(self, fact_id: str) -> None:
        if source := self.sources.get(holder_of(fact_id)):
            for biography in self._hearing(source):
                biography.touch(fact_id)

    def erase(self, serials: Iterable[int]) -> None:
        gone = set(serials)
        self._take([message for message in self.sources.values() if message.serial in gone])

    def refile(self, change: Callable[[], None], place: Callable[[Message], Message]) -> None:
        """Make a `change` to the seals or the moves, after which messages belong at `place`."""
        seals = self._places.seals
        change()
        folders = tuple(seals | self._places.seals)
        affected = [
            message
            for message in self.sources.values()
            if place(message) is not message or _lies_in(message, folders)
        ]
        self._sealed = {}
        taken = self._take(affected)
        self._sealed = {seal: self._open.copy() for seal in self._places.seals}
        for message, tellings in taken:
            for telling in tellings:
                self.add(place(message), telling)

    def _take(self, messages: list[Message]) -> list[tuple[Message, list[Telling]]]:
        ids = {message.id for message in messages}
        for biography in self if ids else ():
            biography.erase(ids)
        return [(self.sources.pop(each.id), self._tellings.pop(each.id)) for each in messages]

    def _unconfined(self) -> list[Biography]:
        return [self._open, *self._sealed.values()]

    def _hearing(self, message: Message) -> list[Biography]:
        if message.confined:
            return [self.in_session(message.session)]
        seal = self._places.seal_of(message.workspace)
        if seal is None:
            return self._unconfined()
        return [biography for key, biography in self._sealed.items() if is_within(key, seal)]


def _lies_in(message: Message, folders: tuple[str, ...]) -> bool:
    workspace = message.workspace
    return workspace is not None and any(is_within(workspace, folder) for folder in folders)
