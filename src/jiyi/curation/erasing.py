"""Erase a footprint, and keep the facts that only shared a message with it."""

from dataclasses import replace

from jiyi.capture.writing import Author
from jiyi.clock import to_micros
from jiyi.curation.caller import Caller
from jiyi.curation.editing import beside, state
from jiyi.mind import erasure
from jiyi.mind.footprint import Footprint
from jiyi.mind.minds import decide
from jiyi.store.decisions import Decision
from jiyi.store.details import Framing


def erase(caller: Caller, footprint: Footprint) -> None:
    """A message goes whole. Each spared fact is written again by itself, under its own date."""
    connection, mind = caller.connection, caller.mind
    messages = {record.id: record for record in footprint.records}
    kept: list[tuple[Author, str, Framing, int | None]] = []
    for fact in footprint.spared:
        said = fact.sources[-1]
        message = messages[said.message_id]
        # A debt's text is its balance, and the ledger needs the move that led to it.
        text = message.text[said.start : said.end] if fact.kind == "debt" else fact.text
        framing = Framing(kind=fact.kind, due=fact.due, personal=fact.workspace is None)
        author = replace(beside(caller, message, ()), at=message.moment)
        kept.append((author, text, framing, mind.marks.chosen(fact.id)))
    erasure.erase(connection, mind, footprint)
    at = to_micros(caller.viewpoint.at)
    for author, text, framing, mark in kept:
        made = state(caller, author, text, framing)
        decide(connection, mind, *(Decision("mark", key, str(mark), at) for key in made if mark))
