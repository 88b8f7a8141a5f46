"""Messages in rows: CSV as spreadsheets save it, and JSON objects with obvious names."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import islice
from pathlib import Path
from typing import TypeVar

from jiyi.clock import to_micros
from jiyi.errors import InvalidInputError
from jiyi.exchange.items import Record
from jiyi.exchange.sources.dsh import text_of
from jiyi.exchange.sources.fields import Fields, is_one_of
from jiyi.exchange.sources.files import (
    has_object_lines,
    json_items,
    json_lines,
    parsed,
    text_lines,
    time_of,
)
from jiyi.exchange.sources.reading import Json, Reading, UnusableError
from jiyi.exchange.sources.times import order_shown_by, read_time
from jiyi.locales import say

T = TypeVar("T")

SUFFIXES = (".csv", ".tsv")
#: Of those that fit alike the first is taken, so a table of one column is not split at its commas.
_DELIMITERS = "\x1f,;\t|，；"
#: Titles and blank lines may stand above the header.
_LINES_SEARCHED = 30
_LONGEST_CELL = 2**24
_MOST_TAGS, _LONGEST_TAG = 16, 64


class Table:
    """The header is the row in which most of Jiyi's fields are recognised."""

    def __init__(self, path: Path, reading: Reading) -> None:
        csv.field_size_limit(_LONGEST_CELL)
        self._path, self._reading = path, reading
        self.fields = Fields(reading)
        candidates = [
            (number, delimiter, next(csv.reader([line], delimiter=delimiter), []))
            for number, line in enumerate(islice(text_lines(path, reading), _LINES_SEARCHED), 1)
            for delimiter in _DELIMITERS
        ]
        self._header_line, self._delimiter, self.names = max(candidates, key=self._fitness)
        if "text" not in self.fields.match(self.names):
            raise InvalidInputError("exchange.no_header", path=path.name)

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Each with the number of its first line."""
        lines = islice(text_lines(self._path, self._reading), self._header_line, None)
        reader = csv.reader(lines, delimiter=self._delimiter, skipinitialspace=True, strict=True)
        while True:
            number = self._header_line + reader.line_num + 1
            try:
                cells = next(reader, None)
            except csv.Error:
                place = say("exchange.line", name=self._path.name, number=number)
                self._reading.complain(place, say("exchange.bad_quotes"))
                continue
            if cells is None:
                return
            if "".join(cells).strip() and cells != self.names:
                yield number, cells

    def column(self, field: str) -> Iterator[str]:
        """A first look at one field. What is wrong with a row is for `rows` to tell."""
        if name := self.fields.match(self.names).get(field):
            lines = islice(text_lines(self._path, self._reading), self._header_line, None)
            place = self.names.index(name)
            with suppress(csv.Error):
                for cells in csv.reader(lines, delimiter=self._delimiter):
                    yield from cells[place : place + 1]

    def _fitness(self, candidate: tuple[int, str, list[str]]) -> tuple[int, bool, int]:
        found = self.fields.match(candidate[2])
        return len(found), "text" in found, sum(bool(name.strip()) for name in candidate[2])


def read_csv(path: Path, reading: Reading) -> Iterator[Record]:
    table = Table(path, reading)
    rows = _Rows(path, reading, table.fields)
    reading.dates = reading.dates or order_shown_by(table.column("at"))

    def read_row(cells: list[str]) -> Iterator[Record]:
        if "".join(cells[len(table.names) :]).strip():
            raise UnusableError(say("exchange.too_many_cells", count=len(table.names)))
        return rows.read(dict(zip(table.names, cells + [""] * len(table.names), strict=False)))

    yield from reading.each(path.name, "exchange.line", table.rows(), read_row)
    table.fields.conclude(path.name)


def read_json(path: Path, reading: Reading) -> Iterator[Record]:
    fields = Fields(reading)
    yield from map_objects(path, reading, _Rows(path, reading, fields).read)
    fields.conclude(path.name)


def map_objects(path: Path, reading: Reading, read: Callable[[Json], Iterable[T]]) -> Iterator[T]:
    """`read` each object of a JSON list, or of a file with one to a line."""
    if not has_object_lines(path, reading):
        items = json_items(path, reading)
        objects = ((n, x if isinstance(x, dict) else {"text": x}) for n, x in items)
        return reading.each(path.name, "exchange.item", objects, read)
    lines = json_lines(path, reading)
    return reading.each(path.name, "exchange.line", lines, lambda line: read(parsed(line)))


def tags_of(value: str | Iterable[object]) -> list[str]:
    parts = re.split(r"[,;|，；、\n]", value) if isinstance(value, str) else map(str, value)
    tags = (" ".join(part.split())[:_LONGEST_TAG] for part in parts)
    return list(filter(None, tags))[:_MOST_TAGS]


class _Rows:
    def __init__(self, path: Path, reading: Reading, fields: Fields) -> None:
        self._reading, self._fields = reading, fields
        self._session = f"import:{path.stem}"
        self._saved = time_of(path)

    def read(self, row: Json) -> Iterator[Record]:
        values = self._fields.pick(row)
        is_machinery = is_one_of(values.get("role"), "machinery")
        text = "" if is_machinery else _words_in(values.get("text", ""))
        if not text:
            self._reading.count("exchange.without_words")
            return
        session, ref = (str(values.get(name, "")) for name in ("session", "ref"))
        record = Record(
            # Two files may well both have a row 1, but not in one conversation.
            id=self._reading.id_for(session, ref) if session and ref else None,
            at=self._time_of(values),
            is_dated="at" in values,
            session=session or self._session,
            workspace=values.get("workspace"),
            ref=ref or None,
            tags=tags_of(values.get("tags", "")),
            text=text,
            **_voice_of(values),
        )
        record.order = to_micros(record.at)  # many tables have the newest row first
        yield record

    def _time_of(self, values: Json) -> datetime:
        if "at" not in values:
            self._reading.count("exchange.undated")
            self._saved += timedelta(microseconds=1)
            return self._saved
        day = read_time(values["at"], self._reading.dates)
        if "clock" not in values or day.time() != datetime.min.time():
            return day
        return read_time(f"{day.date()} {values['clock']}")


def _words_in(content: object) -> str:
    """The APIs of models give a message as a list of blocks."""
    if isinstance(content, dict):
        raise UnusableError(say("exchange.unexpected_shape"))
    text = text_of(content) if isinstance(content, list) else str(content)
    return text.replace("\r\n", "\n").rstrip("\0")


def _voice_of(values: Json) -> Json:
    """Anyone who is neither the user nor the assistant is a speaker, and gives no facts."""
    names = [str(values[field]) for field in ("speaker", "role") if field in values]
    others = [x for x in names if not (is_one_of(x, "user") or is_one_of(x, "assistant"))]
    is_assistant = any(is_one_of(name, "assistant") for name in names)
    return {"role": "assistant" if is_assistant else "user", "speaker": next(iter(others), None)}
