"""Which items are about an interest without naming it."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from jiyi.locales import Language
from jiyi.reflect.feed.interests import Interest, Tastes
from jiyi.search.vectors import Vector, Vectors, cosines
from jiyi.text.normal import language_of
from jiyi.text.rules import LANGUAGES, load_rules

if TYPE_CHECKING:
    from jiyi.encoder.runtime import Encoder

#: Each further interest is another chance for an unrelated item to pass.
MOST_INTERESTS, MOST_ITEMS = 40, 300
#: For each encoder, by how much a title must be nearer to an interest than to any subject at all.
_MARGINS = {"granite-107m": 0.30, "minilm-l12": 0.38}


class Meaning:
    def __init__(self, encoder: "Encoder", model: str, subjects: dict[str, Vector]) -> None:
        """`subjects` keeps the vectors of the user's interests between calls."""
        self._encoder = encoder
        self._margin = _MARGINS[model]
        self._subjects = subjects

    def encoded(self, texts: Sequence[str], held: dict[str, Vector]) -> Vectors:
        missing = [text for text in dict.fromkeys(texts) if text not in held]
        if missing:
            held.update(zip(missing, self._encoder.encode(missing), strict=True))
        return np.stack([held[text] for text in texts])

    def nearest(self, tastes: Tastes, titles: Vectors) -> Iterator[tuple[int, Interest]]:
        """The places of the titles that are near an interest, and nearer than to any dislike."""
        interests = tastes.interests[:MOST_INTERESTS]
        subjects = [_framed(each.text) for each in interests + tastes.dislikes[:MOST_INTERESTS]]
        # A caller's own query is not worth keeping.
        held = {} if interests[0].kind == "query" else self._subjects
        likeness = cosines(self.encoded(subjects, held), titles)
        likeness -= cosines(self.encoded(_any_subjects(), self._subjects), titles).mean(axis=0)
        for place, best in enumerate(likeness.argmax(axis=0).tolist()):
            if best < len(interests) and likeness[best, place] >= self._margin:
                yield place, interests[best]


def _framed(subject: str) -> str:
    about: str = _rules(language_of(subject))["about"]
    return about.format(subject)


@cache
def _any_subjects() -> list[str]:
    return [_framed(word) for each in LANGUAGES for word in _rules(each)["any_subjects"].split()]


@cache
def _rules(language: Language) -> dict[str, Any]:
    return load_rules(__package__, language)
