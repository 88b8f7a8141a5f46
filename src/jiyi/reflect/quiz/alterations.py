"""Spot-the-change questions: a fact with exactly one detail replaced."""

import re
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from jiyi.facts import Fact, Polarity
from jiyi.facts.grammar import has_han
from jiyi.reflect.quiz.cues import value_in
from jiyi.reflect.quiz.lexicon import rules
from jiyi.reflect.quiz.tokens import Token, content, is_number, tastes_in, tokens_in, units_in
from jiyi.text.normal import fold

#: A small number stays within its band, so that a month, a day or a minute remains one.
_BANDS = ((12, range(2, 10)), (31, range(13, 29)), (59, range(32, 60)))
#: The positions that are all written with the same ending.
_ORDINALS = range(4, 21)
_LAST_NONZERO_DIGIT = re.compile(r"[1-9](?=[0,.]*$)")


class Detail(NamedTuple):
    start: int
    end: int
    decoys: Sequence[str]
    #: Set if the detail is whether the user likes the thing.
    polarity: Polarity | None = None


class Alteration(NamedTuple):
    text: str
    expected: str
    #: The units that an answer needs. Unless there is a `polarity`, the text has none of them.
    wanted: frozenset[str]
    polarity: Polarity | None


def alteration_of(fact: Fact, chance: Random) -> Alteration | None:
    """None if no detail can be replaced. A false word on health must never enter a conversation."""
    if fact.health:
        return None
    details = [*_whole_value(fact), *_taste(fact), *_single_tokens(fact.text)]
    chance.shuffle(details)
    for detail in details:
        for decoy in chance.sample(detail.decoys, len(detail.decoys))[:3]:
            if alteration := _altered(fact, detail, decoy):
                return alteration
    return None


def _altered(fact: Fact, detail: Detail, decoy: str) -> Alteration | None:
    before, true = fact.text[: detail.start], fact.text[detail.start : detail.end]
    text = before + _cased_like(true, decoy) + fact.text[detail.end :]
    asked = value_in(fact, tokens_in(fact.text)) if detail.polarity else tokens_in(true)
    wanted = frozenset(token.unit for token in content(asked))
    if detail.polarity:
        return Alteration(text, true, wanted, detail.polarity) if wanted else None
    is_new = units_in(decoy).isdisjoint(units_in(fact.text))
    # A detail that occurs twice would be given away by its other occurrence.
    if wanted and is_new and wanted.isdisjoint(units_in(text)) and _fits(before, true, decoy):
        return Alteration(text, true, wanted, None)
    return None


def _whole_value(fact: Fact) -> Iterator[Detail]:
    tokens = value_in(fact, tokens_in(fact.text))
    slot, _, noun = fact.slot.partition(":")
    # Neither "uncle" nor the "cat" of "I have a cat" is a name.
    if tokens and fold(fact.value) != noun and not any(token.member for token in tokens):
        for pool in rules("zh" if has_han(fact.value) else "en")["decoys"]:
            if slot in pool["slots"]:
                yield Detail(tokens[0].start, tokens[-1].end, pool["values"])


def _taste(fact: Fact) -> Iterator[Detail]:
    tastes = tastes_in(fact.text) if fact.kind == "preference" else []
    if len(tastes) == 1 and tastes[0].polarity == fact.polarity and not tastes[0].is_inflected:
        start, end, polarity, _ = tastes[0]
        words = rules("zh" if has_han(fact.text[start:end]) else "en")["tastes"]
        opposite = words["to_dislike" if polarity == "like" else "to_like"]
        yield Detail(start, end, [opposite], polarity)


def _single_tokens(text: str) -> Iterator[Detail]:
    for token in content(tokens_in(text)):
        if decoys := _decoys_for(token, fold(text)):
            yield Detail(token.start, token.end, decoys)


def _decoys_for(token: Token, folded: str) -> Sequence[str]:
    written, following = folded[token.start : token.end], folded[token.end : token.end + 1]
    if token.member:
        return () if written.endswith("'s") else token.member.others
    if not is_number(token.unit):
        return ()
    if has_han(written):
        chinese = rules("zh")
        return list(chinese["other_numerals"]) if following in set(chinese["measures"]) else ()
    return _other_numbers(written) if written[0].isdecimal() else ()


def _other_numbers(written: str) -> list[str]:
    if written[-1].isalpha():
        return [f"{number}{rules('en')['other_ordinal']}" for number in _ORDINALS]
    if len(written) <= 2:
        for highest, band in _BANDS:
            if 0 < int(written) <= highest:
                width = len(written) if written[0] == "0" else 1
                return [str(number).zfill(width) for number in band]
    if _LAST_NONZERO_DIGIT.search(written):
        return [_LAST_NONZERO_DIGIT.sub(digit, written) for digit in "123456789"]
    return []


def _cased_like(true: str, decoy: str) -> str:
    if true.islower():
        return decoy.lower()
    return decoy[0].upper() + decoy[1:] if true.istitle() else decoy


def _fits(before: str, true: str, decoy: str) -> bool:
    """The wrong article, as in "a architect", would show where the change is."""
    begin_alike = (true[0].lower() in "aeiou") == (decoy[0].lower() in "aeiou")
    return begin_alike or not re.search(rules("en")["article"], fold(before))
