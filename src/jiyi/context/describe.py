"""Turn the records inside a mind into what callers see."""

from datetime import datetime
from typing import Any

import numpy as np

from jiyi.capture.subject import TOPICS
from jiyi.clock import now
from jiyi.context.viewpoint import subject_of
from jiyi.facts import Fact
from jiyi.mind.built import BUILT, ON_FACTS, is_outdated, sources_of
from jiyi.mind.importance import ANCHOR, weight
from jiyi.mind.mind import Mind
from jiyi.results import records as results
from jiyi.results.records import Dated, FactKind, Hit, Kind, State
from jiyi.store.messages import Message
from jiyi.text.normal import fold
from jiyi.when import find_periods

_SECONDS_PER_DAY = 86_400
_ROLE_NAMES = ("user", "assistant", "guest", "system", "用户", "助手")
#: The kinds of record that callers know by another name.
_KINDS: dict[str, Any] = {"statement": "message", "summary": "digest"}


def describe_fact(mind: Mind, fact: Fact, at: datetime) -> results.Fact:
    sphere, topic = subject_of(fact)
    return results.Fact(
        id=fact.id,
        ref=newest_source(mind, fact).ref,
        kind=kind_of(mind, fact),
        value=fact.value,
        text=fact.text,
        since=fact.since,
        until=fact.until,
        workspace=fact.workspace,
        sphere=sphere,
        topic=topic,
        importance=mind.marks.importance(fact),
        weight=round(weight_of(fact, mind.marks.importance(fact), at), 3),
        sources=[source.message_id for source in fact.sources],
        polarity=fact.polarity,
        due=fact.due,
        amount=fact.amount,
        unit=fact.unit,
    )


def captured_from(mind: Mind, message: Message | None, at: datetime) -> list[results.Fact]:
    """The facts that a message opened or reinforced."""
    if message is None:
        return []
    facts = mind.facts_of(mind.places.placed(message))
    return [describe_fact(mind, fact, at) for fact in facts if fact.holds_at(at)]


def fact_hit(mind: Mind, fact: Fact, score: float) -> Hit:
    source = newest_source(mind, fact)
    sphere, topic = subject_of(fact)
    return Hit(
        id=fact.id,
        ref=source.ref,
        kind=kind_of(mind, fact),
        text=fact.text,
        at=source.moment,
        score=score,
        by="user",
        workspace=fact.workspace,
        sphere=sphere,
        topic=topic,
        outdated=fact.until is not None,
        dates=_relative_dates(fact.text, source.moment),
        state="archived" if mind.states.is_archived(fact) else "active",
    )


def message_hit(
    mind: Mind, message: Message, passage: np.void, text: str, score: float, *, outdated: bool
) -> Hit:
    at = message.moment
    return Hit(
        id=message.id,
        ref=message.ref,
        kind=kind_name(message),
        text=text,
        at=at,
        score=score,
        by=author_of(mind, message),
        workspace=message.workspace,
        sphere="life" if passage["life"] else "work",
        topic=TOPICS[passage["topic"]],
        outdated=outdated or (message.kind in BUILT and is_outdated(mind, message)),
        partial=message.partial,
        dates=_relative_dates(text, at)
        if passage["first_day"] and message.kind not in ON_FACTS
        else (),
        state=_state_of(mind, message),
        sources=sources_of(message),
        session=message.session if message.kind == "message" else None,
    )


def kind_name(record: Message) -> Kind:
    name: Kind = _KINDS.get(record.kind, record.kind)
    return name


def author_of(mind: Mind, message: Message) -> str:
    if message.speaker and fold(message.speaker).strip() in _ROLE_NAMES:
        return f"speaker {message.speaker}"  # so that nobody passes for the user
    voices = mind.biographies.of(message).person.voices
    if message.is_own_words and voices.is_guest(message.session, message.moment):
        return "guest"
    return message.speaker or message.role


def kind_of(mind: Mind, fact: Fact) -> FactKind:
    demoted = fact.kind == "anchor" and mind.marks.importance(fact) < ANCHOR
    return "note" if demoted else fact.kind


def weight_of(fact: Fact, importance: int, at: datetime) -> float:
    """Saying a fact again renews it."""
    said = next((each.at for each in reversed(fact.sources) if each.at <= at), fact.since)
    return weight(importance, days_between(said, at), health=fact.health)


def days_between(earlier: datetime, later: datetime) -> float:
    return (later - earlier).total_seconds() / _SECONDS_PER_DAY


def newest_source(mind: Mind, fact: Fact) -> Message:
    return mind.biographies.sources[fact.sources[-1].message_id]


def _state_of(mind: Mind, record: Message) -> State:
    if record.id in mind.states.archived:
        return "archived"
    return (
        mind.states.review_of(record, now()) if record.kind in ("proposal", "dream") else "active"
    )


def _relative_dates(text: str, at: datetime) -> tuple[Dated, ...]:
    found = (
        Dated(text[slice(*period.span)], period.start, period.end)
        for period in find_periods(text, at)
        if period.relative
    )
    return tuple(dict.fromkeys(found))[:3]
