"""What hooks keep between one process and the next: ids, paths and times, and never words."""

import hashlib
import json
import time
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

from jiyi.paths import make_private_folder, remove, write_private

_FOLDER = "hooks"
#: A shelf's files and their drafts. The data folder may be shared, and others' files must stay.
_OWN_FILES = "*/" + "[0-9a-f]" * 24 + ".json*"
_KEPT_SECONDS = 90 * 24 * 3600


class Shelf:
    """A folder of small JSON objects, by any key."""

    def __init__(self, home: Path, name: str) -> None:
        self._home = home
        self._folder = home / _FOLDER / name

    def get(self, key: str) -> dict[str, Any] | None:
        return _read(self._path(key))

    def all(self) -> list[dict[str, Any]]:
        return [found for path in self._folder.glob("*.json") if (found := _read(path))]

    def put(self, key: str, values: dict[str, Any]) -> None:
        if not self._folder.is_dir():
            make_private_folder(self._home)
            self._folder.mkdir(parents=True, exist_ok=True)
        write_private(self._path(key), json.dumps(values))

    def discard(self, key: str) -> None:
        remove(self._path(key))

    def _path(self, key: str) -> Path:
        return self._folder / f"{hashlib.sha256(key.encode()).hexdigest()[:24]}.json"


@dataclass
class Session:
    """One conversation. Only its own hooks write this, and they run one after another."""

    id: str
    host: str
    folder: str
    transcript: str | None = None
    #: A fork's transcript starts with copies, which are older than this.
    since: float = 0
    #: The model sees the conversation from this time on, and these of Jiyi's items.
    visible_since: float = 0
    seen: list[str] = field(default_factory=list)
    has_profile: bool = False
    #: Of the turn under way: the host's id, where it starts in the transcript, and when.
    turn: str | None = None
    offset: int = 0
    began: float = 0
    #: Nothing was to be stored when the turn began, which holds whatever is switched on later.
    is_silenced: bool = False
    #: To be confirmed when the model has answered.
    receipts: list[str] = field(default_factory=list)

    @classmethod
    def load(cls, home: Path, session_id: str) -> Self | None:
        with suppress(TypeError):  # none, or a damaged one
            return cls(**Shelf(home, "sessions").get(session_id) or {})
        return None

    def save(self, home: Path) -> None:
        Shelf(home, "sessions").put(self.id, asdict(self))


def calls(home: Path) -> Shelf:
    """By the id of a tool call, who makes it. A hook notes that for the MCP server."""
    return Shelf(home, "calls")


def prune(home: Path) -> None:
    for path in (home / _FOLDER).glob(_OWN_FILES):
        with suppress(OSError):
            if path.stat().st_mtime < time.time() - _KEPT_SECONDS:
                path.unlink()


def _read(path: Path) -> dict[str, Any] | None:
    try:
        values = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return None
    return values if isinstance(values, dict) else None
