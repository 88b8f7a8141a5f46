"""A model's request to forget. It may put away what the user asks it to, and erase nothing."""

from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np

from jiyi.capture.forget_requests import mentions_removal, specific_words, subject_to_forget
from jiyi.curation.caller import Caller
from jiyi.curation.proposals import propose
from jiyi.curation.selection import matching, narrowed
from jiyi.ids import holder_of
from jiyi.mind.erasure import archive
from jiyi.mind.footprint import footprint_of
from jiyi.results.records import Hit
from jiyi.search.arrays import Mask
from jiyi.search.gate import bears_on_it
from jiyi.search.query import Query
from jiyi.search.ranker import rank
from jiyi.search.terms import telling_terms, terms_to_hold
from jiyi.store.details import Doubt, Proposed
from jiyi.store.messages import Message

Result = Literal["archived", "waiting", "rejected", "unclear", "nothing"]

_CANDIDATES = 5


class Request(NamedTuple):
    result: Result
    #: Empty if none was made.
    proposal: str
    #: The targets, and after them any other facts that would go. If unclear, the candidates.
    records: list[str]


def request_forgetting(
    caller: Caller, ids: list[str], query: Query | None, read: Callable[[str], Query]
) -> Request:
    """`read` makes a query of the user's words, to check the targets against."""
    targets = [
        each for key in dict.fromkeys(ids) for each in _standing_for(caller, caller.hit(key))
    ]
    if query and not targets:
        targets = _holding(caller, query)
        if len(targets) != 1:
            candidates = (targets or _alike(caller, query))[:_CANDIDATES]
            return Request("unclear" if candidates else "nothing", "", [x.id for x in candidates])
    asking = [each for each in caller.said if _asks_for(caller, each, targets, read)]
    hinting = [each for each in caller.said if mentions_removal(each)]
    reason: Doubt = "user_asked" if asking else "user_may_ask" if hinting else "model_suggested"
    detail = Proposed(
        action="forget",
        reason=reason,
        targets=tuple(hit.id for hit in targets),
        requests=tuple(each.id for each in asking or hinting),
    )
    outcome = propose(caller, "", detail)
    connection, mind = caller.connection, caller.mind
    footprint = footprint_of(connection, mind, [*detail.targets, *detail.requests])
    texts = {hit.text for hit in targets}
    along = caller.hits.by_id([fact.id for fact in footprint.facts if fact.text not in texts])
    shown = [*detail.targets, *along]
    if not asking:
        return Request("rejected" if outcome.result == "rejected" else "waiting", outcome.id, shown)
    footprint.records[:] = [each for each in footprint.records if each.id != outcome.id]
    archive(connection, mind, footprint, under=outcome.id)
    return Request("archived", outcome.id, shown)


def _standing_for(caller: Caller, hit: Hit) -> list[Hit]:
    """A model is given a digest in the place of its turn, and means the turn by it."""
    turn = caller.hits.by_id(hit.sources) if hit.kind == "digest" else {}
    return list(turn.values()) or [hit]


def _holding(caller: Caller, query: Query) -> list[Hit]:
    """The user's statements that have all the query's words, or else the assistant's."""
    index = caller.mind.index
    allowed = _candidates(caller) & index.of_kind("message", "statement")
    by_user = allowed & ~index.place["assistant"][: index.size]
    telling = by_user & ~index.passage["only_asks"][: index.size]
    records = matching(caller, query, telling) or matching(caller, query, allowed)
    said = [each for each in records[-10 * _CANDIDATES :] if subject_to_forget(each) is None]
    ids = [key for record in said for key in narrowed(caller, record, query)]
    # Two tellings in the same words go together, and are no choice to put to anyone.
    return list({hit.text: hit for hit in caller.hits.by_id(ids).values()}.values())


def _alike(caller: Caller, query: Query) -> list[Hit]:
    """What comes near. That is for the model to judge: a peanut allergy is near any other."""
    mind = caller.mind
    ranking = rank(mind.index, query, _candidates(caller), _CANDIDATES, mind.weights(query))
    is_tied = bears_on_it(ranking, "meaning", "all_words") & (ranking.signal("only_asks") == 0)
    rows = ranking.rows[np.flatnonzero(is_tied)[:_CANDIDATES]].tolist()
    return [each.hit for each in caller.hits.found(rows, [0.0] * len(rows))]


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
    words = specific_words(subject)
    named = telling_terms(words) or terms_to_hold(words, alone=True)
    if not named:
        return all(_is_at_hand(caller, message, hit) for hit in targets)
    unnamed = {hit.id for hit in targets if not named & terms_to_hold(hit.text, alone=True)}
    if not unnamed:
        return True
    near = {holder_of(hit.id) for hit in _alike(caller, read(subject))[:3]}
    return {holder_of(key) for key in unnamed} <= near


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
