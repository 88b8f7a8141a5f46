"""Lines as a file, which appears whole or not at all."""

import json
import re
import secrets
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple, TextIO

from jiyi.errors import InvalidInputError
from jiyi.exchange.export import markdown, spreadsheet
from jiyi.exchange.export.lines import Line
from jiyi.paths import open_private
from jiyi.results.exchange import ExportFormat

_encode = json.JSONEncoder(ensure_ascii=False).encode
#: The first line of an export in any format. A spreadsheet doubles its quotes.
_HEADER = re.compile(rb'\{"+type"+: "+jiyi"')
_HEADER_BYTES = 300


def _write_jsonl(file: TextIO, lines: Iterable[Line]) -> None:
    file.writelines(f"{_one_line(line)}\n" for line in lines)


def _write_json(file: TextIO, lines: Iterable[Line]) -> None:
    for number, line in enumerate(lines):
        file.write(f"{',' if number else '['}\n{_one_line(line)}")
    file.write("\n]\n")


def _one_line(line: Line) -> str:
    """JSON allows three characters at which some readers break a line."""
    text = _encode(line)
    return text.replace("\x85", r"\u0085").replace("\u2028", r"\u2028").replace("\u2029", r"\u2029")


class Writer(NamedTuple):
    suffix: str
    write: Callable[[TextIO, Iterable[Line]], None]
    #: Without a byte-order mark, Excel takes UTF-8 for the system's code page.
    encoding: str


WRITERS: dict[ExportFormat, Writer] = {
    "jsonl": Writer(".jsonl", _write_jsonl, "utf-8"),
    "json": Writer(".json", _write_json, "utf-8"),
    "markdown": Writer(".md", markdown.write, "utf-8-sig"),
    "csv": Writer(".csv", spreadsheet.write, "utf-8-sig"),
}


def format_for(path: str) -> ExportFormat:
    suffix = Path(path).suffix.lower()
    for name, writer in WRITERS.items():
        if suffix == writer.suffix:
            return name
    raise InvalidInputError("exchange.unknown_suffix", path=path)


def write_file(path: Path, format: ExportFormat, lines: Iterable[Line]) -> None:
    draft = path.parent / f"{path.name}.{secrets.token_hex(4)}.tmp"
    writer = WRITERS[format]
    try:
        if path.exists():
            _check_replaceable(path)
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            with open(
                draft, "w", encoding=writer.encoding, newline="", opener=open_private
            ) as file:
                writer.write(file, lines)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        cause = error.strerror or error
        raise InvalidInputError("errors.file_unwritable", path=path, cause=cause) from error


def _check_replaceable(path: Path) -> None:
    if not path.is_file():
        raise InvalidInputError("exchange.not_a_file", path=path)
    with path.open("rb") as file:
        opening = file.read(_HEADER_BYTES)
    if opening and not _HEADER.search(opening):
        raise InvalidInputError("exchange.not_an_export", path=path)
