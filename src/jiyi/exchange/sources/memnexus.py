"""The memories of dsh-memnexus. Their layout is not published, so fields go by their names."""

from collections.abc import Iterator
from pathlib import Path
from typing import get_args

from jiyi.curation.quotes import follows_the_person
from jiyi.exchange.items import Item, Record, Usage
from jiyi.exchange.sources.fields import Fields, is_one_of
from jiyi.exchange.sources.files import time_of
from jiyi.exchange.sources.reading import Json, Reading
from jiyi.exchange.sources.tables import map_objects, tags_of
from jiyi.exchange.sources.times import local_time
from jiyi.exchange.sources.written import written
from jiyi.facts import Kind
from jiyi.store.details import Proposed

NAME, FILE = "dsh-memnexus", "memories.jsonl"
_FIELDS = (
    "text",
    "ref",
    "at",
    "kind",
    "layer",
    "scope",
    "status",
    "workspace",
    "tags",
    "uses",
    "used",
)
#: Of turns, of scenes and of the person. Layer 1 holds the facts.
_SUMMARY_LAYERS = ("0", "2", "3")


def read(path: Path, reading: Reading) -> Iterator[Item]:
    file = path / FILE if path.is_dir() else path
    fields = Fields(reading, _FIELDS)

    def read_memory(row: Json) -> Iterator[tuple[str | None, list[Item]]]:
        values = fields.pick(row)
        is_dead = is_one_of(values.get("status"), "gone") or row.get("archived") is True
        if is_dead or row.get("deleted") is True:
            reading.count("exchange.dead")
            yield str(values.get("ref")), []
        elif isinstance(values.get("text"), str):
            yield str(values.get("ref", values["text"])), list(_items(values, file, reading))
        else:
            reading.count("exchange.without_words")

    # A later line about a memory takes the place of an earlier one.
    latest = dict(map_objects(file, reading, read_memory))
    fields.conclude(file.name)
    return (item for items in latest.values() for item in items)


def _items(values: Json, file: Path, reading: Reading) -> Iterator[Item]:
    key, text = reading.id_for(NAME, str(values.get("ref", values["text"]))), values["text"]
    at = local_time(values["at"]) if "at" in values else time_of(file)
    is_global = is_one_of(values.get("scope"), "everywhere")
    folder = None if is_global else values.get("workspace") or _folder_in(values.get("scope"))
    tags = tags_of(values.get("tags", ""))
    if str(values.get("layer", "")).upper().removeprefix("L") in _SUMMARY_LAYERS:
        if not (folder or is_global):  # it was one project's, and must not reach them all
            reading.count("exchange.memnexus_unplaced")
            folder = NAME
        yield Record(
            id=key, kind="summary", at=at, role="assistant", workspace=folder, tags=tags, text=text
        )
    else:
        kind: Kind = values["kind"] if values.get("kind") in get_args(Kind) else "note"
        personal = is_global or follows_the_person(text, kind)
        proposed = Proposed(reason="imported", kind=kind, personal=personal)
        yield written(key, "proposal", at, [text], proposed, workspace=folder, tags=tags)
    if values.get("uses"):
        used = local_time(values["used"]) if values.get("used") else at
        yield Usage(record=key, times=values["uses"], at=used)


def _folder_in(scope: object) -> str | None:
    path = str(scope or "").removeprefix("workspace:")
    return path if "/" in path or "\\" in path else None
