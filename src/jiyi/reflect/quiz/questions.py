"""The one question that a fact has in each round. It is worked out again to grade the answer."""

import hashlib
import zlib
from dataclasses import dataclass
from random import Random

from jiyi.facts import Fact, Polarity
from jiyi.locales import Language
from jiyi.reflect.quiz.alterations import alteration_of
from jiyi.reflect.quiz.cues import cue_for
from jiyi.results.quiz import QuestionKind
from jiyi.text.normal import language_of


@dataclass(frozen=True, slots=True)
class Question:
    fact: Fact
    kind: QuestionKind
    language: Language
    text: str
    expected: str
    #: The units that an answer needs, and the like or dislike that it must state.
    wanted: frozenset[str]
    polarity: Polarity | None = None


def question_for(fact: Fact, round_number: int) -> Question:
    """There is no choice of kind: a change question would show what the other asks for."""
    language = language_of(fact.text)
    chance = Random(f"{fact.id}:{round_number}")
    if is_turn_to_change(fact, round_number) and (altered := alteration_of(fact, chance)):
        return Question(fact, "change", language, *altered)
    return Question(fact, "recall", language, *cue_for(fact, language, chance))


def is_turn_to_change(fact: Fact, round_number: int) -> bool:
    return (zlib.crc32(fact.id.encode()) + round_number) % 2 == 1


def handle_of(fact: Fact) -> str:
    """Names a fact in its present words, so that no answer is graded against later ones."""
    return hashlib.blake2s(f"{fact.id} {fact.text}".encode(), digest_size=5).hexdigest()
