"""Everything that holds some records' words, and so is archived or erased with them."""

import hashlib
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

import numpy as np
from sqlalchemy import Connection

from jiyi.facts import Fact
from jiyi.mind.echoes import Echoes
from jiyi.mind.mind import Mind
from jiyi.search.terms import telling_terms
from jiyi.store import citations
from jiyi.store.messages import Message

#: These put one source into other words, which is no use forgetting while the source stays.
_RESTATING = ("statement", "proposal", "digest", "note")
_RESTATED_SHARE = 0.6

#: A record, and one that goes along with it.
Pair = tuple[Message, Message]


@dataclass(frozen=True, slots=True)
class Footprint:
    #: Those of the ids that name something.
    named: list[str]
    records: list[Message]
    #: The facts that were named, and those that have no other source.
    facts: list[Fact]
    #: For each record that goes along with another, that other's id.
    leaders: dict[str, str] = field(default_factory=dict)

    @property
    def checksum(self) -> str:
        ids = sorted(record.id for record in self.records)
        return hashlib.sha256(" ".join(ids).encode()).hexdigest()[:16]

    def root_of(self, record_id: str) -> str:
        while record_id in self.leaders:
            record_id = self.leaders[record_id]
        return record_id


def footprint_of(
    connection: Connection, mind: Mind, ids: Collection[str], *, alone: bool = False
) -> Footprint:
    """With `alone`, only what was derived goes along: no source, twin or echo."""
    facts = {key: found for key in ids if (found := _in_every_biography(mind, key))}
    leaders = {
        source.message_id: key for key in facts for fact in facts[key] for source in fact.sources
    }
    taken = {record.id: record for record in mind.by_id(connection, {*leaders, *ids})}
    named = [key for key in dict.fromkeys(ids) if key in facts or key in taken]
    if not named:
        return Footprint([], [], [])

    def take(pairs: Iterable[Pair]) -> list[Message]:
        fresh = {each.id: (leader, each) for leader, each in pairs if each.id not in taken}
        for leader, record in fresh.values():
            taken[record.id], leaders[record.id] = record, leader.id
        return [record for _, record in fresh.values()]

    fresh = [] if alone else list(taken.values())
    while fresh:
        fresh = take(_restated(connection, mind, fresh))
    take(() if alone else _echoed(connection, mind, list(taken.values())))
    fresh = list(taken.values())
    while fresh:
        fresh = take(_derived(connection, mind, fresh))

    stated = (fact for record in taken.values() for fact in mind.facts_of(record))
    lost = (fact for fact in stated if all(each.message_id in taken for each in fact.sources))
    return Footprint(named, list(taken.values()), list(dict.fromkeys(lost)), leaders)


def _in_every_biography(mind: Mind, fact_id: str) -> list[Fact]:
    """Inside a sealed folder, a fact may have tellings that are unknown outside."""
    if "." not in fact_id:
        return []
    return [fact for each in mind.biographies if (fact := each.person.facts.get(fact_id))]


def _restated(connection: Connection, mind: Mind, records: list[Message]) -> list[Pair]:
    """The sources whose words these records only restate."""
    restating = {record.serial: record for record in records if record.kind in _RESTATING}
    cited = citations.made_by(connection, restating)
    sources = _by_serial(connection, mind, {each.span.source for each in cited})
    pairs = [
        (restating[key], sources[span.source]) for key, span in cited if span.source in sources
    ]
    return [pair for pair in pairs if _restates(*pair)]


def _echoed(connection: Connection, mind: Mind, records: list[Message]) -> list[Pair]:
    rows = np.zeros(mind.index.size, np.bool_)
    rows[mind.index.rows_of([record.serial for record in records])] = True
    echoes = Echoes(connection, mind, rows)
    return [(record, echo) for record in records for echo in echoes.of(record)]


def _derived(connection: Connection, mind: Mind, records: list[Message]) -> list[Pair]:
    sources = {record.serial: record for record in records}
    citing = citations.citing(connection, sources)
    derived = _by_serial(connection, mind, {each.record for each in citing})
    return [(sources[span.source], derived[key]) for key, span in citing if key in derived]


def _by_serial(connection: Connection, mind: Mind, serials: set[int]) -> dict[int, Message]:
    return {record.serial: record for record in mind.by_serial(connection, serials)}


def _restates(record: Message, source: Message) -> bool:
    if record.kind != "proposal":
        return True
    words = telling_terms(record.text) - telling_terms("user 用户")
    return bool(words) and len(words & telling_terms(source.text)) >= _RESTATED_SHARE * len(words)
