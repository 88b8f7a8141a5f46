"""From ranked passages to hits. A message and the fact drawn from it take one place."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from sqlalchemy import Connection

from jiyi.context.describe import fact_hit, kind_name, message_hit
from jiyi.context.viewpoint import Viewpoint
from jiyi.facts import Fact, Person
from jiyi.mind.built import ON_FACTS, is_outdated, sources_of
from jiyi.results.records import Hit
from jiyi.store.batches import in_batches
from jiyi.store.messages import Message

#: A fact stands in for a passage that says little else: this many more bytes, at most.
_LITTLE_ELSE = 16
_NO_SERIAL = 0


@dataclass(frozen=True, slots=True)
class Found:
    hit: Hit
    row: int
    #: What took the place of the outdated facts that it states.
    successors: tuple[Fact, ...] = ()


class HitMaker:
    def __init__(self, connection: Connection, viewpoint: Viewpoint) -> None:
        self._connection = connection
        self._viewpoint = viewpoint
        self._mind = viewpoint.mind
        self._index = viewpoint.mind.index
        self._messages: dict[int, Message] = {}

    def found(
        self, rows: Sequence[int], scores: Sequence[float], kind: str | None = None, batch: int = 10
    ) -> Iterator[Found]:
        """What the viewpoint may see of each row. Text is read only as far as it is needed."""
        for ranked in in_batches(zip(rows, scores, strict=True), batch):
            self._read([row for row, _ in ranked])
            for row, score in ranked:
                if self._was_read(row):
                    yield from self._found_at(row, round(score, 4), kind)

    def whole(self, records: Iterable[Message]) -> list[Hit]:
        """Those of these records that the viewpoint may see."""
        known = {record.serial: record for record in records}
        self._messages |= known
        return [hit for _, hit in self.whole_at(self._index.first_rows(list(known)).tolist())]

    def by_id(self, ids: Collection[str]) -> dict[str, Hit]:
        """The facts and whole records among `ids` that the viewpoint may see."""
        records = self._mind.by_id(self._connection, [key for key in ids if "." not in key])
        hits = {hit.id: hit for hit in self.whole(records)}
        facts = {key: fact for key in ids if "." in key and (fact := self._viewpoint.fact(key))}
        hits |= {key: fact_hit(self._mind, fact, 0) for key, fact in facts.items()}
        return {key: hits[key] for key in ids if key in hits}

    def visible(self, records: Iterable[Message]) -> list[Message]:
        known = list(records)
        passages = self._index.passage[self._index.first_rows([each.serial for each in known])]
        return [
            each for each, first in zip(known, passages, strict=True) if self._sees(each, first)
        ]

    def standing(self, records: Iterable[Message]) -> list[Message]:
        """The visible ones, less those that were built on something that has changed."""
        return [each for each in self.visible(records) if not is_outdated(self._mind, each)]

    def whole_at(self, rows: list[int]) -> Iterator[tuple[int, Hit]]:
        """The records that hold these rows, uncut, as far as the viewpoint may see them."""
        self._read(rows)
        for row in rows:
            message, passage = self._message_at(row), self._index.passage[row]
            if self._sees(message, passage):
                facts = self._viewpoint.biography_of(message).person.by_message.get(message.id, [])
                outdated = any(fact.until for fact in facts)
                yield (
                    row,
                    message_hit(self._mind, message, passage, message.text, 0, outdated=outdated),
                )

    def _found_at(self, row: int, score: float, kind: str | None) -> Iterator[Found]:
        message, passage = self._message_at(row), self._index.passage[row]
        person = self._viewpoint.biography_of(message).person
        stated = _facts_in(person, message, passage)
        facts = [fact for fact in stated if self._viewpoint.sees_fact(fact)]
        text = _excerpt(message.text, passage)
        is_its_kind = kind == kind_name(message)
        wants_facts = not is_its_kind and (kind is not None or _says_little_else(text, facts))
        if wants_facts or not self._sees(message, passage):
            for fact in facts:
                hit = fact_hit(self._mind, fact, score)
                if kind in (None, hit.kind):
                    yield Found(hit, row, self._successors(person, [fact]))
            return
        closed = [fact for fact in stated or self._repeated(message, text) if fact.until]
        hit = message_hit(self._mind, message, passage, text, score, outdated=bool(closed))
        # What was built on something that has changed is no history, but a wrong summary.
        if not (hit.outdated and hit.sources):
            yield Found(hit, row, self._successors(person, closed))

    def _repeated(self, message: Message, text: str) -> list[Fact]:
        """The facts, since closed, that the assistant repeated while they held."""
        if message.role != "assistant":
            return []
        lowered, at = text.lower(), message.moment
        closed = self._viewpoint.biography_of(message).closed
        return [fact for value, fact in closed if value in lowered and fact.holds_at(at)]

    def _successors(self, person: Person, facts: Sequence[Fact]) -> tuple[Fact, ...]:
        newest = {}
        for fact in facts:
            successor = fact
            while successor.superseded_by:
                successor = person.facts[successor.superseded_by]
            if fact.until and not successor.until and self._viewpoint.sees_fact(successor):
                newest[successor.id] = successor
        return tuple(newest.values())

    def _sees(self, message: Message, passage: np.void) -> bool:
        if message.kind == "persona" and not self._viewpoint.everywhere:
            return False  # it is given as it is, and is nothing for a model to look up or name
        if message.kind in ON_FACTS and not self._sees_sources(message):
            return False
        travels, life = bool(passage["travels"]), bool(passage["life"])
        return self._viewpoint.sees_message(message, travels=travels, life=life)

    def _sees_sources(self, built: Message) -> bool:
        facts = (source for source in sources_of(built) if "." in source)
        return self._viewpoint.everywhere or all(map(self._viewpoint.fact, facts))

    def _was_read(self, row: int) -> bool:
        """False if there is no such row, or another process has just erased its message."""
        return int(self._index.serial[row]) in self._messages

    def _message_at(self, row: int) -> Message:
        return self._messages[int(self._index.serial[row])]

    def _read(self, rows: list[int]) -> None:
        index = self._index
        if all(map(self._was_read, rows)):
            return
        # The lines before come along: they are often needed, and a query costs more than a row.
        serials = {*index.serial[rows].tolist(), *index.serial[index.before[rows]].tolist()}
        if unread := serials - self._messages.keys() - {_NO_SERIAL}:
            for message in self._mind.by_serial(self._connection, unread):
                self._messages[message.serial] = message


def _facts_in(person: Person, message: Message, passage: np.void) -> list[Fact]:
    def said_here(fact: Fact) -> bool:
        source = fact.source_in(message.id)
        return bool(source.start < passage["end"] and passage["start"] < source.end)

    return [fact for fact in person.by_message.get(message.id, ()) if said_here(fact)]


def _says_little_else(text: str, facts: Sequence[Fact]) -> bool:
    # An anchor is given without the request to remember it.
    allowance = _LITTLE_ELSE * (2 if any(fact.kind == "anchor" for fact in facts) else 1)
    covered = sum(len(fact.text.encode()) for fact in facts)
    return bool(facts) and len(text.encode()) - covered <= allowance


def _excerpt(text: str, passage: np.void) -> str:
    start, end = int(passage["start"]), int(passage["end"])
    if end - start == len(text):
        return text
    return f"{'…' if start else ''}{text[start:end].strip()}{'…' if end < len(text) else ''}"
