"""The owner's list of open loops, and their word on how each ended."""

from datetime import timedelta
from typing import Literal

from jiyi.clock import to_micros
from jiyi.curation.caller import Caller
from jiyi.errors import InvalidInputError, NotFoundError
from jiyi.facts import Fact
from jiyi.mind.concerns import concern_state
from jiyi.mind.minds import decide
from jiyi.results.review import Concern
from jiyi.store.decisions import Decision
from jiyi.store.details import Proposed

Ending = Literal["open", "done", "dropped"]


def list_concerns(caller: Caller) -> list[Concern]:
    """Soonest due first, and the undated last."""
    viewpoint, states = caller.viewpoint, caller.mind.states
    today = viewpoint.at.date()
    concerns = [
        Concern(x.id, x.text, concern_state(states, x, today), x.due, x.since, x.workspace, "user")
        for x in viewpoint.facts()
        if x.kind == "promise" and not x.superseded_by and not states.is_archived(x)
    ]
    proposals = caller.shelved("proposal")
    for each in (x for x in proposals if states.review_of(x, viewpoint.at) == "unconfirmed"):
        detail = Proposed.read(each.detail)
        if (detail.action, detail.kind) == ("remember", "promise"):
            place = each.workspace
            concerns.append(
                Concern(each.id, each.text, "pending", detail.due, each.moment, place, "assistant")
            )
    return sorted(concerns, key=lambda each: (each.due is None, each.due, each.at))


def promise_with(caller: Caller, concern_id: str) -> Fact:
    promise = caller.viewpoint.fact(concern_id)
    if promise is None or promise.kind != "promise":
        raise NotFoundError("errors.no_concern", id=concern_id)
    return promise


def set_concern(caller: Caller, concern_id: str, state: Ending) -> str:
    promise = promise_with(caller, concern_id)
    last = caller.mind.states.concerns.get(promise.id)
    if promise.until and (last is None or last.choice == "open"):
        raise InvalidInputError("errors.closed_by_user", id=concern_id)
    at = max(caller.viewpoint.at, promise.sources[-1].at + timedelta(microseconds=1))
    decide(caller.connection, caller.mind, Decision("concern", promise.id, state, to_micros(at)))
    return promise.id
