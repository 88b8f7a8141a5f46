"""Which records the owner means: by id, by search, by workspace or by date."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime

import numpy as np

from jiyi.capture.forget_requests import specific_words
from jiyi.context.describe import fact_hit, kind_name, kind_of
from jiyi.curation.caller import Caller
from jiyi.errors import InvalidInputError
from jiyi.mind.footprint import Extent, Footprint, footprint_of
from jiyi.results.records import Hit, Preview
from jiyi.search.arrays import Mask
from jiyi.search.filters import Filters
from jiyi.search.query import Query
from jiyi.search.terms import terms_of, terms_to_hold, token_terms
from jiyi.store.messages import Message
from jiyi.text.normal import pieces_of
from jiyi.workspaces import is_within, locate

_SHOWN = 50


@dataclass(frozen=True, slots=True)
class Selection:
    """The records in `ids`, and those that meet all of the other conditions, if there are any."""

    ids: list[str] | None
    query: Query | None
    workspace: str | None
    since: datetime | None
    until: datetime | None

    def resolve(self, caller: Caller) -> list[str]:
        if not (self.query or self.workspace or self.since or self.until):
            if self.ids is None:
                raise InvalidInputError("errors.no_selection")
            return self.ids
        index = caller.mind.index
        chosen = index.live() & ~index.of_kind("persona")
        Filters(self.since, self.until).apply(index, chosen)
        if place := locate(self.workspace):
            folder = caller.mind.places.key_named(place)
            chosen &= index.said_in(lambda key: key is not None and is_within(key, folder))
        if self.query is None:
            serials = set(index.serial[: index.size][chosen].tolist())
            found = [record.id for record in caller.mind.by_serial(caller.connection, serials)]
        else:
            records = matching(caller, self.query, chosen)
            found = [key for record in records for key in narrowed(caller, record, self.query)]
        return [*(self.ids or ()), *found]

    def footprint(self, caller: Caller) -> Footprint:
        extent: Extent = "place" if self.workspace or self.since or self.until else "words"
        return footprint_of(caller.connection, caller.mind, self.resolve(caller), extent)


def matching(caller: Caller, query: Query, allowed: Mask) -> list[Message]:
    """The records that have all the query's words, or else all but such as "schedule" or 安排."""
    mind = caller.mind
    for words in (query.text, specific_words(query.text)):
        rows = mind.index.keywords.holding(terms_to_hold(words))
        if len(rows := rows[allowed[rows]]):
            break
    records = mind.by_serial(caller.connection, set(mind.index.serial[rows].tolist()))
    # The index leaves out small words, without which "I had not heard" is any talk of hearing.
    small = {piece for piece in pieces_of(words) if not (piece.isascii() and token_terms(piece))}
    return [each for each in records if small <= set(pieces_of(each.text))] or records


def narrowed(caller: Caller, record: Message, query: Query) -> list[str]:
    """Of a message with several facts, a query that is in only some of them means those."""
    facts = caller.mind.facts_of(record)
    wanted = terms_to_hold(specific_words(query.text))
    meant = [fact.id for fact in facts if wanted <= terms_of(fact.text)]
    return meant if 0 < len(meant) < len(facts) else [record.id]


def last_turn_of(caller: Caller, session: str) -> Footprint:
    """The user's last message there, the replies since, and what rests on them."""
    index = caller.mind.index
    rows = np.flatnonzero(index.in_session(session) & index.live() & index.of_kind("message"))
    times = index.place["at"][rows]
    spoken = times[~index.place["assistant"][rows]]
    serials = set(index.serial[rows[times >= spoken.max()]].tolist()) if len(spoken) else set()
    ids = [message.id for message in caller.mind.by_serial(caller.connection, serials)]
    return footprint_of(caller.connection, caller.mind, ids, "records")


def preview_of(caller: Caller, footprint: Footprint) -> Preview:
    mind = caller.mind
    selected = caller.hits.by_id(footprint.named[:_SHOWN])
    named = set(footprint.named)
    along: list[Hit] = [fact_hit(mind, x, 0) for x in footprint.facts[:_SHOWN] if x.id not in named]
    along += caller.hits.whole(
        [each for each in footprint.records if each.id not in named][:_SHOWN]
    )
    counts = Counter[str](kind_name(record) for record in footprint.records)
    counts.update(kind_of(mind, fact) for fact in footprint.facts)
    return Preview(list(selected.values()), along[:_SHOWN], dict(counts), footprint.checksum)
