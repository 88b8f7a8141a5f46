"""The words of a search that is still being typed, and where a text holds them."""

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np
from sqlalchemy import Connection

from jiyi.mind.mind import Mind
from jiyi.search.terms import terms_to_hold, token_terms
from jiyi.store.substrings import texts_holding
from jiyi.text.normal import HAN, fold
from jiyi.text.passages import Span

_LAST_WORD = re.compile(r"(?<![A-Za-z])[A-Za-z]{2,40}\Z")
_WORD = re.compile(rf"[^\W_{HAN}]+")
_HAN_RUN = re.compile(f"[{HAN}]+")
_TEXTS_TO_COMPLETE_FROM = 20


def completed(connection: Connection, mind: Mind, typed: str) -> str:
    """The index knows whole words only, so "dent" becomes the "dentist" that memory holds."""
    last = _LAST_WORD.search(typed)
    terms = np.array(token_terms(last[0]) if last else (), np.uint64)
    if last is None or mind.index.keywords.frequencies(terms).all():
        return typed
    begun = re.compile(rf"(?<![a-z]){last[0].lower()}[a-z]*")
    texts = texts_holding(connection, mind.user, last[0], _TEXTS_TO_COMPLETE_FROM)
    words = Counter(word for text in texts for word in begun.findall(text.lower()))
    return typed[: last.start()] + max(words, key=words.__getitem__, default=last[0])


def highlights(text: str, query: str) -> list[Span]:
    """The runs of `text` that hold a word of the query, in any of its forms."""
    wanted = terms_to_hold(query)
    words = (x.span() for x in _WORD.finditer(text) if wanted.intersection(token_terms(x[0])))
    runs: list[Span] = []
    for start, end in sorted([*words, *_chinese(fold(text), fold(query))]):
        if runs and start <= runs[-1][1]:
            runs[-1] = (runs[-1][0], max(end, runs[-1][1]))
        else:
            runs.append((start, end))
    return runs


def _chinese(text: str, query: str) -> Iterator[Span]:
    for run in _HAN_RUN.findall(query):
        for pair in {run[start : start + 2] for start in range(max(1, len(run) - 1))}:
            yield from (found.span() for found in re.finditer(pair, text))
