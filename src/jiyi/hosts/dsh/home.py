"""DSH's home folder, and the patch file in it that every profile reads."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from jiyi.errors import HostError
from jiyi.hosts.files import content_of

PATCH_FILE = "cordis.patch.yml"
#: Opens a patch file that was not there before, so that uninstalling can take it away again.
NEW_FILE = "# Plugins and settings for every DSH profile. Created by `jiyi install dsh`.\n"
_BOM = "\ufeff"


def dsh_home() -> Path:
    """DSH's home folder, found the way DSH finds it."""
    given = os.environ.get("DSH_HOME", "")
    return (Path(given).expanduser() if given.strip() else Path.home() / ".dsh").absolute()


def read_patch(path: Path) -> tuple[str, str]:
    """The file's byte-order mark, if it has one, and its text with line ends untouched."""
    data = content_of(path)
    try:
        text = NEW_FILE if data is None else data.decode()
    except UnicodeDecodeError as error:
        raise HostError("dsh.patch_not_utf8", path=path) from error
    return _BOM if text.startswith(_BOM) else "", text.removeprefix(_BOM)


@contextmanager
def explained(home: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        path, reason = error.filename or home, error.strerror or error
        raise HostError("dsh.inaccessible", path=path, reason=reason) from error
