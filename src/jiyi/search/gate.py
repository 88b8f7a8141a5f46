"""Whether to speak, and how much. Ranks cannot say, so this rests on absolute measures."""

import math
from typing import NamedTuple

import numpy as np

from jiyi.search.arrays import Mask, Rows
from jiyi.search.index import Index
from jiyi.search.query import Query
from jiyi.search.ranker import Ranking
from jiyi.search.vectors import as_floats
from jiyi.search.weights import Weights

#: Jiyi speaks when it is at least this likely to have something that the message needs.
LEAST_CONFIDENCE = 0.32
#: It then gives each passage that is at least this likely to be the one.
_LEAST_CHANCE = 0.011
#: and at least this likely beside the best,
_LEAST_ODDS = 0.05
#: and has one of these signals.
_TIES = {"meaning": 0.35, "all_words": 0.06, "answer": 0.25, "said_then": 0.8}
_LEAST_FOR_FAVOURITE, _FAVOURITE = 0.12, 0.55
#: Flattens the odds, as a message often needs more than one passage.
_CAUTION = 1.5
#: The evidence is looked for among this many of the leading passages.
_LEADING = 3


class Grounds(NamedTuple):
    """The grounds for speaking. docs/recall.md says what each means."""

    base: float
    personal: float
    speaks_of_self: float
    looks_back: float
    general: float
    length: float
    store_size: float
    words: float
    all_words: float
    meaning: float
    translated: float
    said_then: float
    importance: float


def grounds_for(index: Index, query: Query, ranking: Ranking, weights: Weights) -> Grounds:
    leading = _answers(ranking)[:_LEADING]

    def strongest(signal: str) -> float:
        return float(ranking.signal(signal)[leading].max(initial=0))

    return Grounds(
        base=1,
        personal=0 if query.vector is None else float(as_floats(query.vector) @ weights.personal),
        speaks_of_self=query.has("own_matter"),
        looks_back=query.has("looking_back"),
        general=query.has("general_request"),
        length=math.log(len(query.text.encode()) + 10),
        store_size=math.log(index.size),
        words=strongest("words"),
        all_words=math.sqrt(strongest("all_words")),
        meaning=strongest("meaning"),
        translated=float(ranking.signal("translated")[leading[:1]].sum()),
        said_then=strongest("said_then"),
        importance=strongest("importance"),
    )


def confidence(grounds: Grounds, weights: Weights) -> float:
    """The probability that the ranking holds something that the message needs."""
    odds = sum(weights.grounds[name] * value for name, value in grounds._asdict().items())
    return 1 / (1 + math.exp(-odds))


def worth_saying(index: Index, query: Query, ranking: Ranking, weights: Weights) -> Rows:
    """The places in the ranking of the passages to give."""
    places = _answers(ranking)
    if not len(places):
        return places
    sure = confidence(grounds_for(index, query, ranking, weights), weights)
    odds = np.exp((ranking.scores[places] - ranking.scores[places[0]]) / _CAUTION)
    chances = odds / odds.sum()
    if sure < LEAST_CONFIDENCE:
        # One line costs little, so a clear favourite is given on weaker grounds.
        return places[: int(sure >= _LEAST_FOR_FAVOURITE and chances[0] >= _FAVOURITE)]
    worthy = (
        (sure * chances >= _LEAST_CHANCE)
        & (odds >= _LEAST_ODDS)
        & bears_on_it(ranking, *_TIES)[places]
    )
    worthy[0] = True
    chosen: Rows = places[worthy]
    return chosen


def _answers(ranking: Ranking) -> Rows:
    """The user's earlier questions lead to what answered them, but are no answers themselves."""
    return np.flatnonzero(ranking.signal("only_asks") == 0)


def bears_on_it(ranking: Ranking, *ties: str) -> Mask:
    """In a small store even the unrelated ranks high, so a passage needs some tie of its own."""
    tied: Mask = np.any([ranking.signal(name) >= _TIES[name] for name in ties], axis=0)
    return tied
