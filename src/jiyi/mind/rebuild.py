"""Derive everything again from the record."""

from sqlalchemy import Connection

from jiyi.capture.claims import read_claims
from jiyi.mind.biography import claims_row
from jiyi.mind.mind import Mind
from jiyi.search.analysis import analyse
from jiyi.store import derived, messages
from jiyi.store.batches import in_batches
from jiyi.store.derived import Derived


def derive_again(connection: Connection, mind: Mind) -> None:
    """Replace the user's analyses and claims. The caller compacts the file afterwards."""
    index = mind.index
    for serials in in_batches(sorted(set(index.serial[: index.size][index.live()].tolist()))):
        rows = []
        for message in messages.by_serial(connection, serials):
            rows.append(Derived(message.serial, derived.ANALYSIS, analyse(message)))
            if claims := read_claims(message):
                rows.append(claims_row(message, claims))
        derived.blank(connection, serials, (derived.ANALYSIS, derived.CLAIMS))
        derived.add(connection, mind.user, rows)
        messages.mark_read(connection, serials)
    mind.append(connection, "rebuilt", [])
    mind.position = None
