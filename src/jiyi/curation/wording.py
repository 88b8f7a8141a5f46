"""Compare what two sentences say, whoever words them: the user, or a model reporting the user."""

from functools import lru_cache
from typing import NamedTuple

from jiyi.facts.keys import words_of
from jiyi.text.normal import fold
from jiyi.text.rules import pattern_for

#: Words that begin alike for this long are taken for forms of one: allergy and allergic.
_STEM = 5


class Gist(NamedTuple):
    words: frozenset[str]
    negated: bool
    #: "Ann manages Bob" is not "Bob manages Ann".
    order: tuple[str, ...]


@lru_cache(maxsize=16_384)
def gist_of(text: str) -> Gist:
    folded = fold(text)
    words = tuple(map(_stem, words_of(pattern_for(__package__, "reporting").sub(" ", folded))))
    is_negated = pattern_for(__package__, "negation").search(folded) is not None
    return Gist(frozenset(words), is_negated, words)


def holds_value(quote: str, text: str) -> bool:
    """Whether `text` says nothing that `quote` does not."""
    claimed = gist_of(text)
    quoted = {*map(_stem, words_of(quote)), *fold(quote)}
    # A quote that has been widened to its sentence may have a "not" about something else.
    is_same_sense = claimed.negated == gist_of(quote).negated or fold(text) in fold(quote)
    return bool(claimed.words) and claimed.words <= quoted and is_same_sense


def _stem(word: str) -> str:
    return word[:_STEM] if word.isalpha() else word
