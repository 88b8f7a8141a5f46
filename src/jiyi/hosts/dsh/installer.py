"""Wires Jiyi into DSH: a copy of the shell in DSH's home, and one row that loads it.

The row goes in the home's own patch file, which DSH applies to every profile, present or future.
"""

import json
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from importlib import resources
from pathlib import Path
from typing import get_args

from jiyi.errors import HostError
from jiyi.hosts.dsh.patch import SHELL_FOLDER, Patch
from jiyi.locales import Language, catalogue, say

_PATCH_FILE = "cordis.patch.yml"
_WIRING_FILE = "install.json"
_BOM = "\ufeff"
# Opens a patch file that was not there before, so that uninstalling can take it away again.
_NEW_FILE = "# Plugins and settings for every DSH profile. Created by `jiyi install dsh`.\n"


def dsh_home() -> Path:
    """DSH's home folder, found the way DSH finds it."""
    given = os.environ.get("DSH_HOME", "")
    return (Path(given).expanduser() if given.strip() else Path.home() / ".dsh").absolute()


def install(jiyi_home: Path) -> Path:
    """Make every DSH profile load the shell, and return DSH's home. Safe to repeat.

    Raises HostError, with nothing changed, if the patch file cannot be edited safely.
    """
    home = dsh_home()
    shell, path = home / SHELL_FOLDER, home / _PATCH_FILE
    with _explained(home):
        bom, text = _read_patch(path)
        patched = Patch(path, text).with_row()
        # The shell first: DSH must never find a row without it.
        _copy_shell(shell, jiyi_home)
        _write(path, (bom + patched).encode())
    return home


def uninstall() -> bool:
    """Remove the row and the shell, but no memories. Returns whether either was there."""
    home = dsh_home()
    shell, path = home / SHELL_FOLDER, home / _PATCH_FILE
    with _explained(home):
        bom, text = _read_patch(path)
        patched = Patch(path, text).without_row()
        if patched == f"{_NEW_FILE}[]\n":
            path.unlink()
        elif patched != text:
            _write(path, (bom + patched).encode())
        had_shell = shell.is_dir()
        if had_shell:
            shutil.rmtree(shell)
    return had_shell or patched != text


def problems(jiyi_home: Path) -> list[str] | None:
    """What keeps DSH from using the memory in `jiyi_home`, each with its remedy.

    None means that Jiyi is not installed in DSH.
    """
    home = dsh_home()
    shell, path = home / SHELL_FOLDER, home / _PATCH_FILE
    try:
        with _explained(home):
            patch = Patch(path, _read_patch(path)[1])
            if not patch.has_row and not shell.is_dir():
                return None
            return [*_row_problems(patch, path), *_shell_problems(shell, jiyi_home)]
    except HostError as error:
        return [str(error)] if shell.is_dir() else None


def _row_problems(patch: Patch, path: Path) -> Iterator[str]:
    if not patch.has_row:
        yield say("dsh.row_missing", path=path)
    elif patch.is_disabled:
        yield say("dsh.row_disabled", path=path)


def _shell_problems(shell: Path, jiyi_home: Path) -> Iterator[str]:
    wiring = _read_wiring(shell)
    if not {"python", "home"} <= wiring.keys():
        yield say("dsh.shell_missing", path=shell)
        return
    if any(_content(shell / name) != data for name, data in _shipped().items()):
        yield say("dsh.shell_stale", path=shell)
    if not Path(wiring["python"]).is_file():
        yield say("dsh.python_missing", path=wiring["python"])
    if Path(wiring["home"]).resolve() != jiyi_home.resolve():
        yield say("dsh.other_home", wired=wiring["home"], expected=jiyi_home)


def _shipped() -> dict[str, bytes]:
    """The shell's files: its modules, and what it must know before any kernel answers."""
    from jiyi.tools import definitions  # slow to import, and most commands install nothing

    folder = resources.files("jiyi.hosts.dsh") / "plugin"
    files = {file.name: file.read_bytes() for file in folder.iterdir() if file.is_file()}
    words = {
        "command": _bilingual("dsh.command"),
        "kernel_down": _bilingual("dsh.kernel_down"),
        "panel": {language: _sidebar_words(language) for language in get_args(Language)},
    }
    return files | {"tools.json": _json({"tools": definitions()}), "words.json": _json(words)}


def _bilingual(key: str) -> str:
    """The shell cannot tell which language the browser shows."""
    return f"{say(key, 'en')} {say(key, 'zh')}"


def _sidebar_words(language: Language) -> dict[str, str]:
    words = catalogue(language, "panel")
    return {key.removeprefix("dsh_"): words[key] for key in words if key.startswith("dsh_")}


def _json(value: object) -> bytes:
    return json.dumps(value, indent=2).encode() + b"\n"


def _copy_shell(shell: Path, jiyi_home: Path) -> None:
    now = datetime.now(UTC).isoformat(timespec="seconds")
    wiring = {
        # Not resolved: behind a virtual environment's link is a Python that lacks Jiyi.
        "python": str(Path(sys.executable).absolute()),
        "home": str(jiyi_home.absolute()),
        "installedAt": _read_wiring(shell).get("installedAt", now),
    }
    files = {**_shipped(), _WIRING_FILE: _json(wiring)}
    shell.mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        _write(shell / name, data)
    for module in shell.glob("*.js"):
        if module.name not in files:
            module.unlink()


def _read_wiring(shell: Path) -> dict[str, str]:
    try:
        wiring = json.loads(_content(shell / _WIRING_FILE) or b"")
    except ValueError:
        return {}
    items = wiring.items() if isinstance(wiring, dict) else ()
    return {key: value for key, value in items if isinstance(value, str)}


def _read_patch(path: Path) -> tuple[str, str]:
    """The file's byte-order mark, if it has one, and its text with line ends untouched."""
    data = _content(path)
    try:
        text = _NEW_FILE if data is None else data.decode()
    except UnicodeDecodeError as error:
        raise HostError("dsh.patch_not_utf8", path=path) from error
    return _BOM if text.startswith(_BOM) else "", text.removeprefix(_BOM)


def _content(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None


def _write(path: Path, data: bytes) -> None:
    """Replace a file in one step, keeping its permissions and any link that leads to it."""
    if _content(path) == data:
        return  # a running DSH reloads on every write
    target = path.resolve()
    draft = target.with_name(f"{target.name}.{os.getpid()}.tmp")
    try:
        draft.touch()
        if target.exists():
            shutil.copymode(target, draft)
        draft.write_bytes(data)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def _explained(home: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        path, reason = error.filename or home, error.strerror or error
        raise HostError("dsh.inaccessible", path=path, reason=reason) from error
