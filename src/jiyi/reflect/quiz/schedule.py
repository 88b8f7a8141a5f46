"""What is kept of an answer, and when a fact is asked about again."""

from collections.abc import Iterable, Iterator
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
        kind, _, score = decision.choice.partition(":")
        return cls("change" if kind == "change" else "recall", float(score), decision.at)

    def decision(self, fact_id: str) -> Decision:
        return Decision("quizzed", fact_id, f"{self.kind}:{self.score:.2f}", self.at)

    @property
    def outcome(self) -> QuizOutcome:
        if self.score >= _PASS:
            return "passed"
        return "close" if self.score >= _CLOSE else "failed"


class Step(NamedTuple):
    """An answer, and the interval that it earned."""

    answer: Answer
    days: int

    @property
    def due(self) -> int:
        return self.answer.at + self.days * MICROS_PER_DAY


def steps(decisions: Iterable[Decision]) -> Iterator[Step]:
    """One fact's history. Its first answer earns one day, whatever the score."""
    level = -1
    for answer in map(Answer.read, decisions):
        match answer.outcome:
            case "passed":
                level = min(level + 1, len(INTERVAL_DAYS) - 1)
            case "close":
                level = max(level, 0)
            case "failed":
                level = 0
        yield Step(answer, INTERVAL_DAYS[level])
