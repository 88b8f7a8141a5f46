"""Files as text, JSON or tables of SQLite. All are opened for reading only."""

import io
import json
import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from importlib.resources.abc import Traversable
from itertools import chain
from pathlib import Path
from typing import Any, TextIO
from urllib.parse import quote

import ijson

from jiyi.errors import InvalidInputError
from jiyi.exchange.sources.reading import Json, Reading, UnusableError
from jiyi.locales import say
from jiyi.text.encodings import encoding_of

#: In bytes. Telling the encoding of a text takes all of it.
LARGEST_TEXT = 256 * 1024 * 1024
#: In characters.
_OPENING = 100_000
_ESCAPE = re.compile(r"(?i)(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f]\w\w")
_PAIR = len(r"\ud83d\ude00")
_UNDECODED = re.compile("[\udc80-\udcff]")


def text_lines(path: Path, reading: Reading) -> Iterator[str]:
    """With their endings, as the `csv` module wants them."""
    with _decoded(path, reading.encoding or _encoding_of(path)) as text:
        yield from _without_mark(text)


def has_object_lines(path: Path, reading: Reading) -> bool:
    """Whether it is JSON Lines rather than one document, whichever its suffix claims."""
    with _json_text(path, reading) as text:
        text.reconfigure(errors="replace")
        first, _, rest = text.read(_OPENING).lstrip("\ufeff \t\r\n").partition("\n")
    if path.suffix.lower() == ".json":
        return bool(rest.strip()) and first.startswith("{") and _is_json(first)
    return not first.startswith("[")


def json_lines(path: Path, reading: Reading) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, with their numbers."""
    with _json_text(path, reading) as text:
        text.reconfigure(errors="surrogateescape")  # for `parsed` to refuse, line by line
        yield from ((n, line) for n, line in enumerate(_without_mark(text), 1) if line.strip())


def json_items(file: Traversable, reading: Reading) -> Iterator[tuple[int, Any]]:
    """The numbered items of the first list of objects in a JSON file, however large it is."""
    number = 0
    try:
        with _json_text(file, reading) as text:
            starts = (at for at, event, _ in ijson.parse(_AsUtf8(text)) if event == "start_map")
            prefix = next((at for at in starts if at.split(".")[-1] == "item"), "item")
        with _json_text(file, reading) as text:
            for number, item in enumerate(ijson.items(_AsUtf8(text), prefix, use_float=True), 1):
                yield number, item
    except ijson.JSONError:
        raise InvalidInputError("exchange.bad_json", path=file.name, number=number) from None


def parsed(line: str | bytes) -> Json:
    if isinstance(line, str) and _UNDECODED.search(line):
        raise UnusableError(say("exchange.other_encoding"))
    try:
        value = json.loads(line, strict=False)
    except json.JSONDecodeError as error:
        raise UnusableError(say("exchange.not_json", column=error.colno)) from None
    if not isinstance(value, dict):
        raise UnusableError(say("exchange.not_json", column=1))
    return value


def finished_lines(file: Iterable[bytes]) -> Iterator[tuple[int, bytes]]:
    """Of a log that its program may be writing to, and so may end halfway through a line."""
    for number, line in enumerate(file, 1):
        if line.strip() and (line.endswith(b"\n") or number == 1 or _is_json(line)):
            yield number, line


def time_of(path: Path) -> datetime:
    return datetime.fromtimestamp(int(path.stat().st_mtime), UTC).astimezone()


class Tables:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self.names = {row[0] for row in connection.execute("SELECT name FROM sqlite_master")}

    def rows(self, table: str, order: str = "rowid") -> Iterator[Json]:
        """Nothing, where an older version of the program lacks the table."""
        if table in self.names:
            yield from map(
                dict, self._connection.execute(f"SELECT * FROM {table} ORDER BY {order}")
            )

    def numbered(self, table: str, order: str = "rowid") -> Iterator[tuple[int, Json]]:
        return enumerate(self.rows(table, order), 1)


@contextmanager
def tables_of(path: Path) -> Iterator[Tables]:
    """One consistent view of a database that another program may have open."""
    # Even a reader would create the side files, which a database that is in use has already.
    is_in_use = any(path.with_name(path.name + side).exists() for side in ("-wal", "-journal"))
    address = f"file:{quote(bytes(path), safe='')}?mode=ro&immutable={int(not is_in_use)}"
    try:
        with closing(sqlite3.connect(address, uri=True, timeout=30)) as connection:
            connection.row_factory = sqlite3.Row
            connection.text_factory = lambda data: data.decode(errors="replace")
            connection.execute("BEGIN")
            yield Tables(connection)
    except sqlite3.Error as error:
        raise InvalidInputError("errors.file_unreadable", path=path, cause=error) from error


class _AsUtf8:
    """A text as the bytes that `ijson` reads, without the halves of emoji at which it fails."""

    def __init__(self, text: TextIO) -> None:
        self._text = text

    def read(self, size: int) -> bytes:
        chunk = self._text.read(size)
        # Never stop inside an escape, or between the two of a pair.
        while "\\" in chunk[-_PAIR:] and (more := self._text.read(max(_PAIR, len(chunk) // 8))):
            chunk += more
        return _ESCAPE.sub(lambda found: found[1] or "\ufffd", chunk).encode()


def _encoding_of(path: Path) -> str:
    if path.stat().st_size > LARGEST_TEXT:
        raise InvalidInputError("errors.file_too_large", path=path, limit=LARGEST_TEXT)
    return encoding_of(path.read_bytes())


@contextmanager
def _json_text(file: Traversable, reading: Reading) -> Iterator[io.TextIOWrapper]:
    with file.open("rb") as data:
        encoding = reading.encoding or json.detect_encoding(data.read(4))
    with _decoded(file, encoding) as text:
        yield text


@contextmanager
def _decoded(file: Traversable, encoding: str) -> Iterator[io.TextIOWrapper]:
    try:
        with file.open("rb") as data, io.TextIOWrapper(data, encoding, newline="") as text:
            yield text
    except UnicodeError:
        raise InvalidInputError("exchange.not_text", path=file.name) from None


def _without_mark(text: TextIO) -> Iterator[str]:
    return chain([text.readline().lstrip("\ufeff")], text)


def _is_json(line: str | bytes) -> bool:
    try:
        json.loads(line)
    except ValueError:
        return False
    return True
