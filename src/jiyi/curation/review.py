"""The owner's decisions on proposals."""

from collections.abc import Collection

from jiyi.capture.writing import whole
from jiyi.clock import to_micros
from jiyi.curation.caller import Caller
from jiyi.curation.concerns import Ending, set_concern
from jiyi.curation.editing import beside, revise, state
from jiyi.curation.erasing import erase
from jiyi.errors import InvalidInputError, NotFoundError
from jiyi.mind.erasure import unarchive
from jiyi.mind.footprint import footprint_of
from jiyi.mind.minds import decide
from jiyi.mind.states import Review
from jiyi.results.records import Hit
from jiyi.results.review import Proposal
from jiyi.store.decisions import Decision
from jiyi.store.details import Proposed
from jiyi.store.messages import Message


def in_review(caller: Caller, review: Review) -> list[Message]:
    """Newest first. One whose target has gone another way is left out."""
    states, at = caller.mind.states, caller.viewpoint.at
    chosen = [x for x in caller.shelved("proposal")[::-1] if states.review_of(x, at) == review]
    if review in ("unconfirmed", "shelved"):
        chosen = [
            each for each in chosen if each.text or _targets(caller, Proposed.read(each.detail))
        ]
    return chosen


def describe_proposal(caller: Caller, record: Message) -> Proposal:
    detail = Proposed.read(record.detail)
    return Proposal(
        id=record.id,
        action=detail.action,
        text=record.text,
        kind=detail.kind,
        due=detail.due,
        reason=detail.reason,
        targets=_targets(caller, detail),
        state=caller.mind.states.review_of(record, caller.viewpoint.at),
        at=record.moment,
        workspace=record.workspace,
    )


def approve(caller: Caller, ids: Collection[str], text: str | None) -> list[str]:
    """Carry the proposals out. Returns the ids of what they made or took."""
    records = [_undecided(caller, key, "approved") for key in dict.fromkeys(ids)]
    if text is not None and (len(records) != 1 or not records[0].text):
        raise InvalidInputError("errors.edit_one")
    _record(caller, records, "approved")
    # Erasing comes last, as it may take other proposals with it.
    records.sort(key=lambda each: Proposed.read(each.detail).action == "forget")
    return [made for record in records for made in _carry_out(caller, record, text)]


def reject(caller: Caller, ids: Collection[str]) -> list[str]:
    records = [_undecided(caller, key, "rejected") for key in dict.fromkeys(ids)]
    _record(caller, records, "rejected")
    unarchive(caller.connection, caller.mind, [], under=[record.id for record in records])
    return [record.id for record in records]


def settle_pending(caller: Caller, proposal_id: str, state: Ending) -> list[str]:
    """The owner's word on a concern that a model proposed."""
    detail = Proposed.read(_undecided(caller, proposal_id, "approved").detail)
    if (detail.action, detail.kind) != ("remember", "promise"):
        raise NotFoundError("errors.no_concern", id=proposal_id)
    if state == "dropped":
        return reject(caller, [proposal_id])
    opened = approve(caller, [proposal_id], None)
    return opened if state == "open" else [set_concern(caller, each, state) for each in opened]


def _undecided(caller: Caller, proposal_id: str, wanted: Review) -> Message:
    """The owner may yet approve what they rejected, but not reject what was carried out."""
    record = caller.mind.shelf.get("proposal", proposal_id)
    review = record and caller.mind.states.review_of(record, caller.viewpoint.at)
    if record is None or review in ("approved", wanted):
        raise NotFoundError("errors.no_proposal", id=proposal_id)
    return record


def _record(caller: Caller, records: list[Message], review: Review) -> None:
    at = to_micros(caller.viewpoint.at)
    decisions = (Decision("review", record.id, review, at) for record in records)
    decide(caller.connection, caller.mind, *decisions)


def _carry_out(caller: Caller, record: Message, text: str | None) -> list[str]:
    detail, mind = Proposed.read(record.detail), caller.mind
    if detail.action == "forget":
        doomed = [*detail.targets, *detail.requests, record.id]
        erase(caller, footprint_of(caller.connection, mind, doomed))
        return list(detail.targets)
    if detail.action in ("finish", "drop"):
        closed = [hit.id for hit in _targets(caller, detail)]
        for promise in closed:
            set_concern(caller, promise, "done" if detail.action == "finish" else "dropped")
        return closed
    text = record.text if text is None else text
    old = mind.biographies.of(record).person.by_claim.get(detail.replaces or "")
    if old and old.until is None:
        return revise(caller, old, text, detail, record)
    framing = detail.model_copy(update={"replaces": None})
    return state(caller, beside(caller, record, [whole(record)]), text, framing)


def _targets(caller: Caller, detail: Proposed) -> list[Hit]:
    found = caller.hits.by_id([*detail.targets, *filter(None, [detail.replaces])]).values()
    return [hit for hit in found if detail.action not in ("finish", "drop") or not hit.outdated]
