"""What is kept of an answer, and when a fact is asked about again."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, Self

from jiyi.clock import MICROS_PER_DAY
from jiyi.results.quiz import QuestionKind, QuizOutcome
from jiyi.store.decisions import Decision

INTERVAL_DAYS = (1, 4, 16, 64, 256)
_PASS, _CLOSE = 0.8, 0.6


class Answer(NamedTuple):
    """Stored as a decision about the fact, whose choice is "recall:0.75" or "change:1.00"."""

    kind: QuestionKind
    score: float
    #: In microseconds.
    at: int

    @classmethod
    def read(cls, decision: Decision) -> Self:
        return cls(*_parts(decision.choice), decision.at)

    def decision(self, fact_id: str) -> Decision:
        return Decision("quizzed", fact_id, f"{self.kind}:{self.score:.2f}", self.at)


class Standing(NamedTuple):
    """Where a fact's answers so far have left it."""

    days: int
    due: int
    passes: int


def outcome_of(score: float) -> QuizOutcome:
    if score >= _PASS:
        return "passed"
    return "close" if score >= _CLOSE else "failed"


def standing_after(answers: Sequence[Decision]) -> Standing:
    days, passes = _folded(tuple(each.choice for each in answers))
    return Standing(days, answers[-1].at + days * MICROS_PER_DAY, passes)


@lru_cache(maxsize=4096)  # most facts share their history with many others
def _folded(choices: tuple[str, ...]) -> tuple[int, int]:
    """The first answer earns one day, whatever its score."""
    outcomes = [outcome_of(_parts(choice)[1]) for choice in choices]
    level = -1
    for outcome in outcomes:
        if outcome == "passed":
            level = min(level + 1, len(INTERVAL_DAYS) - 1)
        else:
            level = max(level, 0) if outcome == "close" else 0
    return INTERVAL_DAYS[level], outcomes.count("passed")


def _parts(choice: str) -> tuple[QuestionKind, float]:
    kind, _, score = choice.partition(":")
    return "change" if kind == "change" else "recall", float(score)
