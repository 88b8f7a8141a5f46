"""The files that a model may read: few, and only for the facts in them."""

import os
from collections.abc import Iterator
from pathlib import Path

from jiyi.capture.claims import LONGEST_FACT
from jiyi.curation.caller import Caller
from jiyi.errors import InvalidInputError
from jiyi.exchange.items import Record
from jiyi.exchange.sources import Source, explained, own
from jiyi.exchange.sources.reading import Json, Reading
from jiyi.ids import holder_of
from jiyi.paths import as_typed, local_path
from jiyi.store import exchange
from jiyi.store.details import Framing
from jiyi.workspaces import locate

#: In bytes.
_LARGEST_FILE = 1_000_000
#: Logs and stores hold conversations from beyond the model's reach.
_FORMATS = ("jiyi", "notes", "csv", "json")


def readable_path(caller: Caller, name: str, exports: Path) -> Path:
    """`name` in the workspace or the exports folder, with links followed."""
    folder = caller.agent and caller.agent.workspace
    roots = [local_path(folder)] if folder and Path(folder).is_absolute() else []
    roots = [Path(os.path.realpath(root)) for root in (*roots, exports)]
    paths = [Path(os.path.realpath(root / local_path(name))) for root in roots]
    inside = [path for path in paths if any(map(path.is_relative_to, roots))]
    allowed = [path for path in inside if not _is_sealed_off(caller, path)]
    if not allowed:
        raise InvalidInputError("errors.outside_reach", folder=exports)
    return next(filter(os.path.isfile, allowed), allowed[0])


def statements_in(caller: Caller, path: Path) -> Iterator[tuple[str, Framing]]:
    """The facts of an export, or else each note or row that is short enough to be one."""
    with explained(path):
        if path.is_dir():
            raise InvalidInputError("exchange.not_a_file", path=path)
        if path.stat().st_size > _LARGEST_FILE:
            raise InvalidInputError("errors.file_too_large", path=path, limit=_LARGEST_FILE)
        source = Source.at(path, None, Reading(caller.mind.user))
        if source.format not in _FORMATS:
            raise InvalidInputError("exchange.owner_only", path=path)
        if source.format == "jiyi":
            found = list(_exported_facts(caller, source))
        else:
            found = [(x.text, Framing()) for x in source.items() if isinstance(x, Record)]
    return ((text, framing) for text, framing in found if 0 < len(text.strip()) <= LONGEST_FACT)


def _exported_facts(caller: Caller, source: Source) -> Iterator[tuple[str, Framing]]:
    """The owner's export may lie in the same folder, with what this model must not see."""

    def read_fact(part: own.Part) -> Iterator[tuple[Json, Framing]]:
        line = own.line_of(part)
        if line["type"] == "fact" and not (line.get("sealed") or line.get("confined")):
            fact = {"id": str(line["id"]), "text": str(line["text"])}
            yield fact, Framing(kind=line["kind"], due=line.get("due"))

    reading = source.reading
    facts = list(reading.each(source.path.name, *own.parts_of(source.path, reading), read_fact))
    holders = {holder_of(fact["id"]) for fact, _ in facts}
    here = exchange.seen(caller.connection, caller.mind.user, holders)
    for fact, framing in facts:
        # If its message is here and it is not to be seen, it is forgotten, over or out of reach.
        seen = caller.viewpoint.fact(fact["id"])
        if holder_of(fact["id"]) not in here or (seen and seen.until is None):
            yield fact["text"], framing


def _is_sealed_off(caller: Caller, path: Path) -> bool:
    place, places = locate(as_typed(str(path.parent))), caller.mind.places
    seal = places.seal_of(places.key_for(place)) if place else None
    return seal is not None and seal not in caller.viewpoint.reached_by
