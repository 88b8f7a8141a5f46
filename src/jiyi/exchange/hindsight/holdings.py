"""Which bank holds which of our documents: the decisions of kind "pushed"."""

from collections.abc import Iterable

from sqlalchemy import Connection, select

from jiyi.clock import now, to_micros
from jiyi.curation.caller import Caller
from jiyi.exchange.hindsight.links import Link
from jiyi.mind.minds import decide
from jiyi.store.decisions import Decision
from jiyi.store.schema import decisions


def held_by(connection: Connection, link: Link) -> list[str]:
    """Documents' ids, in the order of their pushing."""
    row = decisions.c
    query = select(row.subject, row.choice).where(row.user == link.user, row.kind == "pushed")
    held: dict[str, None] = {}
    for subject, choice in connection.execute(query.order_by(row.serial)):
        document_id, _, key = subject.rpartition("@")
        if key == link.key:
            held.pop(document_id, None)
            if choice:
                held[document_id] = None
    return list(held)


def note(owner: Caller, link: Link, document_ids: Iterable[str], *, held: bool) -> None:
    choice, at = link.key if held else "", to_micros(now())
    noted = (Decision("pushed", f"{each}@{link.key}", choice, at) for each in document_ids)
    decide(owner.connection, owner.mind, *noted)
