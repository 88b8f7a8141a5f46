"""Which open question, if any, to put to the model on this turn."""

from jiyi.context.viewpoint import Viewpoint
from jiyi.facts import Question


def next_question(viewpoint: Viewpoint, most_per_conversation: int) -> Question | None:
    """The newest one that was never put. Each is put once; unasked ones go on waiting."""
    person, asked = viewpoint.biography.person, viewpoint.mind.states.asked
    unasked = [question for key, question in person.questions.items() if key not in asked]
    if not unasked or viewpoint.work_only:
        return None
    if sum(session == viewpoint.session for session in asked.values()) >= most_per_conversation:
        return None
    if person.voices.is_guest(viewpoint.session or "", viewpoint.at):  # it is not theirs to answer
        return None
    reaching = (each for each in reversed(unasked) if _reaches(viewpoint, each))
    return next(reaching, None)


def _reaches(viewpoint: Viewpoint, question: Question) -> bool:
    if question.message_id in viewpoint.mind.states.archived:
        return False
    # A debt follows the user everywhere. A guest may have spoken of the project.
    is_local = question.reason == "guest" and question.workspace is not None
    return not is_local or question.workspace in viewpoint.reached_by
