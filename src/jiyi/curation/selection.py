"""Which records the owner means: by id, by search, by workspace or by date."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime

import numpy as np

from jiyi.capture.forget_requests import subject_to_forget
from jiyi.context.describe import fact_hit, kind_name, kind_of
from jiyi.curation.caller import Caller
from jiyi.errors import InvalidInputError
from jiyi.mind.footprint import Footprint, footprint_of
from jiyi.results.records import Hit, Preview
from jiyi.search.arrays import Mask, Rows
from jiyi.search.filters import Filters
from jiyi.search.gate import bears_on_it
from jiyi.search.query import Query
from jiyi.search.ranker import rank
from jiyi.search.terms import terms_to_hold
from jiyi.workspaces import is_within, locate

_CONTENDERS = 8
#: A match that scores within this of the best may just as well be what was meant.
_CLOSE_CALL = 0.5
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
        rows = matching(caller, self.query, chosen) if self.query else np.flatnonzero(chosen)
        records = caller.mind.by_serial(caller.connection, set(index.serial[rows].tolist()))
        return [*(self.ids or ()), *(record.id for record in records)]


def matching(caller: Caller, query: Query, allowed: Mask) -> Rows:
    """Every passage that has all the query's words or, if none has, the best match alone."""
    rows = caller.mind.index.keywords.holding(terms_to_hold(query.words))
    rows = rows[allowed[rows]]
    return rows if len(rows) else likeliest(caller, query, allowed)[:1]


def likeliest(caller: Caller, query: Query, allowed: Mask) -> Rows:
    """The passage that the query is most likely about, and any that come close. Often none."""
    mind, index = caller.mind, caller.mind.index
    ranking = rank(index, query, allowed, _CONTENDERS, mind.weights(query))
    is_tied = bears_on_it(ranking, "meaning", "all_words") & (ranking.signal("only_asks") == 0)
    places = np.flatnonzero(is_tied)[:_CONTENDERS]
    records = mind.by_serial(caller.connection, index.serial[ranking.rows[places]].tolist())
    requests = [each.serial for each in records if subject_to_forget(each) is not None]
    places = places[~np.isin(index.serial[ranking.rows[places]], requests)]
    # The assistant's words go with the user's that they repeat, so the user's are the ones to name.
    by_user = ~index.place["assistant"][ranking.rows[places]]
    places = places[by_user] if by_user.any() else places
    scores = ranking.scores[places]
    rows: Rows = ranking.rows[places[scores >= scores.max(initial=-np.inf) - _CLOSE_CALL]]
    return rows


def last_turn_of(caller: Caller, session: str) -> Footprint:
    """The user's last message there, the replies since, and what rests on them."""
    index = caller.mind.index
    rows = np.flatnonzero(index.in_session(session) & index.live() & index.of_kind("message"))
    times = index.place["at"][rows]
    spoken = times[~index.place["assistant"][rows]]
    serials = set(index.serial[rows[times >= spoken.max()]].tolist()) if len(spoken) else set()
    ids = [message.id for message in caller.mind.by_serial(caller.connection, serials)]
    return footprint_of(caller.connection, caller.mind, ids, alone=True)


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
