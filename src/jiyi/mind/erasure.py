"""Take records out of memory: for good, or until they are wanted again."""

from collections.abc import Collection, Sequence

from sqlalchemy import Connection

from jiyi.clock import now, to_micros
from jiyi.mind.footprint import Footprint
from jiyi.mind.mind import Mind
from jiyi.mind.minds import decide
from jiyi.search.index import NOBODY
from jiyi.store import derived, messages, uses
from jiyi.store.decisions import Decision, session_key
from jiyi.store.messages import Message


def erase(connection: Connection, mind: Mind, footprint: Footprint) -> None:
    mind.needs_scrub = True  # even for nothing: the last scrub may have been blocked
    if not footprint.records:
        return
    serials = [record.serial for record in footprint.records]
    decide(connection, mind, *_mutings(mind, footprint.records))
    messages.blank(connection, footprint.records)
    derived.blank(connection, serials)
    ids = [record.id for record in footprint.records] + [fact.id for fact in footprint.facts]
    uses.remove(connection, mind.user, ids)
    mind.append(connection, "erased", serials)
    mind.erase(serials)
    mind.index_facts()  # now, or the next turn would have to fold everything again


def archive(connection: Connection, mind: Mind, footprint: Footprint, under: str = "") -> None:
    """Put a footprint out of reach. What goes together comes back together, as does all `under`
    one id."""
    holders = {record.id: record.id for record in footprint.records}
    holders |= {fact.sources[-1].claim_id: fact.sources[-1].message_id for fact in footprint.facts}
    at = to_micros(now())
    archivings = [
        Decision("archived", member, under or footprint.root_of(holder), at)
        for member, holder in holders.items()
    ]
    decide(connection, mind, *_mutings(mind, footprint.records), *archivings)


def unarchive(
    connection: Connection, mind: Mind, ids: Collection[str], under: Collection[str] = ()
) -> list[str]:
    """Bring back these records, and what was archived `under` others. Returns those of `ids`."""
    takers = {key: mind.states.archived.get(_member(mind, key), set()).copy() for key in ids}
    at = to_micros(now())
    undone = sorted(set(filter(mind.states.has_archived, under)).union(*takers.values()))
    decide(connection, mind, *(Decision("unarchived", each, "", at) for each in undone))
    return [key for key in takers if takers[key]]


def _member(mind: Mind, record_id: str) -> str:
    fact = mind.biographies.fact(record_id)
    return fact.sources[-1].claim_id if fact else record_id


def _mutings(mind: Mind, records: Sequence[Message]) -> list[Decision]:
    """A reply that is still to come would bring the words back."""
    index = mind.index
    spoken = [each for each in records if each.kind == "message" and each.role == "user"]
    lasts = index.serial[: index.size].searchsorted([each.serial for each in spoken], "right") - 1
    return [
        Decision("muted", session_key(message.session), "", message.at + 1)
        for message, following in zip(spoken, index.after[lasts].tolist(), strict=True)
        if following == NOBODY
    ]
