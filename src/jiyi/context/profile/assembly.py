"""Choose what has a claim to a place in the profile, and keep the result until a fact changes."""

import heapq
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from sqlalchemy import Connection

from jiyi.context.describe import fact_hit, kind_of, weight_of
from jiyi.context.hits import HitMaker
from jiyi.context.profile.levels import SHORTEST_LINE, Contents, Layout, Profile
from jiyi.context.profile.lines import Line
from jiyi.context.profile.project import history_here, project_rows
from jiyi.context.viewpoint import Viewpoint
from jiyi.facts import Fact
from jiyi.locales import Language
from jiyi.mind.concerns import concern_state
from jiyi.mind.importance import ANCHOR
from jiyi.mind.mind import Mind
from jiyi.results.records import Kind
from jiyi.settings import Settings
from jiyi.text.normal import language_of

_PROFILES_KEPT = 64


class Wish(NamedTuple):
    """What one conversation wants of its profile."""

    #: A subagent gets the project's rules only.
    subagent: bool = False
    #: Ids of facts: those that the model can see already, and the promises that have fallen due.
    leave_out: frozenset[str] = frozenset()
    due_now: frozenset[str] = frozenset()
    #: Of the frame. By default, that of the facts.
    language: Language | None = None


class _Entry:
    """A fact's claim to a place on one day. Kept, so that a new fact costs only its own."""

    def __init__(self, mind: Mind, fact: Fact, evening: datetime) -> None:
        self._mind, self._fact = mind, fact
        importance = mind.marks.importance(fact)
        self._weight = weight_of(fact, importance, evening)
        self.id = fact.id
        self.tellings = len(fact.sources)
        self.kind: Kind = kind_of(mind, fact)
        self.protected = fact.health or importance == ANCHOR
        self.precedence = (fact.health or fact.kind == "name", self._weight)

    @cached_property
    def line(self) -> Line:
        hit = fact_hit(self._mind, self._fact, round(self._weight, 3))
        return Line(hit, self.protected, self._fact.due)


@dataclass
class _Kept:
    """What was worked out for one day."""

    day: date
    entries: dict[Fact, _Entry] = field(default_factory=dict)
    profiles: dict[Hashable, Profile] = field(default_factory=dict)


def profile_for(
    connection: Connection, viewpoint: Viewpoint, settings: Settings, wish: Wish
) -> Profile:
    """The profile within its budget, persona aside."""
    biography, kept = viewpoint.biography, _kept_for(viewpoint)
    chosen = (settings.profile_chars, *settings.profile_quotas.items(), *settings.switched_off)
    key = (biography, biography.version, viewpoint.workspace, chosen, wish)
    if key not in kept.profiles:
        if len(kept.profiles) == _PROFILES_KEPT:
            kept.profiles.clear()
        kept.profiles[key] = _assemble(connection, viewpoint, settings, wish, kept)
    return kept.profiles[key]


def _kept_for(viewpoint: Viewpoint) -> _Kept:
    kept = viewpoint.mind.memo.get(__name__)
    if not isinstance(kept, _Kept) or kept.day != viewpoint.at.date():
        kept = viewpoint.mind.memo[__name__] = _Kept(viewpoint.at.date())
    return kept


def _assemble(
    connection: Connection, viewpoint: Viewpoint, settings: Settings, wish: Wish, kept: _Kept
) -> Profile:
    budget = settings.profile_chars
    entries = _entries(viewpoint, kept, _candidates(viewpoint, settings, wish))
    anchored = [] if wish.subagent else _anchored_messages(connection, viewpoint)
    contents = Contents(
        lines=anchored + _weightiest(entries, wish.due_now, budget // SHORTEST_LINE),
        kinds=Counter([*map(attrgetter("kind"), entries), *(line.hit.kind for line in anchored)]),
        protected=len(anchored) + sum(map(attrgetter("protected"), entries)),
    )
    history = history_here(viewpoint) if settings.projects and not wish.subagent else []
    project = history[-1] if history else None
    texts = [line.hit.text for line in contents.lines[:20]] + [
        project.revision.text if project else ""
    ]
    language = wish.language or language_of(" ".join(texts))
    if project:
        contents.project = project_rows(connection, viewpoint, project, language, budget // 2)
    if not wish.subagent:
        asked = viewpoint.mind.states.asked
        contents.questions_waiting = sum(
            key in asked for key in viewpoint.biography.person.questions
        )
    layout = Layout(language, budget, settings.profile_quotas, can_page=settings.read)
    return layout.compose(contents)


def _candidates(viewpoint: Viewpoint, settings: Settings, wish: Wish) -> list[Fact]:
    states, today = viewpoint.mind.states, viewpoint.at.date()

    def is_open(promise: Fact) -> bool:
        return settings.due and concern_state(states, promise, today) == "open"

    return [
        fact
        for fact in viewpoint.biography.person.current.values()
        if not wish.subagent or (fact.kind == "rule" and fact.workspace is not None)
        if fact.kind != "promise" or is_open(fact)
        if fact.id not in wish.leave_out and viewpoint.sees_fact(fact)
    ]


def _entries(viewpoint: Viewpoint, kept: _Kept, facts: list[Fact]) -> list[_Entry]:
    evening = datetime.combine(kept.day, time.max, viewpoint.at.tzinfo)
    entries = []
    for fact in reversed(facts):  # the newer wins a tie
        entry = kept.entries.get(fact)
        if entry is None or entry.tellings != len(fact.sources):
            entry = kept.entries[fact] = _Entry(viewpoint.mind, fact, evening)
        entries.append(entry)
    return entries


def _weightiest(entries: list[_Entry], due_now: frozenset[str], count: int) -> list[Line]:
    """Protected lines, then those that are due, then the best of each kind by weight."""
    by_kind: dict[Kind, list[_Entry]] = {}
    for entry in entries:
        by_kind.setdefault(entry.kind, []).append(entry)
    precedence = attrgetter("precedence")
    best = [each for run in by_kind.values() for each in heapq.nlargest(count, run, precedence)]
    best.sort(key=precedence, reverse=True)
    best.sort(key=lambda each: not (each.protected or each.precedence[0] or each.id in due_now))
    return [
        replace(each.line, is_due_now=True) if each.id in due_now else each.line for each in best
    ]


def _anchored_messages(connection: Connection, viewpoint: Viewpoint) -> list[Line]:
    mind = viewpoint.mind
    marked = [each for each in mind.marks.messages.values() if mind.marks.chosen(each.id) == ANCHOR]
    if not marked:
        return []
    spoken = [mind.places.placed(each) for each in marked if each.kind in ("message", "statement")]
    hits = HitMaker(connection, viewpoint).whole(spoken)
    return [Line(hit, protected=True) for hit in hits if not hit.outdated]
