"""The facts that a caller may be asked about, and where each of them stands."""

import heapq
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from jiyi.clock import from_micros, offset_seconds, to_micros
from jiyi.context.describe import kind_of
from jiyi.context.frame import inert
from jiyi.context.viewpoint import Viewpoint
from jiyi.errors import InvalidInputError, NotFoundError, StaleError
from jiyi.facts import Fact
from jiyi.locales import say
from jiyi.reflect.quiz.grading import grade
from jiyi.reflect.quiz.questions import Question, handle_of, is_turn_to_change, question_for
from jiyi.reflect.quiz.schedule import INTERVAL_DAYS, Answer, Standing, outcome_of, standing_after
from jiyi.results.quiz import (
    QuestionKind,
    QuizGrade,
    QuizLevel,
    QuizQuestion,
    QuizResult,
    QuizStatus,
)
from jiyi.store.decisions import Decision


class Card(NamedTuple):
    fact: Fact
    #: Oldest first. Their number is that of the round that comes next.
    answers: Sequence[Decision]
    standing: Standing | None

    def is_due(self, at: int) -> bool:
        return self.standing is None or self.standing.due <= at


class Deck:
    """Proposals, dreams and statements in doubt are not facts, and so are never in it."""

    def __init__(self, viewpoint: Viewpoint, at: datetime) -> None:
        self._viewpoint, self._mind = viewpoint, viewpoint.mind
        self._now, self._offset = to_micros(at), offset_seconds(at)

    def cards(self) -> list[Card]:
        return [self._card(fact) for fact in self._facts()]

    def due(self, cards: list[Card]) -> list[Card]:
        """Reviews come first, so that a large import does not hold them up."""
        return sorted((card for card in cards if card.is_due(self._now)), key=self._urgency)

    def next_due(self, cards: list[Card]) -> datetime | None:
        later = [x.standing.due for x in cards if x.standing and not x.is_due(self._now)]
        return self._moment(min(later)) if later else None

    def questions(self, due: list[Card], kind: QuestionKind | None) -> Iterator[QuizQuestion]:
        for fact, answers, _ in due:
            if kind != "change" or is_turn_to_change(fact, len(answers)):
                question = question_for(fact, len(answers))
                if kind in (None, question.kind):
                    yield self._described(question, len(answers))

    def mark(self, question_id: str, answer: str) -> Decision:
        """What is to be kept of an answer to a question that is open."""
        card, round_number = self._find(question_id)
        if round_number < len(card.answers):
            raise StaleError("quiz.answered", id=question_id)
        if round_number > len(card.answers) or not card.is_due(self._now):
            raise InvalidInputError("quiz.not_due", id=question_id)
        question = question_for(card.fact, round_number)
        return Answer(question.kind, grade(question, answer), self._now).decision(card.fact.id)

    def grade_of(self, question_id: str) -> QuizGrade:
        """Of a question that has been answered."""
        card, round_number = self._find(question_id)
        if round_number >= len(card.answers):
            raise InvalidInputError("quiz.request_reused")
        expected = question_for(card.fact, round_number).expected
        return QuizGrade(self._result(card, round_number), expected)

    def status(self, limit: int, offset: int) -> QuizStatus:
        cards = self.cards()
        standings = [card.standing for card in cards if card.standing]
        levels = Counter(each.days for each in standings)
        return QuizStatus(
            facts=len(cards),
            new=len(cards) - len(standings),
            due=sum(card.is_due(self._now) for card in cards),
            next_due=self.next_due(cards),
            levels=[QuizLevel(days, levels[days]) for days in INTERVAL_DAYS],
            answers=sum(len(card.answers) for card in cards),
            passed=sum(each.passes for each in standings),
            results=self._latest_results(cards, limit, offset),
        )

    def _latest_results(self, cards: list[Card], limit: int, offset: int) -> list[QuizResult]:
        rounds = (
            (answer.at, place, round_number)
            for place, card in enumerate(cards)
            for round_number, answer in enumerate(card.answers)
        )
        latest = heapq.nlargest(offset + limit, rounds)[offset:]
        return [self._result(cards[place], round_number) for _, place, round_number in latest]

    def _facts(self) -> Iterator[Fact]:
        is_archived = self._mind.states.is_archived
        holding = (fact for fact in self._viewpoint.facts() if fact.until is None)
        return (fact for fact in holding if not is_archived(fact))

    def _card(self, fact: Fact) -> Card:
        answers = self._mind.states.quizzes.get(fact.id, ())
        return Card(fact, answers, standing_after(answers) if answers else None)

    def _urgency(self, card: Card) -> tuple[int, float]:
        if card.standing is None:
            return 1, -self._mind.marks.importance(card.fact)
        return 0, (card.standing.due - self._now) / card.standing.days

    def _find(self, question_id: str) -> tuple[Card, int]:
        handle, _, round_number = question_id.strip().partition("-")
        if round_number.isdecimal():
            for fact in self._facts():
                if handle_of(fact) == handle:
                    return self._card(fact), int(round_number)
        raise NotFoundError("quiz.no_question", id=inert(question_id))

    def _described(self, question: Question, round_number: int) -> QuizQuestion:
        fact = question.fact
        return QuizQuestion(
            id=f"{handle_of(fact)}-{round_number}",
            kind=question.kind,
            instruction=say(f"quiz.how_to_{question.kind}", question.language),
            text=question.text,
            about=kind_of(self._mind, fact),
            said=fact.sources[-1].at.date(),
        )

    def _result(self, card: Card, round_number: int) -> QuizResult:
        answer = Answer.read(card.answers[round_number])
        standing = standing_after(card.answers[: round_number + 1])
        return QuizResult(
            fact=card.fact.id,
            text=card.fact.text,
            kind=answer.kind,
            score=answer.score,
            outcome=outcome_of(answer.score),
            at=self._moment(answer.at),
            days=standing.days,
            due=self._moment(standing.due),
        )

    def _moment(self, micros: int) -> datetime:
        return from_micros(micros, self._offset)
