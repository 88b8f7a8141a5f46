"""A scope's records: the newest, or the best matches."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from jiyi.context.browsing.scope import Scope
from jiyi.context.describe import fact_hit
from jiyi.context.hits import HitMaker
from jiyi.facts import Fact
from jiyi.mind.mind import Mind
from jiyi.results.records import Hit
from jiyi.search.query import Query
from jiyi.search.ranker import rank
from jiyi.search.terms import terms_to_hold

#: The same for every page of a search, or the order would shift from one to the next.
_MOST_FOUND = 150


def newest(
    mind: Mind, maker: HitMaker, scope: Scope, offset: int, limit: int
) -> tuple[list[Hit], int]:
    """One page, and how many there are in all. A fact takes the place of what said it."""
    index, sources = mind.index, mind.biographies.sources
    told = [sources[each.message_id].serial for fact in scope.facts for each in fact.sources]
    records = scope.passages & index.openings()
    records[index.first_rows(told)] = False
    rows = np.concatenate([scope.fact_rows, np.flatnonzero(records)])
    page = np.argsort(index.place["at"][rows], kind="stable")[::-1][offset : offset + limit]
    whole = dict(maker.whole_at(rows[page[page >= len(scope.facts)]].tolist()))
    hits = [
        fact_hit(mind, scope.facts[place], 0) if place < len(scope.facts) else whole.get(row)
        for place, row in zip(page.tolist(), rows[page].tolist(), strict=True)
    ]
    return list(filter(None, hits)), len(rows)


def best(mind: Mind, maker: HitMaker, scope: Scope, query: Query, limit: int) -> list[Hit]:
    allowed = scope.passages.copy()
    allowed[scope.fact_rows] = True
    ranking = rank(mind.index, query, allowed, _MOST_FOUND, mind.weights(query))
    # Recall likes the answer to a matching question. Someone who types words looks for those.
    has_words = np.isin(ranking.rows, mind.index.keywords.holding(terms_to_hold(query.words)))
    order = np.argsort(~has_words, kind="stable")[:_MOST_FOUND]
    stated: dict[int, list[Fact]] = defaultdict(list)
    for fact, row in zip(scope.facts, scope.fact_rows.tolist(), strict=True):
        stated[row].append(fact)
    listed = {fact.id for fact in scope.facts}

    def hits_at(row: int, score: float) -> list[Hit]:
        if not scope.passages[row]:
            return [fact_hit(mind, fact, round(score, 4)) for fact in stated[row]]
        found = [each.hit for each in maker.found([row], [score])]
        if found and all(hit.id in listed or not _is_fact(hit) for hit in found):
            return found
        return [replace(hit, score=round(score, 4)) for _, hit in maker.whole_at([row])]

    ranked = zip(ranking.rows[order].tolist(), ranking.scores[order].tolist(), strict=True)
    return list(islice(_distinct(hit for each in ranked for hit in hits_at(*each)), limit))


def _is_fact(hit: Hit) -> bool:
    return "." in hit.id


def _distinct(hits: Iterator[Hit]) -> Iterator[Hit]:
    seen = set()
    for hit in hits:
        if hit.id not in seen:
            seen.add(hit.id)
            yield hit
