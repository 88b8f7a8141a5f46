"""Which items name an interest, in its own language or by the glossary in the other."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

from jiyi.reflect.feed.interests import Interest
from jiyi.reflect.feed.parsing import Entry
from jiyi.search import terms
from jiyi.search.glossary import translations
from jiyi.text.normal import language_of
from jiyi.text.rules import LANGUAGES, load_rules

#: Of a like's terms: both of two, or two of the three pairs in 打羽毛球.
_SHARE_OF_A_LIKE = 0.6
#: A project's line is a sentence. An item needs one name from it, or this many other terms.
_TERMS_OF_A_LINE = 2
_SHORTEST_NAME = 3
_NAME = re.compile(r"(?<= )[A-Z][\w.+#-]+|\b[A-Za-z]+(?:[A-Z]|\d)\w*")
_LATIN = re.compile(r"[A-Za-z][A-Za-z0-9]+")


class Need(NamedTuple):
    """An entry meets it by holding `least` of `terms`."""

    terms: set[int]
    least: int


def naming(subjects: Sequence[Interest], entries: Sequence[Entry]) -> list[set[int]]:
    """For each subject, the places of the entries that name it."""
    needs = [list(_needs(subject)) for subject in subjects]
    holding = _holding({term for each in chain(*needs) for term in each.terms}, entries)
    return [{place for need in each for place in _meeting(need, holding)} for each in needs]


def _needs(subject: Interest) -> Iterator[Need]:
    text = subject.text
    if subject.kind != "project":
        yield _most_of(terms.terms_to_hold(text))
        return
    yield Need(terms.telling_terms(text) - _chores(), _TERMS_OF_A_LINE)
    for name in (_LATIN if language_of(text) == "zh" else _NAME).findall(text):
        if len(name) >= _SHORTEST_NAME:
            yield _most_of(terms.telling_terms(name) - _chores())


def _most_of(wanted: set[int]) -> Need:
    return Need(wanted, math.ceil(len(wanted) * _SHARE_OF_A_LIKE))


def _holding(wanted: set[int], entries: Sequence[Entry]) -> dict[int, set[int]]:
    """For each wanted term, the places of the entries that hold it or its translation."""
    standing_for: dict[int, list[int]] = defaultdict(list)
    for term in wanted:
        for spelling in (term, *translations().get(term, ())):
            standing_for[spelling].append(term)
    spellings = frozenset(standing_for)
    holding: dict[int, set[int]] = defaultdict(set)
    for place, entry in enumerate(entries):
        for spelling in entry.terms & spellings:
            for term in standing_for[spelling]:
                holding[term].add(place)
    return holding


def _meeting(need: Need, holding: dict[int, set[int]]) -> list[int]:
    places = [place for term in need.terms for place in holding.get(term, ())]
    if len(places) < need.least:
        return []
    return [place for place, count in Counter(places).items() if count >= need.least]


@cache
def _chores() -> set[int]:
    return terms.terms_of(" ".join(load_rules(__package__, each)["chores"] for each in LANGUAGES))
