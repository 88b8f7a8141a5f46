"""Read a host's transcript from some point on, as turns."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

from jiyi.hosts.hooks.transcripts import claude_code, codex
from jiyi.hosts.hooks.transcripts.turns import Json, Turn, time_of

_READERS: dict[str, Callable[[Iterable[Json]], Iterator[Turn]]] = {
    "claude-code": claude_code.turns,
    "codex": codex.turns,
}


def turns_in(
    host: str, path: Path, offset: int = 0, since: float = 0, until: float | None = None
) -> Iterator[Turn]:
    """The turns after `offset` bytes, as far as they were written between two times."""
    entries = _entries(path, offset, since)
    return _READERS[host](takewhile(lambda x: not until or time_of(x).timestamp() < until, entries))


def size_of(path: Path) -> int:
    """A host writes a new conversation's file only after its first prompt."""
    return path.stat().st_size if path.exists() else 0


def is_delegated(host: str, path: Path) -> bool:
    """Whether the whole conversation is one that a program started."""
    return host == "codex" and codex.is_delegated(next(_entries(path, 0, 0), {}))


def _entries(path: Path, offset: int, since: float) -> Iterator[Json]:
    with suppress(FileNotFoundError), path.open("rb") as file:
        file.seek(offset)
        for line in file:
            # The first and the last line may be halves, and many lines have no time.
            with suppress(ValueError, LookupError, TypeError):
                entry = json.loads(line)
                if time_of(entry).timestamp() >= since:
                    yield entry
