"""What Jiyi has put on this machine. A folder may be shared, so each file must prove to be ours."""

import json
import os
import re
import shutil
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from jiyi.encoder.catalogue import MODELS
from jiyi.errors import JiyiError
from jiyi.exchange.places import exports_folder
from jiyi.paths import cache_folder
from jiyi.settings import FILE_NAME as SETTINGS_FILE
from jiyi.settings import Settings, load_settings
from jiyi.store.database import FILE_NAME as STORE_FILE

_DRAFT = r"(\.\d+\.tmp)?"
#: Each of these empty lock files vouches for the names beside it.
_GUARDED = {
    "kernel.lock": rf"kernel\.(json|error|log(\.\d)?){_DRAFT}",
    "safeguards.lock": rf"safeguards\.jsonl{_DRAFT}",
    "hindsight.lock": rf"hindsight\.json{_DRAFT}",
    "backups.lock": "",
    "write.lock": "",
}
#: The hosts' own notes, by folder.
_NOTES = {
    "dsh": r"[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\.json",
    **{f"hooks/{name}": rf"[\da-f]{{24}}\.json{_DRAFT}" for name in ("sessions", "calls", "owed")},
}
_BACKUP = r"\d{8}-\d{6}-\d{6}-[a-z]+\.db(\.[\da-f]{8}\.unfinished)?(-wal|-shm|-journal)?"
_TABLES = {"messages", "derived", "decisions"}


@dataclass(frozen=True)
class Remains:
    kind: str
    folder: Path
    #: Files, and folders that are Jiyi's through and through.
    paths: list[Path]
    #: Innermost first.
    subfolders: tuple[str, ...] = ()

    @property
    def size(self) -> int:
        return sum(file.lstat().st_size for path in self.paths for file in _files(path))

    def remove(self) -> None:
        """As much as the system allows, and then the folders that are empty."""
        for path in self.paths:
            if path.is_dir():
                shutil.rmtree(path, ignore_errors=True)
            else:
                with suppress(OSError):
                    path.unlink()
        for folder in (*(self.folder / name for name in self.subfolders), self.folder):
            with suppress(OSError):
                if not folder.is_symlink():
                    folder.rmdir()


def survey(home: Path) -> list[Remains]:
    """In the order in which they can be removed: the runtime may be running this."""
    runtime = runtime_folder()
    found = [
        Remains("backups", home / "backups", _matching(home / "backups", _BACKUP)),
        Remains("data", home, list(_data(home)), (*_NOTES, "hooks", "backups")),
        _exports(home),
        Remains("encoder", cache_folder(), list(_encoders())),
        Remains("runtime", runtime, [runtime] if _is_folder(runtime) else []),
    ]
    return [each for each in found if each.paths]


def runtime_folder() -> Path:
    """Where the npm package sets Jiyi up."""
    return Path(os.environ.get("JIYI_CACHE") or "~").expanduser() / ".jiyi-runtime"


def has_store(home: Path) -> bool:
    """False also for another program's database, and for one too damaged to tell."""
    path = (home / STORE_FILE).absolute()
    if not _is_file(path):
        return False
    # Immutable, or SQLite would leave side files beside a database that may not be ours.
    address = f"{path.as_uri()}?mode=ro&immutable=1"
    with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True)) as database:
        tables = {name for (name,) in database.execute("SELECT name FROM sqlite_master")}
        # A young store may be wholly in its log.
        return tables >= _TABLES if tables else _is_lock(home / "write.lock")
    return False


def _data(home: Path) -> Iterator[Path]:
    if has_store(home):
        yield from _matching(home, rf"{re.escape(STORE_FILE)}(-wal|-shm|-journal)?")
    if _holds_settings(home / SETTINGS_FILE):
        yield home / SETTINGS_FILE
    for lock, names in _GUARDED.items():
        if _is_lock(home / lock):
            yield from [*_matching(home, names), home / lock]
    for folder, names in _NOTES.items():
        yield from _matching(home / folder, names)


def _holds_settings(path: Path) -> bool:
    with suppress(OSError, ValueError, AttributeError):
        names = json.loads(path.read_bytes()).keys()
        is_ours = names <= Settings.model_fields.keys() and has_store(path.parent)
        return is_ours and _is_file(path)
    return False


def _exports(home: Path) -> Remains:
    try:
        folder = exports_folder(home, load_settings(home))
    except JiyiError:  # bad settings must not keep anyone from leaving
        folder = exports_folder(home, Settings.model_construct())
    return Remains("exports", folder, _matching(folder, r"jiyi-\d{8}-.+"))


def _encoders() -> Iterator[Path]:
    for model in MODELS.values():
        if _is_folder(model.folder) and (model.folder / "centre.npy").exists():
            yield model.folder
        if _is_lock(lock := model.folder.with_suffix(".lock")):
            yield from filter(_is_folder, map(model.folder.with_suffix, (".download", ".draft")))
            yield lock


def _matching(folder: Path, names: str) -> list[Path]:
    return [path for path in folder.glob("*") if re.fullmatch(names, path.name) and _is_file(path)]


def _is_lock(path: Path) -> bool:
    return _is_file(path) and path.stat().st_size == 0


def _is_file(path: Path) -> bool:
    """A link is the user's own arrangement, and so is what it leads to."""
    return path.is_file() and not path.is_symlink()


def _is_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()


def _files(path: Path) -> Iterable[Path]:
    if not path.is_dir():
        return [path]
    return {Path(folder).resolve() / name for folder, _, names in os.walk(path) for name in names}
