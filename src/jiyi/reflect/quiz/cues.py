"""Recall questions: which detail is asked for, and a cue that holds none of it."""

import re
from itertools import takewhile
from random import Random
from typing import NamedTuple

from jiyi.facts import Fact
from jiyi.facts.grammar import has_han
from jiyi.locales import Language
from jiyi.reflect.quiz.lexicon import rules
from jiyi.reflect.quiz.tokens import Token, content, is_number, tokens_in, units_in
from jiyi.text.normal import HAN, fold
from jiyi.text.passages import Span

GAP = "____"
#: Stands where the answer's words occur a second time.
_HIDDEN = "…"
#: Their value is a short core. That of the others is most of their text.
_VALUED = ("name", "identity", "preference", "debt")
_LONGEST_TAIL = {"en": 2, "zh": 4}
#: Tokens that are written together and read as one: B2-117, 9:30, src/app.py, $62.50.
_CHUNK = re.compile(rf"[^\W{HAN}]+(?:(?:[-./:@']|,(?=\d{{3}}))[^\W{HAN}]+)*")


class Cue(NamedTuple):
    text: str
    expected: str
    #: The units that an answer needs.
    wanted: frozenset[str]


def cue_for(fact: Fact, language: Language, chance: Random) -> Cue:
    tokens = tokens_in(fact.text)
    value = value_in(fact, tokens) if fact.kind in _VALUED else []
    if not value or value == tokens:
        options = _details(fact.text, tokens, language) or [_tail(tokens, language)]
    else:
        amounts = [[token] for token in tokens if fact.kind == "debt" and is_number(token.unit)]
        options = [value, *amounts]
    gap = chance.choice(options)
    wanted = frozenset(token.unit for token in content(gap) or gap)
    expected = fact.text[gap[0].start : gap[-1].end]
    question = rules(language)["asks"].get(fact.slot)
    if question and gap == value and wanted.isdisjoint(units_in(question)):
        return Cue(question, expected, wanted)
    return Cue(_blanked(fact.text, tokens, gap, wanted), expected, wanted)


def value_in(fact: Fact, tokens: list[Token]) -> list[Token]:
    """The tokens of the fact's text that spell its value. The "Al" of "Also" is not one."""
    for found in re.finditer(re.escape(fold(fact.value)), fold(fact.text)):
        spelling = _covering(tokens, found.span())
        if spelling and (spelling[0].start, spelling[-1].end) == found.span():
            return spelling
    return []


def _covering(tokens: list[Token], span: Span) -> list[Token]:
    return [token for token in tokens if token.start < span[1] and token.end > span[0]]


def _details(text: str, tokens: list[Token], language: Language) -> list[list[Token]]:
    """Numbers and codes; failing those, names and terms."""
    chunks = [_covering(tokens, match.span()) for match in _CHUNK.finditer(text)]
    chunks = [chunk for chunk in chunks if content(chunk)]
    numbers = [chunk for chunk in chunks if any(is_number(each.unit) for each in content(chunk))]
    terms = [chunk for chunk in chunks if language == "zh" or _stands_out(text, chunk)]
    words = [[token] for token in tokens if token.member and has_han(token.unit)]
    return numbers or terms + words


def _stands_out(text: str, chunk: list[Token]) -> bool:
    first = chunk[0]
    is_name = first.start > 0 and text[first.start].isupper()
    return is_name or len(chunk) > 1 or first.member is not None


def _tail(tokens: list[Token], language: Language) -> list[Token]:
    """A statement tends to end on what is new in it: the last words that stand together."""
    telling = content(tokens)
    if not telling:
        return tokens
    backwards = reversed(tokens[: tokens.index(telling[-1]) + 1])
    run = list(takewhile(lambda token: not token.is_filler, backwards))[::-1]
    if len(run) < len(telling) and len(run) <= _LONGEST_TAIL[language]:
        return run
    # Most Chinese words have two characters. Something must be left as the cue.
    return run[-2:] if len(telling) > 2 else run[-1:]


def _blanked(text: str, tokens: list[Token], gap: list[Token], wanted: frozenset[str]) -> str:
    hidden = [(gap[0].start, gap[-1].end, GAP)]
    repeats = (token for token in tokens if token.unit in wanted and token not in gap)
    hidden += [(token.start, token.end, _HIDDEN) for token in repeats]
    for start, end, mark in sorted(hidden, reverse=True):
        text = text[:start] + mark + text[end:]
    return text
