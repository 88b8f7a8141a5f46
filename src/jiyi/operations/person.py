"""The operations on what is known about the person: facts, balances, questions and weights."""

from collections.abc import Callable, Iterator
from datetime import datetime
from operator import attrgetter
from typing import Annotated

from pydantic import Field
from sqlalchemy import Connection

from jiyi.arguments import OWNER, Folder, Moment, Name
from jiyi.clock import from_micros, now, to_micros
from jiyi.context.describe import days_between, describe_fact, kind_of, weight_of
from jiyi.context.viewpoint import Viewpoint
from jiyi.curation.caller import Caller
from jiyi.errors import InvalidInputError, NotFoundError
from jiyi.facts import ME, Balance
from jiyi.mind import chores
from jiyi.mind.biography import option_key
from jiyi.mind.importance import ANCHOR, UNMARKED, weight
from jiyi.mind.mind import Mind
from jiyi.mind.minds import decide
from jiyi.operations.core import Core
from jiyi.operations.registry import operation
from jiyi.results import person as results
from jiyi.results.person import Curve, Ledger, Point, Questions
from jiyi.results.records import FactKind, Facts
from jiyi.store import messages, uses
from jiyi.store.decisions import Decision


class PersonOperations(Core):
    @operation
    def facts(
        self,
        *,
        user: Name = OWNER,
        as_of: Moment | None = None,
        kind: FactKind | None = None,
        workspace: Folder | None = None,
        history: bool = False,
    ) -> Facts:
        """The facts that hold now, or held at `as_of`. With `history`, the closed ones too."""
        self._finish_reading(user)
        at = as_of or now()
        with self._minds.reading(user) as (_, mind):
            chosen = [
                fact
                for fact in Viewpoint.of(mind, None, workspace, at).facts()
                if history or (fact.holds_at(as_of) if as_of else fact.until is None)
                if kind in (None, kind_of(mind, fact))
            ]
            chosen.sort(key=attrgetter("since"))
            return Facts([describe_fact(mind, fact, at) for fact in chosen])

    @operation
    def ledger(self, *, user: Name = OWNER, settled: bool = False) -> Ledger:
        """Who owes whom what, with the entries behind each balance."""
        self._finish_reading(user)
        with self._minds.reading(user) as (_, mind):
            return Ledger([_described(each) for each in _balances(mind) if settled or each.amount])

    @operation
    def questions(self, *, user: Name = OWNER) -> Questions:
        """The ambiguous statements, and a guest's, that wait for the owner's answer."""
        self._finish_reading(user)
        with self._minds.reading(user) as (_, mind):
            archived = mind.states.archived
            waiting = [x for x in mind.biographies.questions() if x.message_id not in archived]
            return Questions(
                [
                    results.Question(
                        each.id,
                        each.reason,
                        each.words,
                        each.at,
                        list(each.options),
                        asked=each.id in mind.states.asked,
                    )
                    for each in waiting
                ]
            )

    @operation
    def answer(
        self, id: Name, choice: Name, *, user: Name = OWNER, request_id: Name | None = None
    ) -> Questions:
        """Settle an open question with one of its options. Returns those still open."""

        def settle(caller: Caller) -> list[str]:
            question = caller.mind.biographies.holding(id).person.questions.get(id)
            if question is None:
                raise NotFoundError("errors.no_question", id=id)
            if choice not in question.options:
                raise InvalidInputError("errors.no_option", options=", ".join(question.options))
            at = max(to_micros(now()), to_micros(question.at))
            answer = Decision("answer", id, option_key(question, choice), at)
            decide(caller.connection, caller.mind, answer)
            return [id]

        self._commit(user, ("answer", request_id), settle)
        return self.questions(user=user)

    @operation
    def mark(
        self,
        id: Name,
        importance: Annotated[int, Field(ge=1, le=ANCHOR)] = ANCHOR,
        *,
        user: Name = OWNER,
        request_id: Name | None = None,
    ) -> Curve:
        """Set the importance of a fact or a message. At 5 it is an anchor, and never fades."""
        return self._set_mark(user, id, str(importance), request_id)

    @operation
    def unmark(self, id: Name, *, user: Name = OWNER, request_id: Name | None = None) -> Curve:
        """Return a record to its automatic importance. An anchor becomes an ordinary note."""
        return self._set_mark(user, id, UNMARKED, request_id)

    @operation
    def curve(
        self,
        id: Name,
        *,
        user: Name = OWNER,
        points: Annotated[int, Field(ge=2, le=365)] = 12,
        at: Moment | None = None,
    ) -> Curve:
        """A record's weight at even steps from when it was first said until `at`."""
        with self._minds.reading(user) as (connection, mind):
            start, standing = _history_of(connection, mind, id)
            end = max(at or now(), start)
            times = [start + (end - start) * step / (points - 1) for step in range(points)]
            use = uses.load(connection, user, [id]).get(id)
            if unsaved := mind.unsaved_uses.get(id):
                use = unsaved.plus(use)
            return Curve(
                id=id,
                importance=standing(end)[0],
                uses=use.times if use else 0,
                last_used=from_micros(use.last_at) if use else None,
                points=[Point(time, round(standing(time)[1], 3)) for time in times],
            )

    def _set_mark(self, user: str, record_id: str, choice: str, request_id: str | None) -> Curve:
        def mark(caller: Caller) -> list[str]:
            _history_of(caller.connection, caller.mind, record_id)
            marking = Decision("mark", record_id, choice, to_micros(now()))
            decide(caller.connection, caller.mind, marking)
            return [record_id]

        self._commit(user, ("mark", request_id), mark)
        return self.curve(record_id, user=user)

    def _finish_reading(self, user: str) -> None:
        """An answer from half of an import would be wrong, so do the rest of it now."""
        while chores.read_backlog(self._minds, user):
            pass


def _balances(mind: Mind) -> Iterator[Balance]:
    """A sealed folder's own fold shows only the balances that were changed there."""
    biographies = mind.biographies
    for biography in biographies:
        for balance in biography.person.ledger.balances:
            told = [entry.source.message_id for entry in balance.entries]
            is_own = any(biographies.is_home(biography, each) for each in told)
            if is_own and told[-1] not in mind.states.archived:
                yield balance


def _described(balance: Balance) -> results.Balance:
    return results.Balance(
        debtor=None if balance.debtor == ME else balance.debtor,
        creditor=None if balance.creditor == ME else balance.creditor,
        amount=balance.amount,
        unit=balance.unit,
        entries=[
            results.LedgerEntry(each.move, each.change, each.source.at, each.source.message_id)
            for each in balance.entries
        ],
    )


def _history_of(
    connection: Connection, mind: Mind, record_id: str
) -> tuple[datetime, Callable[[datetime], tuple[int, float]]]:
    """When a record was first said, and its importance and weight as a function of time."""
    if fact := mind.biographies.holding(record_id).person.facts.get(record_id):

        def of_fact(at: datetime) -> tuple[int, float]:
            importance = mind.marks.importance(fact, at)
            return importance, weight_of(fact, importance, at)

        return fact.since, of_fact

    found = messages.by_id(connection, mind.user, [record_id])
    if not found:
        raise NotFoundError("errors.no_record", id=record_id)
    said = found[0].moment

    def of_message(at: datetime) -> tuple[int, float]:
        importance = mind.marks.chosen(record_id, at) or 1
        return importance, weight(importance, days_between(said, at))

    return said, of_message
