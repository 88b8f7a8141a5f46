"""Dreams: guesses that link distant memories. Only the owner can make a fact of one."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from jiyi.capture.writing import one_line, whole, write
from jiyi.clock import to_micros
from jiyi.curation.caller import Caller
from jiyi.curation.editing import beside, state
from jiyi.curation.wording import gist_of
from jiyi.errors import InvalidInputError, NotFoundError
from jiyi.mind.built import is_outdated
from jiyi.mind.erasure import erase
from jiyi.mind.footprint import footprint_of
from jiyi.mind.minds import decide
from jiyi.reflect.grounding import home_of, spans_of
from jiyi.results.reflection import Dream
from jiyi.store import citations
from jiyi.store.decisions import Decision
from jiyi.store.details import Built, Framing
from jiyi.store.messages import Message

Standing = Literal["unconfirmed", "approved", "rejected"]
_FIELDS = ("guess", "basis")


def add_dream(caller: Caller, guess: str, basis: str, links: Sequence[str]) -> str:
    """The same guess again is the same dream, whatever the owner has made of it."""
    hits = list({hit.id: hit for hit in map(caller.hit, links)}.values())
    parts = [one_line(guess), one_line(basis)]
    if len(hits) < 2 or not all(parts):
        raise InvalidInputError("errors.incomplete_dream")
    gist = gist_of(parts[0])
    earlier = (x for x in caller.mind.shelf.all("dream") if gist_of(x.text.split("\n")[0]) == gist)
    if same := caller.hits.visible(earlier):
        return same[0].id
    ids = tuple(hit.id for hit in hits)
    author = replace(caller.author(), role="assistant", cites=spans_of(caller, ids))
    # Its own words may come from the conversation, so it leaves no project that they could be of.
    workspace = author.workspace or home_of(caller, hits)
    detail = Built(fields=_FIELDS, sources=ids)
    return write(
        caller.connection, caller.mind, replace(author, workspace=workspace), "dream", parts, detail
    ).id


def describe_dream(caller: Caller, record: Message) -> Dream:
    detail, mind = Built.read(record.detail), caller.mind
    return Dream(
        id=record.id,
        **detail.values_in(record.text),
        links=list(caller.hits.by_id(detail.sources).values()),
        state=mind.states.review_of(record, caller.viewpoint.at),
        outdated=is_outdated(mind, record),
        at=record.moment,
        workspace=record.workspace,
    )


def settle_dream(caller: Caller, dream_id: str, standing: Standing) -> list[str]:
    """Returns the facts that a confirmation made. Taking one back erases them, and them alone."""
    connection, mind = caller.connection, caller.mind
    record = mind.shelf.get("dream", dream_id)
    if record is None:
        raise NotFoundError("errors.no_dream", id=dream_id)
    citing = {each.record for each in citations.citing(connection, [record.serial])}
    made = [each for each in mind.by_serial(connection, citing) if each.kind == "statement"]
    choice = "waiting" if standing == "unconfirmed" else standing
    decide(connection, mind, Decision("review", dream_id, choice, to_micros(caller.viewpoint.at)))
    if standing != "approved":
        erase(connection, mind, footprint_of(connection, mind, [x.id for x in made], "records"))
        return []
    if made:
        return [fact.id for each in made for fact in mind.facts_of(each)]
    links = caller.hits.by_id(Built.read(record.detail).sources).values()
    framing = Framing(personal=bool(links) and all(hit.workspace is None for hit in links))
    guess = record.text.partition("\n")[0]
    return state(caller, beside(caller, record, [whole(record)]), guess, framing)
