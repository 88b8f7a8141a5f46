"""One reader for each format. Each turns a file or a folder into items, and changes nothing."""

import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from jiyi.errors import InvalidInputError
from jiyi.exchange.items import Item
from jiyi.exchange.sources import (
    chats,
    claude_code,
    dsh,
    memnexus,
    memsys,
    notes,
    own,
    tables,
    xujie,
)
from jiyi.exchange.sources.detection import detect, is_own_markdown, notes_in
from jiyi.exchange.sources.reading import Reading
from jiyi.locales import say
from jiyi.results.exchange import ImportFormat


def _read_notes(path: Path, reading: Reading) -> Iterator[Item]:
    for file in notes_in(path):
        try:
            # As notes, the assistant's words and forgotten ones would be put in the user's mouth.
            if is_own_markdown(file, reading):
                reading.remark(say("exchange.export_among_notes", path=file.name))
            else:
                yield from notes.read(file, reading)
        except InvalidInputError as error:
            if not (reading.skip_bad and path.is_dir()):
                raise
            reading.complain(str(file.relative_to(path)), str(error))


_READERS: dict[ImportFormat, Callable[[Path, Reading], Iterator[Item]]] = {
    "jiyi": own.read,
    "notes": _read_notes,
    "csv": tables.read_csv,
    "json": tables.read_json,
    "dsh": dsh.read,
    "claude-code": claude_code.read,
    "chatgpt": chats.read_chatgpt,
    "deepseek": chats.read_deepseek,
    "xujie-memory": xujie.read,
    "dsh-memsys": memsys.read,
    "dsh-memnexus": memnexus.read,
}


@dataclass(frozen=True)
class Source:
    path: Path
    format: ImportFormat
    reading: Reading

    @classmethod
    def at(cls, path: Path, format: ImportFormat | None, reading: Reading) -> Self:
        if reading.encoding:
            _check_encoding(reading.encoding)
        with explained(path):
            if not (path.is_file() or path.is_dir()):
                raise InvalidInputError("exchange.missing", path=path)
            return cls(path, format or detect(path, reading), reading)

    def items(self) -> Iterator[Item]:
        with explained(self.path):
            yield from _READERS[self.format](self.path, self.reading)


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        place, cause = error.filename or path, error.strerror or error
        raise InvalidInputError("errors.file_unreadable", path=place, cause=cause) from error
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        cause = say("exchange.damaged")
        raise InvalidInputError("errors.file_unreadable", path=path, cause=cause) from error


def _check_encoding(name: str) -> None:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise InvalidInputError("exchange.unknown_encoding", name=name) from None
