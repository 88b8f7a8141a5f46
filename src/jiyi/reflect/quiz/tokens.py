"""The units in which questions are made and answers compared: words, characters and numbers."""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from jiyi.capture.secrets import MASK
from jiyi.facts import Polarity
from jiyi.facts.grammar import has_han
from jiyi.reflect.quiz.lexicon import Member, lexicon, rules
from jiyi.search.terms import stem_of
from jiyi.text.normal import HAN, fold
from jiyi.when.numerals import read_number


class Token(NamedTuple):
    start: int
    end: int
    #: The same for every way of writing it: 1,200 and 1200, three and 3, olive and olives.
    unit: str
    is_filler: bool
    member: Member | None = None


class Taste(NamedTuple):
    """Words that say that something is liked, or disliked."""

    start: int
    end: int
    polarity: Polarity
    is_inflected: bool


def tokens_in(text: str) -> list[Token]:
    return [_token(match) for match in _pattern().finditer(fold(text))]


def units_in(text: str) -> set[str]:
    return {token.unit for token in tokens_in(text)}


def content(tokens: Iterable[Token]) -> list[Token]:
    return [token for token in tokens if not token.is_filler]


def is_number(unit: str) -> bool:
    return unit[0].isdecimal()


def tastes_in(text: str) -> list[Taste]:
    tastes = []
    for match in lexicon().taste.finditer(fold(text)):
        is_liked = bool(match["like"]) != bool(match["negation"])
        tastes.append(
            Taste(*match.span(), "like" if is_liked else "dislike", bool(match["ending"]))
        )
    return tastes


def _token(match: re.Match[str]) -> Token:
    known, written = lexicon(), match[0]
    member = known.members.get(written)
    name = member.name if member else written.removesuffix("'s")
    if match["digits"]:
        unit = _plain_number(match["digits"])
    elif match["numerals"] or name in known.numerals:
        unit = str(read_number(name, known.numerals))
    else:
        unit = stem_of(name) or name
    is_filler = bool(match["other"]) or written in known.filler
    return Token(*match.span(), unit, is_filler, member)


def _plain_number(digits: str) -> str:
    whole, _, fraction = digits.replace(",", "").partition(".")
    return f"{whole.lstrip('0') or 0}.{fraction.rstrip('0')}".removesuffix(".")


@cache
def _pattern() -> re.Pattern[str]:
    members = sorted(lexicon().members, key=len, reverse=True)
    # A word with a digit in it, such as flake8, would otherwise be read as two.
    coded = "|".join(word for word in members if word.isascii() and not word.isalpha())
    letter = rf"[^\W\d_{HAN}]"
    kinds = [
        "|".join(filter(has_han, members)),
        rf"(?:{coded})(?!\d)",
        rf"(?P<digits>\d+(?:,\d{{3}}(?!\d))*(?:\.\d+)?)(?:{rules('en')['ordinal']})?",
        f"(?P<numerals>[{''.join(rules('zh')['numerals'])}]{{1,8}})",
        rf"{letter}+(?:'{letter}+)?|[{HAN}]",
        rf"(?P<other>{re.escape(MASK)}|\S)",
    ]
    return re.compile("|".join(kinds))
