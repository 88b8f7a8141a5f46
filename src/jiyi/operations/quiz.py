"""The quiz. It writes nothing but its grades: no use is counted, and no weight changes."""

from itertools import islice
from typing import Annotated

from pydantic import Field

from jiyi.arguments import OWNER, Agent, Folder, Limit, Moment, Name, Offset, Text
from jiyi.clock import now
from jiyi.curation.caller import Caller
from jiyi.mind.minds import decide
from jiyi.operations.core import Core
from jiyi.operations.registry import operation
from jiyi.reflect.quiz.deck import Deck
from jiyi.results.quiz import QuestionKind, QuizGrade, QuizQuestions, QuizStatus


class QuizOperations(Core):
    @operation
    def quiz_pick(
        self,
        *,
        kind: QuestionKind | None = None,
        limit: Annotated[Limit, Field(le=50)] = 1,
        at: Moment | None = None,
        user: Name = OWNER,
        workspace: Folder | None = None,
        agent: Agent | None = None,
    ) -> QuizQuestions:
        """The questions that are due, reviews first. One stays the same until it is answered."""
        with self._looking(user, agent, workspace) as caller:
            deck = Deck(caller.viewpoint, at or now())
            cards = deck.cards()
            due = deck.due(cards)
            questions = list(islice(deck.questions(due, kind), limit))
            return QuizQuestions(questions, len(due), deck.next_due(cards))

    @operation
    def quiz_submit(
        self,
        id: Name,
        answer: Annotated[Text, Field(max_length=2000)],
        *,
        at: Moment | None = None,
        user: Name = OWNER,
        workspace: Folder | None = None,
        agent: Agent | None = None,
        request_id: Name | None = None,
    ) -> QuizGrade:
        """Grade the answer to a question that is due. Each question takes one answer."""
        at = at or now()

        def submit(caller: Caller) -> list[str]:
            marked = Deck(caller.viewpoint, at).mark(id, answer)
            decide(caller.connection, caller.mind, marked)
            return [marked.subject]

        self._commit(user, ("quiz_submit", request_id), submit, agent, workspace)
        with self._looking(user, agent, workspace) as caller:
            return Deck(caller.viewpoint, at).grade_of(id)

    @operation
    def quiz_status(
        self,
        *,
        limit: Limit = 20,
        offset: Offset = 0,
        at: Moment | None = None,
        user: Name = OWNER,
        workspace: Folder | None = None,
        agent: Agent | None = None,
    ) -> QuizStatus:
        """How many facts stand at each interval and, for the owner, the latest results."""
        with self._looking(user, agent, workspace) as caller:
            return Deck(caller.viewpoint, at or now()).status(0 if agent else limit, offset)
