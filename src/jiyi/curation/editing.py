"""The owner's own wording of a fact. Nothing is overwritten: an edit is a new version."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta

from jiyi.capture.writing import Author, one_line, whole, write
from jiyi.curation.caller import Caller
from jiyi.curation.quotes import follows_the_person
from jiyi.errors import InvalidInputError
from jiyi.facts import Fact, Kind
from jiyi.mind.erasure import archive
from jiyi.mind.footprint import Footprint
from jiyi.store.citations import Span
from jiyi.store.details import Framing
from jiyi.store.messages import Message
from jiyi.when import due_date

_MOMENT = timedelta(microseconds=1)


def edit(
    caller: Caller, record_id: str, text: str, kind: Kind | None, due: date | None
) -> list[str]:
    """Returns the ids of the facts that now stand in the record's place."""
    hit = caller.hit(record_id)
    if fact := caller.viewpoint.fact(record_id):
        if fact.until:
            raise InvalidInputError("errors.outdated", id=record_id)
        return revise(caller, fact, text, Framing(kind=kind or fact.kind, due=due))
    if hit.kind != "message":
        raise InvalidInputError("errors.not_editable", id=record_id, kind=hit.kind)
    # What was said stays as it was said, so the message is put away and a fact speaks for it.
    (message,) = caller.mind.by_id(caller.connection, [record_id])
    stated = caller.mind.facts_of(message)
    own = [fact for fact in stated if len(fact.sources) == 1]
    archive(caller.connection, caller.mind, Footprint([], [message], own), record_id)
    chosen = kind or "note"
    framing = Framing(kind=chosen, due=due, personal=follows_the_person(text, chosen))
    return state(caller, beside(caller, message, [whole(message)]), text, framing)


def revise(
    caller: Caller, old: Fact, text: str, framing: Framing, origin: Message | None = None
) -> list[str]:
    """Put `text` in a fact's place. `origin` is the proposal that it came from."""
    source = caller.mind.biographies.sources[old.sources[-1].message_id]
    last = old.sources[-1]
    cites = [whole(origin)] if origin else [Span(source.serial, last.start, last.end)]
    author = beside(caller, origin or source, cites)
    # A change from within a sealed folder stays there.
    is_sealed = caller.mind.places.seal_of(author.workspace) is not None
    workspace = author.workspace if is_sealed else old.workspace or author.workspace
    author = replace(author, at=max(author.at, last.at + _MOMENT), workspace=workspace)
    due = framing.due or _kept_due(old, text)
    changes = {"replaces": old.id, "personal": old.workspace is None, "due": due}
    return state(caller, author, text, framing.model_copy(update=changes))


def state(caller: Caller, author: Author, text: str, framing: Framing) -> list[str]:
    if not text.strip():
        raise InvalidInputError("errors.nothing_to_remember")
    due = (framing.due or due_date(text, author.at)) if framing.kind == "promise" else None
    detail = Framing(
        kind=framing.kind, due=due, personal=framing.personal, replaces=framing.replaces
    )
    record = write(caller.connection, caller.mind, author, "statement", [one_line(text)], detail)
    return [fact.id for fact in caller.mind.facts_of(record) if fact.until is None]


def beside(caller: Caller, record: Message, cites: Sequence[Span]) -> Author:
    """The owner, writing where a record is, so that the new one reaches no further."""
    session = record.session if record.confined else ""
    return Author("user", caller.viewpoint.at, record.workspace, session, record.confined, cites)


def _kept_due(old: Fact, text: str) -> date | None:
    """ "Tomorrow" that is left in the text still means the day that it meant then."""
    said = old.sources[-1].at
    return old.due if due_date(text, said) in (None, old.due, due_date(old.text, said)) else None
