"""The word lists of `rules/`. A fact often mixes the languages, so most hold both."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from jiyi.locales import Language
from jiyi.text.rules import LANGUAGES, load_rules


class Member(NamedTuple):
    """A word of a family, such as the weekdays."""

    #: The first of its spellings, in lower case.
    name: str
    others: tuple[str, ...]


@dataclass(frozen=True)
class Lexicon:
    filler: frozenset[str]
    answering: str
    hedges: str
    numerals: dict[str, int]
    #: By each spelling, in lower case.
    members: dict[str, Member]
    #: Its groups are `negation`, `like` or `dislike`, and `ending`.
    taste: re.Pattern[str]


@cache
def rules(language: Language) -> dict[str, Any]:
    return load_rules(__package__, language)


@cache
def lexicon() -> Lexicon:
    english, chinese = map(rules, LANGUAGES)

    def both(name: str) -> str:
        return f"{english[name]} {chinese[name]}"

    return Lexicon(
        filler=frozenset(both("filler").split()),
        answering=both("answering"),
        hedges=both("hedges"),
        numerals=english["numerals"] | chinese["numerals"],
        members=_members(english["families"] + chinese["families"]),
        taste=_taste(english["tastes"], chinese["tastes"]),
    )


def _members(families: list[str]) -> dict[str, Member]:
    members = {}
    for family in families:
        words = [word.split("/") for word in family.split()]
        for spellings in words:
            others = tuple(other[0] for other in words if other is not spellings)
            for spelling in spellings:
                members[spelling.lower()] = Member(spellings[0].lower(), others)
    return members


def _taste(english: dict[str, str], chinese: dict[str, str]) -> re.Pattern[str]:
    negation, like, dislike = (
        f"(?P<{name}>{english[name]}|{chinese[name]})" for name in ("negation", "like", "dislike")
    )
    ending = f"(?P<ending>{english['ending']})?(?!(?<=[a-z])[a-z])"
    return re.compile(f"{negation}?(?:{dislike}|{like}){ending}")
