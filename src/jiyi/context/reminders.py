"""The concerns that have fallen due, and that the model has not been told of."""

from jiyi.context.viewpoint import Viewpoint
from jiyi.facts import Fact
from jiyi.mind.concerns import concern_state


def fallen_due(viewpoint: Viewpoint) -> list[Fact]:
    """Longest overdue first. One that this conversation made today needs no reminding."""
    sources, today = viewpoint.mind.biographies.sources, viewpoint.at.date()

    def is_fresh(promise: Fact) -> bool:
        said = sources[promise.sources[-1].message_id]
        return said.session == viewpoint.session and said.moment.date() >= today

    return [
        promise
        for promise in _unsurfaced(viewpoint)
        if viewpoint.sees_fact(promise) and not is_fresh(promise)
    ]


def _unsurfaced(viewpoint: Viewpoint) -> list[Fact]:
    mind, biography, today = viewpoint.mind, viewpoint.biography, viewpoint.at.date()
    key, kept = (biography, biography.version, today), mind.memo.get(__name__)
    if isinstance(kept, tuple) and kept[0] == key:
        return list(kept[1])
    due = [
        fact
        for fact in biography.person.current.values()
        if fact.due and fact.due <= today and fact.id not in mind.states.surfaced
        if concern_state(mind.states, fact, today) == "open"
    ]
    due.sort(key=lambda fact: fact.due or today)
    mind.memo[__name__] = (key, due)
    return due
