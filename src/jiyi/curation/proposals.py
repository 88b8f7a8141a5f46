"""What a model wants remembered, changed or closed. Without the user's words, it has to wait."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import Literal, NamedTuple

from jiyi.capture.secrets import redact
from jiyi.capture.writing import one_line, write
from jiyi.clock import to_micros
from jiyi.curation.caller import Caller
from jiyi.curation.quotes import (
    Quote,
    admit,
    doubt_about,
    find_quotes,
    follows_the_person,
    in_context,
)
from jiyi.curation.wording import gist_of
from jiyi.errors import InvalidInputError
from jiyi.facts import Fact, Kind
from jiyi.mind.minds import decide
from jiyi.store import citations
from jiyi.store.citations import Span
from jiyi.store.decisions import Decision
from jiyi.store.details import Doubt, Proposed
from jiyi.store.messages import Message

#: A model that has gone astray must not bury the owner.
MOST_WAITING = 500

Result = Literal["admitted", "known", "waiting", "rejected"]


class Outcome(NamedTuple):
    result: Result
    #: Of the fact or the proposal.
    id: str
    reason: Doubt | Literal[""] = ""


def fact_to_change(caller: Caller, fact_id: str) -> Fact:
    kind, fact = caller.hit(fact_id).kind, caller.viewpoint.fact(fact_id)
    if fact is None:
        raise InvalidInputError("errors.not_editable", id=fact_id, kind=kind)
    return fact


def propose_fact(
    caller: Caller,
    text: str,
    quote: str | None,
    kind: Kind = "note",
    due: date | None = None,
    old: Fact | None = None,
) -> Outcome:
    if not text.strip():
        raise InvalidInputError("errors.nothing_to_remember")
    mind = caller.mind
    text, words = (_masked(caller, each) for each in (text, quote or text))
    quotes = find_quotes(caller.connection, caller.viewpoint, words)
    quotes = [in_context(each) for each in quotes]
    doubts = [doubt_about(mind, each, text, old) for each in quotes]
    if None in doubts and not is_rejected(caller, text):
        chosen = quotes[doubts.index(None)]
        fact_id, is_new = admit(caller.connection, mind, chosen, kind, old)
        _settle_first_tries(caller, chosen)
        return Outcome("admitted" if is_new else "known", fact_id)
    if old and old.until:
        raise InvalidInputError("errors.outdated", id=old.id)
    detail = Proposed(
        action="replace" if old else "remember",
        reason=next(filter(None, doubts), "quote_not_found") if quote else "no_quote",
        kind=kind,
        due=due,
        personal=follows_the_person(text, kind),
        replaces=old.id if old else None,
    )
    return propose(caller, text, detail, [each.span for each in quotes[:1]])


def propose(caller: Caller, text: str, detail: Proposed, cites: Sequence[Span] = ()) -> Outcome:
    """Put it before the owner, unless it is known, waits already or was turned down."""
    mind, at = caller.mind, caller.viewpoint.at
    if detail.action == "remember" and (fact := _fact_saying(caller, text)):
        return Outcome("known", fact.id)
    for earlier in _alike(caller, text, detail):
        review = mind.states.review_of(earlier, at)
        if review == "rejected" and not detail.requests:
            return Outcome("rejected", earlier.id)
        if review in ("unconfirmed", "shelved") and caller.hits.visible([earlier]):
            if review == "shelved":
                waiting = Decision("review", earlier.id, "waiting", to_micros(at))
                decide(caller.connection, mind, waiting)
            return Outcome("waiting", earlier.id, detail.reason)
    reviews = [mind.states.review_of(each, at) for each in mind.shelf.all("proposal")]
    if reviews.count("unconfirmed") >= MOST_WAITING and not detail.requests:
        raise InvalidInputError("errors.too_many_proposals", limit=MOST_WAITING)
    author = replace(caller.author(has_words=bool(text)), role="assistant")
    author = replace(author, cites=cites or author.cites)
    record = write(caller.connection, mind, author, "proposal", [one_line(text)], detail)
    return Outcome("waiting", record.id, detail.reason)


def is_rejected(caller: Caller, text: str) -> bool:
    """Whether the owner has turned this down, and the user has not said it in this very turn."""
    alike = _alike(caller, text, Proposed(reason="no_quote"))
    reviews = (caller.mind.states.review_of(each, caller.viewpoint.at) for each in alike)
    words = gist_of(text).words
    is_said_anew = any(words <= gist_of(message.text).words for message in caller.said)
    return "rejected" in reviews and not is_said_anew


def _settle_first_tries(caller: Caller, quote: Quote) -> None:
    """A model that is told that its text says more than its quote tries again with the quote."""
    mind, at = caller.mind, caller.viewpoint.at
    citing = citations.citing(caller.connection, [quote.message.serial])
    tries = [
        Decision("review", each.id, "approved", to_micros(at))
        for each in mind.by_serial(
            caller.connection, [x.record for x in citing if x.span == quote.span]
        )
        if each.kind == "proposal" and mind.states.review_of(each, at) == "unconfirmed"
        if Proposed.read(each.detail).reason == "value_not_in_quote"
        if gist_of(each.text).words & gist_of(quote.words).words
    ]
    decide(caller.connection, mind, *tries)


def _alike(caller: Caller, text: str, detail: Proposed) -> list[Message]:
    """Earlier proposals of the same thing, from this side of any seal."""
    mind, gist = caller.mind, gist_of(text)
    seal = mind.places.seal_of(caller.viewpoint.home)

    def is_worded_alike(other: Message) -> bool:
        its = gist_of(other.text)
        if (its.words, its.negated) != (gist.words, gist.negated):
            return False
        return its == gist or mind.states.review_of(other, caller.viewpoint.at) == "rejected"

    def is_same(other: Proposed) -> bool:
        acts = [(each.targets, each.action if each.targets else None) for each in (other, detail)]
        return acts[0] == acts[1] and other.requests == detail.requests

    return [
        each
        for each in mind.shelf.all("proposal")
        if is_worded_alike(each) and (gist.words or each.text == text)
        if mind.places.seal_of(each.workspace) in (None, seal)
        and is_same(Proposed.read(each.detail))
    ]


def _fact_saying(caller: Caller, text: str) -> Fact | None:
    gist, viewpoint = gist_of(text), caller.viewpoint
    current = viewpoint.biography.person.current.values() if gist.words else ()
    same = (fact for fact in current if gist_of(fact.text) == gist)
    return next(filter(viewpoint.sees_fact, same), None)


def _masked(caller: Caller, text: str) -> str:
    """As it would have been stored, so that it can be compared with what was."""
    session = caller.viewpoint.session or ""
    return redact(text, session=session, known=caller.mind.secrets).text
