"""An answer scores by how much of the asked-for detail it holds, and loses by guessing widely."""

from collections.abc import Iterable

from jiyi.facts.grammar import has_han
from jiyi.reflect.quiz.lexicon import lexicon
from jiyi.reflect.quiz.questions import Question
from jiyi.reflect.quiz.tokens import content, is_number, tastes_in, tokens_in, units_in

#: The most for an answer that misses a number, or that offers several.
_UNSURE = 0.5


def grade(question: Question, answer: str) -> float:
    """From 0 to 1. The question's own words earn nothing, and cost nothing."""
    if question.polarity:
        tastes = {taste.polarity for taste in tastes_in(answer)}
        return _share(question.wanted, units_in(answer)) if question.polarity in tastes else 0.0
    wanted, given = question.wanted, tokens_in(answer)
    units = {token.unit for token in given}
    known = wanted | units_in(f"{question.fact.text} {question.text} {lexicon().answering}")
    stray = {token.unit for token in content(given)} - known
    size = _size(wanted)
    focus = min((size + max(size / 2, 1)) / (size + _size(stray)), 1)
    score = _share(wanted, units) * focus
    numbers = set(filter(is_number, wanted))
    is_miscounted = numbers and (numbers - units or any(map(is_number, stray)))
    is_hedged = (units - known) & units_in(lexicon().hedges)
    return round(min(score, _UNSURE) if is_miscounted or is_hedged else score, 2)


def _share(wanted: frozenset[str], given: set[str]) -> float:
    return round(_size(wanted & given) / _size(wanted), 2)


def _size(units: Iterable[str]) -> float:
    """A Chinese character is about half a word."""
    return sum(0.5 if len(unit) == 1 and has_han(unit) else 1 for unit in units)
