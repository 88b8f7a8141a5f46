"""The facts about one user: their statements and answers, folded in order of time."""

import hashlib
import math
from bisect import bisect_right
from collections.abc import Callable
from collections.abc import Set as AbstractSet
from dataclasses import dataclass
from datetime import datetime
from operator import itemgetter
from typing import NamedTuple, get_args

from pydantic import TypeAdapter

from jiyi.clock import to_micros
from jiyi.facts import Claim, Closing, Fact, Kind, Person, Question, Statement, Vouched
from jiyi.store.derived import CLAIMS, Derived
from jiyi.store.details import Framing, Quoted
from jiyi.store.messages import Message

CLAIMS_FORMAT = TypeAdapter(tuple[Claim, ...])

#: The acts that can only bear on what their own session has just told.
_REMARKS = ("task", "doubt")
_EVERY_KIND = frozenset(get_args(Kind))
#: A quoted claim is numbered by its place in the message, after any that the rules can give.
_FIRST_QUOTED = 1000


@dataclass(frozen=True, slots=True)
class Answer:
    """The owner's choice on an open question."""

    question: str
    #: See `option_key`.
    option: str
    at: datetime


class Telling(NamedTuple):
    """Claims of one message: those that the rules read, or a clause that a model quoted."""

    claims: tuple[Claim, ...]
    quote: Quoted | None = None


Entry = Statement | Vouched | Answer | Closing


def quoted_id(message_id: str, quote: Quoted) -> str:
    return f"{message_id}.{_FIRST_QUOTED + quote.start}"


def claims_row(message: Message, claims: tuple[Claim, ...]) -> Derived:
    return Derived(message.serial, CLAIMS, CLAIMS_FORMAT.dump_json(claims))


def option_key(question: Question, option: str) -> str:
    """An option can be a person's name, which must not outlive the message that holds it."""
    return hashlib.sha256(f"{question.id}{option}".encode()).hexdigest()[:4]


def _entry(message: Message, at: datetime, telling: Telling) -> Statement | Vouched:
    claims, quote = telling
    said = Statement(message.id, at, message.session, message.workspace, claims)
    if quote:
        return Vouched(said, _FIRST_QUOTED + quote.start, quote.replaces, quote.known)
    if message.kind == "statement":
        return Vouched(said, replaces=Framing.read(message.detail).replaces, is_edit=True)
    return said


def _message_of(entry: Entry) -> str | None:
    said = entry.statement if isinstance(entry, Vouched) else entry
    return said.message_id if isinstance(said, Statement) else None


def _kinds_touched(entry: Entry) -> frozenset[str]:
    """The kinds of fact on which it can have an effect. A task has none outside its session."""
    if isinstance(entry, Vouched) and not entry.replaces:
        entry = entry.statement
    if not isinstance(entry, Statement):
        return _EVERY_KIND
    claims = [claim for claim in entry.claims if claim.act != "task"]
    if all(claim.act == "state" and not claim.corrects for claim in claims):
        return frozenset(str(claim.kind) for claim in claims)
    return _EVERY_KIND


