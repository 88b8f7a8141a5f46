"""The tool with which the model sits the quiz."""

from typing import Literal

from jiyi.context.frame import inert
from jiyi.errors import InvalidInputError
from jiyi.tools.lines import line, listed
from jiyi.tools.registry import Call, tool

_WHOLE_FACT = 1000


@tool("read")
def memory_quiz(
    call: Call,
    mode: Literal["pick", "submit", "status"] = "pick",
    id: str | None = None,
    answer: str | None = None,
) -> str:
    """Test your memory of the user, when asked to. submit takes id and answer."""
    if mode == "status":
        return _status(call)
    if mode == "pick" and answer is None:
        return _pick(call)
    if id is None or answer is None:
        raise InvalidInputError("quiz.incomplete")
    return _submit(call, id, answer)


def _pick(call: Call) -> str:
    picked = call.memory.quiz_pick(**call.scope)
    if not picked.questions:
        later = f" The next is due on {picked.next_due.date()}." if picked.next_due else ""
        return f"No question is due.{later}"
    (question,) = picked.questions
    notes = (question.kind, question.about, f"said {question.said}")
    asked = listed([line(question.id, notes, question.text, _WHOLE_FACT)])
    return f"{asked}\n{question.instruction}\nDue: {picked.due}."


def _submit(call: Call, question_id: str, answer: str) -> str:
    graded = call.memory.quiz_submit(question_id, answer, request_id=call.request_id, **call.scope)
    result = graded.result
    truth = listed([line(result.fact, ("the true fact",), result.text, _WHOLE_FACT)])
    return (
        f"{result.outcome}, score {result.score:g}. Expected: {inert(graded.expected)}\n"
        f"{truth}\nNext asked on {result.due.date()}."
    )


def _status(call: Call) -> str:
    status = call.memory.quiz_status(**call.scope)
    levels = ", ".join(f"{level.days} d: {level.facts}" for level in status.levels)
    return (
        f"{status.facts} facts, {status.due} due, {status.new} never asked. "
        f"Passed {status.passed} of {status.answers} answers. Facts by interval: {levels}."
    )
