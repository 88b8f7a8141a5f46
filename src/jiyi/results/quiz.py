"""The quiz's questions, grades and standing."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal

from jiyi.results.records import FactKind

#: Supply what a cue leaves out, or put right the one detail that was altered.
QuestionKind = Literal["recall", "change"]
#: The interval grows, stays as it is, or starts again at one day.
QuizOutcome = Literal["passed", "close", "failed"]


@dataclass(frozen=True, slots=True)
class QuizQuestion:
    #: Good for one answer. It does not reveal the fact's id.
    id: str
    kind: QuestionKind
    #: What to do, in the language of the fact.
    instruction: str
    #: The cue, or the altered statement.
    text: str
    about: FactKind
    #: When the user last said it.
    said: date


@dataclass(frozen=True, slots=True)
class QuizQuestions:
    questions: list[QuizQuestion]
    #: How many facts are due, these included.
    due: int
    #: When the next of the others falls due.
    next_due: datetime | None


@dataclass(frozen=True, slots=True)
class QuizResult:
    """One answer's grade. The answer's own words are not kept."""

    #: The fact's id, and its text.
    fact: str
    text: str
    kind: QuestionKind
    #: From 0 to 1.
    score: float
    outcome: QuizOutcome
    at: datetime
    #: The interval that this answer earned, and its end.
    days: int
    due: datetime


@dataclass(frozen=True, slots=True)
class QuizGrade:
    result: QuizResult
    #: The words that were asked for.
    expected: str


@dataclass(frozen=True, slots=True)
class QuizLevel:
    """How many facts stand at an interval."""

    days: int
    facts: int


@dataclass(frozen=True, slots=True)
class QuizStatus:
    """Over the facts that hold now and are within reach."""

    facts: int
    #: Never asked. These count as due.
    new: int
    due: int
    next_due: datetime | None
    levels: list[QuizLevel]
    answers: int
    passed: int
    #: Newest first, and for the owner alone: they would give a model the answers.
    results: list[QuizResult]
