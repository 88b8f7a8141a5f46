"""Everything that holds some records' words, and so is archived or erased with them."""

import hashlib
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from sqlalchemy import Connection

from jiyi.facts import Fact
from jiyi.mind.echoes import Echoes
from jiyi.mind.mind import Mind
from jiyi.search.terms import telling_terms
from jiyi.store import citations
from jiyi.store.messages import Message
from jiyi.text.normal import language_of, wording

#: "words": wherever they are. "place": what was said somewhere or sometime, and its echoes, but not
#: the same words said elsewhere. "records": these, and what was derived from them.
Extent = Literal["words", "place", "records"]

#: A model writes these during a turn, and they may be about anything but what was said in it.
_INCIDENTAL = ("proposal", "judgement", "project")
_RESTATED_SHARE = 0.6

#: A record, and one that goes along with it.
Pair = tuple[Message, Message]


@dataclass(frozen=True, slots=True)
class Footprint:
    #: Those of the ids that name something.
    named: list[str]
    records: list[Message]
    #: The facts that go: those that were named, and those that have no other source.
    facts: list[Fact]
    #: Facts that only shared a message with what goes, and are to be kept apart from it.
    spared: list[Fact] = field(default_factory=list)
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
    connection: Connection, mind: Mind, ids: Collection[str], extent: Extent = "words"
) -> Footprint:
    facts = {key: found for key in ids if (found := _in_every_biography(mind, key))}
    meant = [fact for found in facts.values() for fact in found]
    leaders = {source.message_id: fact.id for fact in meant for source in fact.sources}
    taken = {record.id: record for record in mind.by_id(connection, {*leaders, *ids})}
    named = [key for key in dict.fromkeys(ids) if key in facts or key in taken]
    if not named:
        return Footprint([], [], [])
    bystanders = {key for key in leaders if taken[key].kind == "message"}.difference(ids)

    def take(pairs: Iterable[Pair]) -> list[Message]:
        fresh = {each.id: (leader, each) for leader, each in pairs if each.id not in taken}
        for leader, record in fresh.values():
            taken[record.id], leaders[record.id] = record, leader.id
        return [record for _, record in fresh.values()]

    if extent != "records":
        fresh = [record for record in taken.values() if record.kind == "statement"]
        while fresh := take(_restated(connection, mind, fresh)):
            bystanders.update(each.id for each in fresh if each.kind == "message")
        take(_echoed(connection, mind, list(taken.values()), extent))
    fresh = list(taken.values())
    while fresh:
        fresh = take(_derived(connection, mind, fresh, extent))

    stated = dict.fromkeys(fact for record in taken.values() for fact in mind.facts_of(record))
    lost = [fact for fact in stated if all(each.message_id in taken for each in fact.sources)]
    spared = {fact for fact in lost if _only_stood_beside(fact, meant, bystanders)}
    going = [fact for fact in lost if fact not in spared]
    return Footprint(named, [*taken.values()], going, [x for x in lost if x in spared], leaders)


def _in_every_biography(mind: Mind, fact_id: str) -> list[Fact]:
    """Inside a sealed folder, a fact may have tellings that are unknown outside."""
    if "." not in fact_id:
        return []
    return [fact for each in mind.biographies if (fact := each.person.facts.get(fact_id))]


def _restated(connection: Connection, mind: Mind, records: list[Message]) -> list[Pair]:
    """An edited or approved fact is no use forgetting while the words that it restates stay."""
    restating = {each.serial: each for each in records if each.kind in ("statement", "proposal")}
    cited = citations.made_by(connection, restating)
    sources = _by_serial(connection, mind, {each.span.source for each in cited})
    pairs = [(restating[key], sources[x.source]) for key, x in cited if x.source in sources]
    return [(one, its) for one, its in pairs if one.kind == "statement" or _restates(one, its)]


def _echoed(
    connection: Connection, mind: Mind, records: list[Message], extent: Extent
) -> list[Pair]:
    rows = np.zeros(mind.index.size, np.bool_)
    rows[mind.index.rows_of([record.serial for record in records])] = True
    echoes = Echoes(connection, mind, rows, with_twins=extent == "words")
    return [(record, echo) for record in records for echo in echoes.of(record)]


def _derived(
    connection: Connection, mind: Mind, records: list[Message], extent: Extent
) -> list[Pair]:
    sources = {record.serial: record for record in records}
    citing = citations.citing(connection, sources)
    derived = _by_serial(connection, mind, {each.record for each in citing})
    pairs = [(sources[span.source], derived[key]) for key, span in citing if key in derived]
    return [pair for pair in pairs if extent != "words" or _may_tell_of(*pair)]


def _by_serial(connection: Connection, mind: Mind, serials: set[int]) -> dict[int, Message]:
    return {record.serial: record for record in mind.by_serial(connection, serials)}


def _restates(proposal: Message, source: Message) -> bool:
    words = _words_of(proposal)
    return bool(words) and len(words & telling_terms(source.text)) >= _RESTATED_SHARE * len(words)


def _may_tell_of(source: Message, derived: Message) -> bool:
    """A translation shares no word with its source, so it is given no benefit of the doubt."""
    if derived.kind not in _INCIDENTAL or language_of(source.text) != language_of(derived.text):
        return True
    return not derived.text or bool(_words_of(derived) & telling_terms(source.text))


def _words_of(written: Message) -> set[int]:
    return telling_terms(written.text) - telling_terms("user 用户")


def _only_stood_beside(fact: Fact, meant: list[Fact], bystanders: set[str]) -> bool:
    """Whether the fact is lost only because another one was said in the same breath."""
    if fact in meant or (fact.until and fact.kind != "debt"):
        return False
    said = wording(fact.text)
    is_entangled = any(
        wording(other.value) in said or fact.sources[0] in other.sources for other in meant
    )
    return not is_entangled and all(each.message_id in bystanders for each in fact.sources)
