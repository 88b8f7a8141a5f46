"""When a dream may surface: rarely, and only to a message that it bears on."""

from sqlalchemy import Connection

from jiyi.clock import MICROS_PER_DAY, to_micros
from jiyi.context.conversation import Conversation
from jiyi.context.hits import HitMaker
from jiyi.results.records import Hit
from jiyi.search.query import Query
from jiyi.search.terms import telling_terms

#: After any dream, none for this long.
_QUIET_DAYS = 1
_FEWEST_SHARED_TERMS = 2
_LEAST_MEANING = 0.55


def dream_for(connection: Connection, conversation: Conversation, query: Query) -> Hit | None:
    """An unconfirmed guess that was never given, with its basis left off."""
    viewpoint = conversation.viewpoint
    mind, dreams = viewpoint.mind, viewpoint.mind.shelf.all("dream")
    if not dreams or query.is_acknowledgement:
        return None
    states, earliest = mind.states, to_micros(viewpoint.at) - _QUIET_DAYS * MICROS_PER_DAY
    if any(states.surfaced.get(each.id, earliest) > earliest for each in dreams):
        return None
    fresh = [
        each
        for each in reversed(dreams)
        if each.id not in states.surfaced and each.session != viewpoint.session
        if states.review_of(each, viewpoint.at) == "unconfirmed"
    ]
    rows, asked = mind.index.first_rows([each.serial for each in fresh]), telling_terms(query.words)
    meanings = (
        mind.index.vectors.similarity(query.vector, rows) if query.vector is not None else rows * 0
    )
    relevant = [
        each._replace(text=guess)
        for each, meaning in zip(fresh, meanings.tolist(), strict=True)
        if (guess := each.text.partition("\n")[0])
        if meaning >= _LEAST_MEANING or len(asked & telling_terms(guess)) >= _FEWEST_SHARED_TERMS
    ]
    hits = HitMaker(connection, viewpoint).whole(relevant)
    return next((hit for hit in hits if not hit.outdated), None)
