"""Concerns (惦记): the open loops among the facts. None is closed by a guess, but they can cool."""

from datetime import date
from typing import Literal

from jiyi.clock import from_micros
from jiyi.facts import Fact
from jiyi.mind.states import States

#: A pending concern is a proposal, and the others are promises.
ConcernState = Literal["pending", "open", "done", "dropped", "cooled"]

_OVERDUE_DAYS = 30
_UNDATED_DAYS = 90


def concern_state(states: States, promise: Fact, today: date) -> ConcernState:
    if promise.until:
        return "done" if promise.fulfilled else "dropped"
    mentioned = promise.sources[-1].at.date()
    if reopened := states.concerns.get(promise.id):
        mentioned = max(mentioned, from_micros(reopened.at).date())
    if promise.due is None:
        return "cooled" if (today - mentioned).days > _UNDATED_DAYS else "open"
    return "cooled" if (today - max(promise.due, mentioned)).days > _OVERDUE_DAYS else "open"
