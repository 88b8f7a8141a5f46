"""A host's configuration file: read whole, checked, and replaced in one step."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from jiyi.errors import HostError
from jiyi.hosts.files import content_of, write_in_place

_BOM = "\ufeff"


class ConfigFile:
    def __init__(self, path: Path, blank: str) -> None:
        """`blank` stands for a file that is not there, and one that ends up so is removed."""
        self.path = path
        self._blank = blank
        with self._explained():
            self._found = content_of(path)
            text = (self._found or b"").decode()
        self._bom = _BOM if text.startswith(_BOM) else ""
        text = text.removeprefix(_BOM)
        self.text = text if text.strip() else blank
        self._saved = self.text

    @property
    def is_changed(self) -> bool:
        return self.text != self._saved

    def as_json(self) -> dict[str, Any]:
        try:
            values = json.loads(self.text)
        except json.JSONDecodeError as error:
            raise HostError("agents.invalid", path=self.path, cause=error) from error
        if not isinstance(values, dict):
            raise self.unusual()
        return values

    def unusual(self) -> HostError:
        return HostError("agents.unusual", path=self.path)

    def save(self) -> bool:
        """Returns whether there was a change to save."""
        if not self.is_changed:
            return False
        with self._explained():
            if self.text == self._blank and not self.path.is_symlink():
                self.path.unlink()
                return True
            self.path.parent.mkdir(parents=True, exist_ok=True)
            if not self.path.exists():
                self.path.touch(0o600)  # the host will keep its keys in it
            write_in_place(self.path, (self._bom + self.text).encode())
        return True

    def restore(self) -> None:
        """Undo `save`, as far as the system allows."""
        with suppress(OSError):
            if self._found is None:
                self.path.resolve().unlink()
            else:
                write_in_place(self.path, self._found)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except UnicodeDecodeError as error:
            raise HostError("dsh.patch_not_utf8", path=self.path) from error
        except OSError as error:
            reason = error.strerror or error
            raise HostError("agents.inaccessible", path=self.path, reason=reason) from error


def save_together(files: list[ConfigFile]) -> bool:
    """All or none. Returns whether there was a change to save."""
    saved: list[ConfigFile] = []
    try:
        for file in files:
            if file.save():
                saved.append(file)
    except HostError:
        for file in saved:
            file.restore()
        raise
    return bool(saved)


def folder_named_by(variable: str) -> Path | None:
    given = os.environ.get(variable, "")
    return Path(given).expanduser().absolute() if given.strip() else None
