"""A model's request to forget. It may put away what the user asks it to, and erase nothing."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from jiyi.capture.forget_requests import subject_to_forget
from jiyi.curation.caller import Caller
from jiyi.curation.proposals import propose
from jiyi.curation.selection import likeliest
from jiyi.mind.erasure import archive
from jiyi.mind.footprint import footprint_of
from jiyi.results.records import Hit
from jiyi.search.arrays import Mask
from jiyi.search.query import Query
from jiyi.search.terms import telling_terms, terms_to_hold
from jiyi.store.details import Proposed
from jiyi.store.messages import Message

Result = Literal["archived", "waiting", "rejected", "unclear", "nothing"]


class Request(NamedTuple):
    result: Result
    #: Empty if none was made.
    proposal: str
    targets: list[str]


def request_forgetting(
    caller: Caller, ids: list[str], query: Query | None, read: Callable[[str], Query]
) -> Request:
    """`read` makes a query of the user's words, to check the targets against."""
    targets = [caller.hit(key) for key in dict.fromkeys(ids)]
    if query and not targets:
        targets = _found(caller, query)
        if len(targets) != 1:
            return Request("unclear" if targets else "nothing", "", [hit.id for hit in targets])
    requests = [each for each in caller.said if _asks_for(caller, each, targets, read)]
    detail = Proposed(
        action="forget",
        reason="user_asked" if requests else "model_suggested",
        targets=tuple(hit.id for hit in targets),
        requests=tuple(each.id for each in requests),
    )
    outcome = propose(caller, "", detail)
    if not requests:
        result: Result = "rejected" if outcome.result == "rejected" else "waiting"
        return Request(result, outcome.id, list(detail.targets))
    connection, mind = caller.connection, caller.mind
    footprint = footprint_of(connection, mind, [*detail.targets, *detail.requests])
    footprint.records[:] = [each for each in footprint.records if each.id != outcome.id]
    archive(connection, mind, footprint, under=outcome.id)
    return Request("archived", outcome.id, list(detail.targets))


def _found(caller: Caller, query: Query) -> list[Hit]:
    rows = likeliest(caller, query, _candidates(caller)).tolist()
    found = caller.hits.found(rows, [0.0] * len(rows))
    # Two tellings in the same words go together, and are no choice to put to anyone.
    return list({each.hit.text: each.hit for each in found}.values())


def _candidates(caller: Caller) -> Mask:
    allowed = caller.viewpoint.passages()
    allowed[caller.mind.index.rows_of([each.serial for each in caller.said])] = False
    return allowed


def _asks_for(
    caller: Caller, message: Message, targets: list[Hit], read: Callable[[str], Query]
) -> bool:
    """A request to forget one thing is no leave to put away another."""
    subject = subject_to_forget(message)
    if subject is None:
        return False
    named = telling_terms(subject) or terms_to_hold(subject, alone=True)
    if not named:
        return all(_is_at_hand(caller, message, hit) for hit in targets)
    unnamed = {hit.id for hit in targets if not named & terms_to_hold(hit.text, alone=True)}
    return not unnamed or unnamed <= {hit.id for hit in _found(caller, read(subject))}


def _is_at_hand(caller: Caller, request: Message, hit: Hit) -> bool:
    """ "Forget that" can mean only the user's message before it, or what was drawn from that."""
    index = caller.mind.index
    row = index.before[index.first_rows([request.serial])[0]]
    while index.place["assistant"][row]:
        row = index.before[row]
    before = caller.mind.by_serial(caller.connection, [int(index.serial[row])])
    return any(
        hit.id in (message.id, *(fact.id for fact in caller.mind.facts_of(message)))
        for message in before
    )
