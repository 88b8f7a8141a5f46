"""What each kind of decision does to a mind."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby
from operator import attrgetter
from typing import TYPE_CHECKING, cast

from sqlalchemy import Connection

from jiyi.capture.claims import quoted_claims
from jiyi.clock import from_micros
from jiyi.facts import Closing
from jiyi.mind.biography import Answer, Telling
from jiyi.mind.places import Mode, Move
from jiyi.store.decisions import Decision, DecisionKind
from jiyi.store.details import Quoted

if TYPE_CHECKING:
    from jiyi.mind.mind import Mind

#: These leave the facts and the profile as they were.
_IDLE = (
    "muted",
    "paused",
    "failed",
    "verdict",
    "quizzed",
    "distilled",
    "spent",
    "called",
    "pushed",
)


def apply_decisions(connection: Connection, mind: "Mind", decisions: Sequence[Decision]) -> None:
    """Runs of one kind are applied together, so that a bulk action costs few queries."""
    for kind, run in groupby(decisions, attrgetter("kind")):
        if kind not in _IDLE:
            mind.memo.clear()
        _APPLIERS.get(kind, _note)(connection, mind, list(run))


def _note(_connection: Connection, mind: "Mind", run: list[Decision]) -> None:
    for decision in run:
        mind.states.add(decision)


def _silence(_connection: Connection, mind: "Mind", run: list[Decision]) -> None:
    for decision in run:
        mind.silences.add(decision)


def _spend(_connection: Connection, mind: "Mind", run: list[Decision]) -> None:
    for decision in run:
        mind.spending.add(decision)


def _mark(connection: Connection, mind: "Mind", run: list[Decision]) -> None:
    for mark in run:
        mind.marks.add(mark)
        mind.biographies.touch(mark.subject)
    for message in mind.by_id(connection, {mark.subject for mark in run}):
        mind.marks.messages[message.id] = message
        mind.refile(message, mind.facts_of(message))


def _answer(_connection: Connection, mind: "Mind", run: list[Decision]) -> None:
    for _, question, option, at in run:
        mind.biographies.add_ruling(question, Answer(question, option, from_micros(at)))


def _concern(connection: Connection, mind: "Mind", run: list[Decision]) -> None:
    _note(connection, mind, run)
    for _, fact_id, state, at in run:
        mind.biographies.reopen(fact_id)
        if state != "open":
            mind.biographies.add_ruling(fact_id, Closing(fact_id, from_micros(at), state == "done"))


def _quote(connection: Connection, mind: "Mind", run: list[Decision]) -> None:
    found = {each.id: each for each in mind.by_id(connection, {each.subject for each in run})}
    for decision in run:
        if message := found.get(decision.subject):
            quote = Quoted.read(decision.choice)
            mind.biographies.add(message, Telling(quoted_claims(message, quote), quote))


def _archive(connection: Connection, mind: "Mind", run: list[Decision]) -> None:
    members: set[str] = set()
    for decision in run:
        if decision.kind == "archived":
            mind.states.archive(decision.subject, decision.choice)
            members.add(decision.subject)
        else:
            members |= mind.states.unarchive(decision.subject)
    for member in members:
        mind.biographies.touch(member)
    changed = mind.by_id(connection, members)
    index = mind.index
    index.archived[index.rows_of([message.serial for message in changed])] = False
    index.archived[index.rows_of([x.serial for x in changed if x.id in mind.states.archived])] = (
        True
    )
    index.reset_reach(index.rows_of([message.serial for message in changed]))
    for message in changed:
        if facts := mind.facts_of(message):
            mind.refile(message, facts, was_reset=True)


def _set_mode(_connection: Connection, mind: "Mind", run: list[Decision]) -> None:
    for _, key, mode, at in run:
        change = partial(mind.places.set_mode, key, cast("Mode", mode), at)
        mind.biographies.refile(change, lambda message: message)


def _move(_connection: Connection, mind: "Mind", run: list[Decision]) -> None:
    for _, old, new, until in run:
        move = Move(old, new, until)
        mind.index.move(move.key, until)
        mind.shelf.move(move)
        mind.biographies.refile(partial(mind.places.moves.append, move), move.apply)


_APPLIERS: dict[DecisionKind, Callable[[Connection, "Mind", list[Decision]], None]] = {
    "mark": _mark,
    "answer": _answer,
    "concern": _concern,
    "quoted": _quote,
    "archived": _archive,
    "unarchived": _archive,
    "workspace": _set_mode,
    "moved": _move,
    "paused": _silence,
    "muted": _silence,
    "spent": _spend,
    "called": _spend,
    "distilled": _spend,
}
