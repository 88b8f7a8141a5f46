"""Explicit searches. Unlike recall they always answer, and show what awaits the owner."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np
from sqlalchemy import Connection

from jiyi.context.describe import fact_hit, kind_of
from jiyi.context.hits import Found, HitMaker
from jiyi.context.repeats import Repeats
from jiyi.context.viewpoint import Viewpoint
from jiyi.mind.mind import Mind
from jiyi.results.records import Hit
from jiyi.search.arrays import Mask
from jiyi.search.filters import Filters
from jiyi.search.index import KINDS
from jiyi.search.query import Query
from jiyi.search.ranker import rank


def search(
    connection: Connection,
    viewpoint: Viewpoint,
    query: Query,
    filters: Filters,
    kind: str | None,
    limit: int,
    *,
    explain: bool = False,
) -> list[Hit]:
    mind = viewpoint.mind
    allowed = searchable(connection, viewpoint)
    filters.apply(mind.index, allowed)
    if kind == "dream":
        dreams = HitMaker(connection, viewpoint).visible(mind.shelf.all("dream"))
        allowed[mind.index.rows_of([each.serial for each in dreams])] = True
    if kind is not None:
        allowed &= _of_kind(viewpoint, kind)
    ranking = rank(mind.index, query, allowed, limit, mind.weights(query))
    maker = HitMaker(connection, viewpoint)
    found = maker.found(ranking.rows.tolist(), ranking.scores.tolist(), kind, limit + 2)
    # A question about a time, or within one, is about what held then.
    newest_leads = not (query.periods or filters.since or filters.until or kind == "message")
    best = islice(_distinct(mind, found, newest_leads), limit)
    return [replace(hit, why=ranking.reasons(row)) if explain else hit for hit, row in best]


def searchable(connection: Connection, viewpoint: Viewpoint) -> Mask:
    """What recall can find, and the records that it never gives."""
    mind, allowed = viewpoint.mind, viewpoint.passages()
    proposals = mind.shelf.all("proposal")
    waiting = [x for x in proposals if mind.states.review_of(x, viewpoint.at) == "unconfirmed"]
    reaching = HitMaker(connection, viewpoint).visible([*waiting, *mind.shelf.all("judgement")])
    allowed[mind.index.rows_of([each.serial for each in reaching if each.text])] = True
    return allowed


def _of_kind(viewpoint: Viewpoint, kind: str) -> Mask:
    """The passages of records of this kind, and of the messages that stated a fact of it."""
    mind, index = viewpoint.mind, viewpoint.mind.index
    if kind == "message":
        return index.of_kind("message", "statement")
    if kind == "digest":
        return index.of_kind("digest", "summary")
    serials = [
        mind.biographies.sources[source.message_id].serial
        for fact in viewpoint.facts()
        if kind_of(mind, fact) == kind
        for source in fact.sources
    ]
    stating: Mask = np.isin(index.serial[: index.size], serials)
    return stating | index.of_kind(kind) if kind in KINDS else stating


def _distinct(mind: Mind, found: Iterator[Found], newest_leads: bool) -> Iterator[tuple[Hit, int]]:
    repeats = Repeats()
    for each in found:
        newer = [fact_hit(mind, fact, each.hit.score) for fact in each.successors if newest_leads]
        for hit in (*newer, each.hit):
            if not repeats.holds(hit):
                repeats.note(hit)
                yield hit, each.row
