"""Jiyi's own exports, in all four formats. A file may have been edited, so it is checked."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, TypeAdapter

from jiyi.errors import InvalidInputError
from jiyi.exchange.export import markdown, spreadsheet
from jiyi.exchange.items import VERSION, Item, Record, Ruling, masked
from jiyi.exchange.sources import tables
from jiyi.exchange.sources.files import has_object_lines, json_items, json_lines, parsed, text_lines
from jiyi.exchange.sources.reading import Json, Reading, UnusableError
from jiyi.ids import holder_of
from jiyi.locales import say
from jiyi.mind.projects import FIELDS
from jiyi.store.details import Built, Detail, Form, Framing, Proposed, Quoted

#: A line as it was found, and its text if that stood apart.
Part = tuple[str | Json, str | None]

_ITEM: TypeAdapter[Item] = TypeAdapter(Annotated[Item, Field(discriminator="type")])
_DETAILS: dict[str, type[Detail]] = {
    "statement": Framing,
    "proposal": Proposed,
    "project": Form,
    "persona": Form,
    "judgement": Form,
}
#: The fields that a record must have, and those that it may.
_FORMS = {
    "judgement": ({"conclusion", "basis", "disproof"},) * 2,
    "dream": ({"guess", "basis"},) * 2,
    "project": (set(), set(FIELDS)),
}
#: The choices that the mind would trip over if they were anything else.
_CHOICES = {
    "mark": "[1-5]?",
    "workspace": "open|work_only|sealed|off",
    "concern": "open|done|dropped",
    "review": "approved|rejected|waiting",
    "verdict": "(user|assistant):(right|wrong)",
    "quizzed": r"\w+:[01](\.\d+)?",
    "spent": r"-?\d{1,12}",
    "moved": "(?!)",
}


def read(path: Path, reading: Reading) -> Iterator[Item]:
    seen: Counter[str] = Counter()

    def read_part(part: Part) -> Iterator[Item]:
        line = line_of(part)
        seen[line["type"]] += 1
        if line["type"] == "jiyi":
            _take_header(line, path, reading)
        elif line["type"] == "fact":
            yield from [_statement_of(line, reading)] if reading.is_excerpt else []
        elif line["type"] != "end":
            yield _checked(_ITEM.validate_python(line))

    yield from reading.each(path.name, *parts_of(path, reading), read_part)
    if seen["jiyi"] > seen["end"]:
        reading.complain(path.name, say("exchange.cut_short"))


def parts_of(path: Path, reading: Reading) -> tuple[str, Iterator[tuple[int, Part]]]:
    """What a part is called, and the numbered parts."""
    suffix = path.suffix.lower()
    if suffix in tables.SUFFIXES:
        return "exchange.line", _cells(path, reading)
    if suffix in (".md", ".markdown"):
        found = markdown.read(text_lines(path, reading))
        return "exchange.line", ((n, (data, text)) for n, data, text in found)
    if has_object_lines(path, reading):
        return "exchange.line", ((n, (line, None)) for n, line in json_lines(path, reading))
    return "exchange.item", ((n, (item, None)) for n, item in json_items(path, reading))


def line_of(part: Part) -> Json:
    data, text = part
    line = parsed(data) if isinstance(data, str) else data
    return line if text is None else {**line, "text": text}


def _cells(path: Path, reading: Reading) -> Iterator[tuple[int, Part]]:
    table = tables.Table(path, reading)
    for number, cells in table.rows():
        row = {name.strip().lower(): cell for name, cell in zip(table.names, cells, strict=False)}
        text = spreadsheet.text_of(row.get("text", ""))
        yield number, (row.get(spreadsheet.DATA_COLUMN, ""), text)


def _take_header(line: Json, path: Path, reading: Reading) -> None:
    if int(line["version"]) > VERSION:
        raise InvalidInputError("exchange.newer", path=path.name, found=line["version"])
    reading.workspace = line.get("workspace") and str(line["workspace"])
    reading.is_excerpt = bool(line.get("excerpt"))


def _statement_of(fact: Json, reading: Reading) -> Record:
    framing = Framing(kind=fact["kind"], due=fact.get("due"), personal=not fact.get("workspace"))
    return Record(
        id=reading.id_for("excerpt", fact["id"]),
        part_of=holder_of(fact["id"]),
        kind="statement",
        at=fact["at"],
        workspace=fact.get("workspace"),
        detail=json.loads(framing.stored()),
        text=fact["text"],
    )


def _checked(item: Item) -> Item:
    if isinstance(item, Record):
        _check_record(item)
    elif isinstance(item, Ruling):
        if not re.fullmatch(_CHOICES.get(item.kind, "(?s:.*)"), item.choice):
            raise UnusableError(say("exchange.bad_choice", kind=item.kind))
        is_quote = item.kind == "quoted"
        item.choice = Quoted.read(item.choice).stored() if is_quote else masked(item.choice)
    return item


def _check_record(record: Record) -> None:
    if not record.text.strip() and record.kind in ("message", "statement"):
        raise UnusableError(say("exchange.field_missing", field="text"))
    if record.kind == "message":
        return
    # Fields that this version does not know are left behind, and with them any words.
    detail: Any = _DETAILS.get(record.kind, Built).read(masked(json.dumps(record.detail or {})))
    record.detail = json.loads(detail.stored())
    if record.kind in _FORMS:
        needed, allowed = _FORMS[record.kind]
        if not needed <= detail.values_in(record.text).keys() <= allowed:
            raise UnusableError(say("exchange.unexpected_shape"))
