"""Write drafts to the store, and to the mind that mirrors it."""

from collections.abc import Sequence

from sqlalchemy import Connection

from jiyi.capture.drafts import Draft, screen_again
from jiyi.capture.off_record import drop_replies, erase_turn_before
from jiyi.mind.biography import claims_row
from jiyi.mind.mind import Mind
from jiyi.store import citations, derived, fingerprints, messages
from jiyi.store.citations import Citation
from jiyi.store.derived import Derived


def take_in(connection: Connection, mind: Mind, drafts: Sequence[Draft]) -> list[Draft]:
    """Store the drafts that were never seen before, and return those that are kept."""
    drafts = [draft for draft in drafts if _is_wanted(mind, draft)]
    drop_replies(mind, drafts)
    for draft in drafts:
        screen_again(draft, mind.secrets)
        if mind.places.seals and draft.workspace and draft.message.live:
            draft.message = draft.message._replace(workspace=mind.places.key_for(draft.workspace))
    fresh = _add_unseen(connection, mind, drafts)
    if not fresh:
        return []
    stored = [draft.message for draft in fresh]
    kept = [draft for draft in fresh if draft.message.live]
    derived.add(connection, mind.user, _readings(kept))
    cited = [Citation(draft.message.serial, span) for draft in kept for span in draft.cites]
    citations.add(connection, cited)
    new_secrets = frozenset().union(*(draft.fingerprints for draft in fresh)) - mind.secrets
    fingerprints.add(connection, mind.user, new_secrets)
    mind.append(connection, "stored", [message.serial for message in stored])

    mind.secrets |= new_secrets
    mind.add_off_record((each.session, each.at) for each in stored if each.off_record)
    if kept:
        mind.add_records([(draft.message, draft.analysis) for draft in kept])
        mind.shelve(draft.message for draft in kept)
        mind.add_claims((draft.message, draft.claims) for draft in kept if draft.claims)
    for draft in fresh:
        if draft.retracts:
            erase_turn_before(connection, mind, draft.message)
    return kept


def _is_wanted(mind: Mind, draft: Draft) -> bool:
    message = draft.message
    is_paused = mind.silences.is_paused(message.session, message.at)
    is_off = mind.places.has_mode(draft.workspace, "off")
    was_off = message.kind == "message" and mind.places.was_off(draft.workspace, message.at)
    return not (is_paused or is_off or was_off)


def _add_unseen(connection: Connection, mind: Mind, drafts: Sequence[Draft]) -> list[Draft]:
    if not drafts:
        return []
    serials = messages.add(connection, mind.user, [draft.message for draft in drafts])
    fresh = []
    for draft in drafts:
        if serial := serials.pop(draft.message.id, None):  # of two with one id, the first counts
            draft.message = draft.message._replace(serial=serial)
            fresh.append(draft)
    return fresh


def _readings(drafts: Sequence[Draft]) -> list[Derived]:
    rows = [Derived(draft.message.serial, derived.ANALYSIS, draft.analysis) for draft in drafts]
    return rows + [claims_row(draft.message, draft.claims) for draft in drafts if draft.claims]
