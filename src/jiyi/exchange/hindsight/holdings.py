"""Which bank holds which of our documents: the decisions of kind "pushed"."""

from collections.abc import Container, Iterable

from sqlalchemy import Connection, select

from jiyi.clock import now, to_micros
from jiyi.curation.caller import Caller
from jiyi.exchange.hindsight.forms import record_of
from jiyi.exchange.hindsight.links import Link
from jiyi.ids import holder_of
from jiyi.mind.mind import Mind
from jiyi.mind.minds import decide
from jiyi.store.decisions import Decision
from jiyi.store.schema import decisions

#: The choice for a document whose record was dropped. The id may be back, with other words.
_STALE = "stale"


def held_by(connection: Connection, link: Link) -> list[str]:
    """Documents' ids, in the order of their pushing."""
    return list(_of_bank(connection, link))


def stale_in(connection: Connection, link: Link) -> set[str]:
    return {key for key, choice in _of_bank(connection, link).items() if choice == _STALE}


def outdate(connection: Connection, mind: Mind, record_ids: Container[str]) -> None:
    """Have every bank give back what it has of these records."""
    subjects = _holdings(connection, mind.user)
    stale = [x for x in subjects if holder_of(record_of(x.rpartition("@")[0])) in record_ids]
    at = to_micros(now())
    decide(connection, mind, *(Decision("pushed", subject, _STALE, at) for subject in stale))


def note(owner: Caller, link: Link, document_ids: Iterable[str], *, held: bool) -> None:
    choice, at = link.key if held else "", to_micros(now())
    noted = (Decision("pushed", f"{each}@{link.key}", choice, at) for each in document_ids)
    decide(owner.connection, owner.mind, *noted)


def _of_bank(connection: Connection, link: Link) -> dict[str, str]:
    held, suffix = _holdings(connection, link.user), f"@{link.key}"
    return {key.removesuffix(suffix): held[key] for key in held if key.endswith(suffix)}


def _holdings(connection: Connection, user: str) -> dict[str, str]:
    """The last choice on each subject, unless it was taken back."""
    row = decisions.c
    query = select(row.subject, row.choice).where(row.user == user, row.kind == "pushed")
    held: dict[str, str] = {}
    for subject, choice in connection.execute(query.order_by(row.serial)):
        held.pop(subject, None)
        if choice:
            held[subject] = choice
    return held