class Biography:
    """Whatever order things arrive in, `person` is as if they had arrived in order of time."""

    def __init__(self) -> None:
        #: The ids of the messages that hold claims, for each session.
        self.by_session: dict[str, list[str]] = {}
        #: Grows when a fact or question changes, so that a profile can be kept until then.
        self.version = 0
        self._entries: list[tuple[tuple[int, float], Entry]] = []
        self._telling_sessions: set[str] = set()
        self._latest: dict[str, datetime] = {}
        self._person: Person | None = Person()
        self._changed: set[str] = set()
        self._closed: list[tuple[str, Fact]] = []
        self._closed_at = self.version

    @property
    def person(self) -> Person:
        if self._person is None:
            self._person = Person()
            for _, entry in self._entries:
                if not self._is_idle(entry):
                    self._fold(self._person, entry)
        return self._person

    @property
    def closed(self) -> list[tuple[str, Fact]]:
        """The facts that no longer hold, each after its value in lower case."""
        facts = self.person.facts
        if self._closed_at != self.version:
            self._closed_at = self.version
            closed = (fact for fact in facts.values() if fact.until and len(fact.value) > 1)
            self._closed = [(fact.value.lower(), fact) for fact in closed]
        return self._closed

    def copy(self) -> "Biography":
        """Another with the same entries, which is folded when first needed."""
        other = Biography()
        other.by_session = {session: list(ids) for session, ids in self.by_session.items()}
        other._entries = list(self._entries)
        other._telling_sessions = set(self._telling_sessions)
        other._latest = dict(self._latest)
        other._unfold()
        return other

    def add_statement(self, message: Message, telling: Telling) -> None:
        session, at = message.session, message.moment
        entry = _entry(message, at, telling)
        self.by_session.setdefault(session, []).append(message.id)
        self._latest[session] = max(at, self._latest.get(session, at))
        if any(claim.act not in _REMARKS for claim in telling.claims):
            self._telling_sessions.add(session)
        # What the rules read in a message comes before what was quoted from it.
        self._add((message.at, message.serial + 0.5 * bool(telling.quote)), entry)

    def add_ruling(self, ruling: Answer | Closing) -> None:
        self._add((to_micros(ruling.at), math.inf), ruling)

    def reopen(self, fact_id: str) -> None:
        self._keep(lambda entry: not (isinstance(entry, Closing) and entry.fact == fact_id))

    def erase(self, message_ids: AbstractSet[str]) -> None:
        self._keep(lambda entry: _message_of(entry) not in message_ids)

    def touch(self, fact_id: str) -> None:
        """Note that the owner changed a fact's importance, or archived it."""
        self.version += 1
        if fact := self.person.by_claim.get(fact_id):
            self._changed.update(source.message_id for source in fact.sources)

    def take_changes(self) -> list[tuple[str, list[Fact]]]:
        """The ids of the messages whose facts have changed since the last call, with those."""
        by_message = self.person.by_message
        changed, self._changed = self._changed, set()
        return [(key, by_message.get(key, [])) for key in changed]

    def _keep(self, is_kept: Callable[[Entry], bool]) -> None:
        kept = [each for each in self._entries if is_kept(each[1])]
        if len(kept) < len(self._entries):
            self._entries = kept
            self._unfold()

    def _add(self, order: tuple[int, float], entry: Entry) -> None:
        place = bisect_right(self._entries, order, key=itemgetter(0))
        self._entries.insert(place, (order, entry))
        if self._is_idle(entry):
            return
        if self._person is not None and self._can_fold_last(entry, place):
            self._fold(self._person, entry)
        else:
            self._unfold()

    def _is_idle(self, entry: Entry) -> bool:
        """Most claims are remarks, which change nothing in a session that has told no fact."""
        return isinstance(entry, Statement) and entry.session not in self._telling_sessions

    def _can_fold_last(self, entry: Entry, place: int) -> bool:
        """Whether folding it now, after entries that are later in time, gives the same result."""
        if place == len(self._entries) - 1:
            return True
        if isinstance(entry, Statement) and entry.at < self._latest[entry.session]:
            return False
        kinds = _kinds_touched(entry)
        if not kinds:
            return True
        later = (each for _, each in self._entries[place + 1 :] if not self._is_idle(each))
        return all(kinds.isdisjoint(_kinds_touched(each)) for each in later)

    def _unfold(self) -> None:
        """Have everything folded again when next needed."""
        if self._person is not None:
            self._changed.update(self._person.by_message)
        self._person = None
        self.version += 1

    def _fold(self, person: Person, entry: Entry) -> None:
        touched: list[Fact] = []
        waiting = len(person.questions)
        if isinstance(entry, Statement):
            touched = person.apply(entry)
        elif isinstance(entry, Vouched):
            touched = person.enter(entry)
        elif isinstance(entry, Closing):
            touched = person.close(entry)
        elif question := person.questions.get(entry.question):
            for option in question.options:
                if option_key(question, option) == entry.option:
                    touched = person.settle(question.id, option, entry.at)
        self.version += bool(touched) or len(person.questions) != waiting
        for fact in touched:
            # A reinforced fact's earlier sources stand as they were.
            sources = fact.sources if fact.until else fact.sources[-1:]
            self._changed.update(source.message_id for source in sources)
