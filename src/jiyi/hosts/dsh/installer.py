"""Wires Jiyi into DSH: a copy of the shell in DSH's home, and one row that loads it.

The row goes in the home's own patch file, which DSH applies to every profile, present or future.
"""

import json
import shutil
import sys
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from importlib import resources
from pathlib import Path
from typing import get_args

from jiyi import __version__
from jiyi.errors import HostError
from jiyi.hosts.dsh import packages
from jiyi.hosts.dsh.home import NEW_FILE, PATCH_FILE, dsh_home, explained, read_patch
from jiyi.hosts.dsh.patch import SHELL_FOLDER, Patch
from jiyi.hosts.files import content_of, write_in_place
from jiyi.kernel.versions import is_older
from jiyi.locales import Language, catalogue, say

_WIRING_FILE = "install.json"


def install(jiyi_home: Path) -> Path:
    """Make every DSH profile load the shell, and return DSH's home. Safe to repeat.

    Raises HostError, with nothing changed, if the patch file cannot be edited safely.
    """
    home = dsh_home()
    shell, path = home / SHELL_FOLDER, home / PATCH_FILE
    with explained(home):
        bom, text = read_patch(path)
        patched = Patch(path, text).with_row()
        # The shell first: DSH must never find a row without it.
        _copy_shell(shell, jiyi_home)
        write_in_place(path, (bom + patched).encode())
    return home


def uninstall() -> bool:
    """Remove the row, the shell and the npm package, but no memories. False if none was there."""
    home = dsh_home()
    shell, path = home / SHELL_FOLDER, home / PATCH_FILE
    with explained(home):
        bom, text = read_patch(path)
        patched = Patch(path, text).without_row()
        if patched == f"{NEW_FILE}[]\n":
            path.unlink()
        elif patched != text:
            write_in_place(path, (bom + patched).encode())
        had_shell = shell.is_dir()
        if had_shell:
            shutil.rmtree(shell)
        profiles = packages.installed(home)
        for profile in profiles:
            write_in_place(profile / packages.MANIFEST, packages.manifest_without(profile))
            packages.delete(profile)
    return had_shell or patched != text or bool(profiles)


def is_installed() -> bool:
    """Whether `install` has been run. The npm package alone does not count."""
    return (dsh_home() / SHELL_FOLDER).is_dir() or _has_row()


def wired_home() -> Path | None:
    """The data folder that the install recorded."""
    with explained(dsh_home()):
        recorded = _read_wiring(dsh_home() / SHELL_FOLDER).get("home")
    return Path(recorded) if recorded else None


def is_newer() -> bool:
    """Whether a later Jiyi installed the shell, which this one must then leave alone."""
    return is_older(__version__, than=packages.version_in(dsh_home() / SHELL_FOLDER))


def profiles_with_package() -> list[str]:
    return [profile.name for profile in packages.installed(dsh_home())]


def _has_row() -> bool:
    path = dsh_home() / PATCH_FILE
    with suppress(HostError, OSError):
        return Patch(path, read_patch(path)[1]).has_row
    return False


def problems(jiyi_home: Path) -> list[str] | None:
    """What keeps DSH from using the memory in `jiyi_home`, each with its remedy.

    None means that Jiyi is not installed in DSH.
    """
    home = dsh_home()
    shell, path = home / SHELL_FOLDER, home / PATCH_FILE
    if not is_installed():
        return [] if packages.installed(home) else None
    try:
        with explained(home):
            patch = Patch(path, read_patch(path)[1])
            found = [*_row_problems(patch, path), *_shell_problems(shell, jiyi_home)]
            return [*found, *_package_problems(home, shell)]
    except HostError as error:
        return [str(error)]


def _package_problems(home: Path, shell: Path) -> Iterator[str]:
    """Both routes name their row alike, so DSH loads only the later: the one in its home."""
    for profile, version in packages.installed(home).items():
        if is_older(packages.version_in(shell), than=version):
            yield say("dsh.package_unused", profile=profile.name, version=version, path=shell)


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
    if is_newer():
        yield say("dsh.shell_newer", path=shell, version=packages.version_in(shell))
    elif any(content_of(shell / name) != data for name, data in shell_files().items()):
        yield say("dsh.shell_stale", path=shell)
    if not Path(wiring["python"]).is_file():
        yield say("dsh.python_missing", path=wiring["python"])
    if Path(wiring["home"]).resolve() != jiyi_home.resolve():
        yield say("dsh.other_home", wired=wiring["home"], expected=jiyi_home)


def shell_files() -> dict[str, bytes]:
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
    words = catalogue(language, "panel") | catalogue(language, "dsh")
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
    files = {**shell_files(), _WIRING_FILE: _json(wiring)}
    shell.mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        write_in_place(shell / name, data)
    for module in shell.glob("*.js"):
        if module.name not in files:
            module.unlink()


def _read_wiring(shell: Path) -> dict[str, str]:
    try:
        wiring = json.loads(content_of(shell / _WIRING_FILE) or b"")
    except ValueError:
        return {}
    items = wiring.items() if isinstance(wiring, dict) else ()
    return {key: value for key, value in items if isinstance(value, str)}
