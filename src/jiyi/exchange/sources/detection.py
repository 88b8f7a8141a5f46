"""Tell the format of a file or a folder from its names and its first lines."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from jiyi.errors import InvalidInputError
from jiyi.exchange.export import markdown, spreadsheet
from jiyi.exchange.sources import chats, claude_code, dsh, memnexus, memsys, notes, tables, xujie
from jiyi.exchange.sources.files import (
    has_object_lines,
    json_items,
    json_lines,
    parsed,
    tables_of,
    text_lines,
)
from jiyi.exchange.sources.reading import Json, Reading
from jiyi.results.exchange import ImportFormat

_LINES_READ = 30


def detect(path: Path, reading: Reading) -> ImportFormat:
    if path.is_file() and not path.stat().st_size:
        raise InvalidInputError("exchange.empty", path=path)
    found = _of_folder(path, reading) if path.is_dir() else _of_file(path, reading)
    if found is None:
        raise InvalidInputError("exchange.unrecognised", path=path)
    return found


def notes_in(path: Path) -> list[Path]:
    """Hidden folders hold a program's own files, such as the notes that were deleted."""
    if path.is_file():
        return [path]
    files = (each for each in path.rglob("*") if each.suffix.lower() in notes.SUFFIXES)
    return sorted(each for each in files if each.is_file() and not _is_hidden(each, path))


def is_own_markdown(path: Path, reading: Reading) -> bool:
    lines = islice(text_lines(path, reading), _LINES_READ)
    return any(line.startswith(f"{markdown.OPENING}{{") for line in lines)


def _of_folder(path: Path, reading: Reading) -> ImportFormat | None:
    if (path / xujie.REWRITE_FILE).exists() and not (path / xujie.FILE).exists():
        return _of_database(path / xujie.REWRITE_FILE)
    for name in (memsys.FILE, xujie.FILE):
        if (path / name).exists():
            return _of_database(path / name)
    if (path / memnexus.FILE).exists():
        return "dsh-memnexus"
    if found := _of_chats(path, reading):
        return found
    if dsh.logs_in(path):
        return "dsh"
    for transcript in claude_code.transcripts_in(path)[:_LINES_READ]:
        with suppress(InvalidInputError):  # a folder of notes may hold any file
            if any(map(claude_code.is_entry, _first_objects(transcript, reading))):
                return "claude-code"
    return "notes" if notes_in(path) else None


def _of_file(path: Path, reading: Reading) -> ImportFormat | None:
    match path.suffix.lower():
        case ".db" | ".sqlite" | ".sqlite3":
            return _of_database(path)
        case ".zstd":
            return "dsh"
        case ".zip":
            return _of_chats(path, reading)
        case ".json" | ".jsonl" | ".ndjson":
            return _of_objects(path, list(_first_objects(path, reading)))
        case suffix if suffix in tables.SUFFIXES:
            names = tables.Table(path, reading).names
            return "jiyi" if spreadsheet.DATA_COLUMN in map(_bare, names) else "csv"
        case suffix if suffix in notes.SUFFIXES:
            return "jiyi" if is_own_markdown(path, reading) else "notes"
    return None


def _of_database(path: Path) -> ImportFormat | None:
    with tables_of(path) as found:
        if xujie.is_rewrite(found):
            raise InvalidInputError("exchange.xujie_rewrite", path=path)
        if {"messages", "derived"} <= found.names:
            raise InvalidInputError("exchange.own_store", path=path)
        if "traces" in found.names:
            return "xujie-memory"
        return "dsh-memsys" if {"memories", "relations"} <= found.names else None


def _of_chats(path: Path, reading: Reading) -> ImportFormat | None:
    with chats.files_in(path) as files:
        firsts = [item for file in files[:1] for _, item in islice(json_items(file, reading), 1)]
    return _chat_format(firsts[0]) if firsts and isinstance(firsts[0], dict) else None


def _chat_format(first: Json) -> ImportFormat | None:
    if "mapping" not in first:
        return None
    return "deepseek" if "inserted_at" in first else "chatgpt"


def _of_objects(path: Path, firsts: list[Json]) -> ImportFormat:
    if any(each.get("type") == "jiyi" for each in firsts) or any(map(_is_own_record, firsts)):
        return "jiyi"
    if any(each.get("type") == "session" and "createdAt" in each for each in firsts):
        return "dsh"
    if any(map(claude_code.is_entry, firsts)):
        return "claude-code"
    if path.name == memnexus.FILE or any("layer" in each for each in firsts):
        return "dsh-memnexus"
    return (_chat_format(firsts[0]) if firsts else None) or "json"


def _is_own_record(line: Json) -> bool:
    return line.get("type") == "record" and {"id", "kind", "at", "role"} <= line.keys()


def _first_objects(path: Path, reading: Reading) -> Iterator[Json]:
    """A line that is no object is for the reader to complain of."""
    if not has_object_lines(path, reading):
        yield from (x for _, x in islice(json_items(path, reading), 1) if isinstance(x, dict))
        return
    for _, line in islice(json_lines(path, reading), _LINES_READ):
        with suppress(ValueError, RecursionError):
            yield parsed(line)


def _is_hidden(file: Path, folder: Path) -> bool:
    parts = file.relative_to(folder).parts
    return any(part.startswith(".") or part == "node_modules" for part in parts)


def _bare(name: str) -> str:
    return name.strip().lower()
