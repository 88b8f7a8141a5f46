"""Rank passages: a weighted sum of named signals."""

from dataclasses import dataclass

import numpy as np

from jiyi.search.arrays import Floats, Mask, Rows
from jiyi.search.candidates import gather
from jiyi.search.index import Index
from jiyi.search.likeness import Leading
from jiyi.search.matching import match
from jiyi.search.query import Query
from jiyi.search.signals import Signals, measure
from jiyi.search.vectors import as_floats
from jiyi.search.weights import Weights

_PARTS = (*Signals._fields, "lasting", "repeat", "newer")


@dataclass(frozen=True, slots=True)
class Ranking:
    """Candidates, best first. A score is a log of odds: one that leads by 1 is e times likelier."""

    rows: Rows
    scores: Floats
    #: A row for each signal and a column for each candidate.
    signals: Floats
    #: What each signal, and each adjustment, added to each score.
    parts: Floats

    def signal(self, name: str) -> Floats:
        values: Floats = self.signals[Signals._fields.index(name)]
        return values

    def reasons(self, row: int, most: int | None = None) -> dict[str, float]:
        """What made this row's score, largest first."""
        parts = self.parts[:, (self.rows == row).argmax()]
        largest = np.argsort(-np.abs(parts), kind="stable")[:most].tolist()
        rounded = ((_PARTS[place], round(float(parts[place]), 2)) for place in largest)
        return {name: part for name, part in rounded if part}


def rank(index: Index, query: Query, allowed: Mask, limit: int, weights: Weights) -> Ranking:
    matches = match(index, query)
    rows = gather(index, query, matches, allowed, limit)[::-1]  # the newer wins a tie
    parts = np.zeros((len(_PARTS), len(rows)), np.float32)
    if not len(rows):
        return Ranking(rows, parts[0], parts[:-3], parts)
    signals = np.array(measure(index, query, matches, rows), np.float32)
    parts[:-3] = signals * [[weights.signals[name]] for name in Signals._fields]
    if query.vector is not None:
        parts[-3] = as_floats(index.vectors.values[rows]) @ weights.lasting
    leading = Leading(index, query, matches, rows, parts.sum(axis=0))
    parts[-2, leading.places] = leading.repeat_penalties()
    if not query.periods:
        parts[-1, leading.places] = leading.newer_bonuses()
    scores = parts.sum(axis=0)
    order = np.argsort(-scores, kind="stable")
    return Ranking(rows[order], scores[order], signals[:, order], parts[:, order])
