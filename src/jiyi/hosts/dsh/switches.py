"""Switches another plugin off and on again, by rows in the patch file that every profile reads.

Its package, its settings and its store stay as they are.
"""

import json
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from jiyi.errors import HostError
from jiyi.hosts.dsh.home import PATCH_FILE, dsh_home, explained, read_patch
from jiyi.hosts.dsh.patch import Patch, Place, scalar, shape, span
from jiyi.hosts.files import write_in_place


class Switchboard(Patch):
    def ids_of(self, packages: Collection[str]) -> set[str]:
        """Of the rows by which this file loads one of these packages."""
        entries = [entry.node for _, entry in self._entries()]
        return {scalar(each, "id") for each in entries if scalar(each, "name") in packages} - {""}

    def flags(self) -> dict[str, bool]:
        """For each row on which this file has a word, whether it ends up disabled."""
        rows = [entry.node for _, entry in self._entries()] + self._rows
        flags = ((scalar(row, "id"), scalar(row, "disabled")) for row in rows)
        return {key: flag.lower() == "true" for key, flag in flags if flag}

    def with_switch(self, row_id: str) -> str:
        """The text with a last row that disables the plugin."""
        text, root, row = self._text, self._root, _switch(row_id)
        if root is not None and root.flow_style:
            at = self._end(self._rows[-1]) if self._rows else span(root)[1] - 1
            edited = f"{text[:at]}{', ' * bool(self._rows)}{row}{text[at:]}"
        else:
            gap = self._newline if text and not text.endswith("\n") else ""
            margin = " " * (root.start_mark.column if root else 0)
            edited = f"{text}{gap}{margin}- {row}{self._newline}"
        return self._checked(edited, [*map(shape, self._rows), self._shape_of(row_id)])

    def without_switch(self, row_id: str) -> str:
        wanted = self._shape_of(row_id)
        row = next((each for each in reversed(self._rows) if shape(each) == wanted), None)
        if row is None or self._root is None:
            return self._text
        if self._root.flow_style and row is not self._rows[0]:
            before = self._rows[self._rows.index(row) - 1]
            edited = self._text[: self._end(before)] + self._text[self._end(row) :]
        else:
            edited = self._removed(Place(self._root, row))
        return self._checked(edited, [shape(each) for each in self._rows if each is not row])

    def _shape_of(self, row_id: str) -> object:
        return shape(Patch(self._path, f"[{_switch(row_id)}]")._rows[0])


def rows_of(packages: Collection[str]) -> dict[str, bool]:
    """The id of each row that loads one of the packages, and whether any profile runs it."""
    home, rows = dsh_home(), dict[str, bool]()
    with explained(home):
        profiles = [each.parent for each in home.glob("profiles/*/package.json")]
        for files in [list(_patch_files(each, packages)) for each in profiles] or [[]]:
            layers = list(_layers([*files, home / PATCH_FILE]))
            flags = {key: flag for layer in layers for key, flag in layer.flags().items()}
            for key in set().union(*(layer.ids_of(packages) for layer in layers)):
                rows[key] = rows.get(key, False) or not flags.get(key, False)
    return rows


def switch(packages: Collection[str], *, on: bool) -> None:
    path, rows = dsh_home() / PATCH_FILE, rows_of(packages)
    with explained(path.parent):
        bom, before = read_patch(path)
        text = before
        for key, is_running in sorted(rows.items()):
            board = Switchboard(path, text)
            if on != is_running:
                text = board.without_switch(key) if on else board.with_switch(key)
        if text != before:
            write_in_place(path, (bom + text).encode())


def _patch_files(profile: Path, packages: Collection[str]) -> Iterator[Path]:
    """In the order in which DSH applies them: the bundles', and then the profile's own."""
    for name in packages:
        with suppress(FileNotFoundError, ValueError, LookupError, TypeError):
            if name in _manifest(profile)["profile"]["bundles"]:
                package = profile / "node_modules" / name
                yield package / _manifest(package)["bundle"]["patch"]
    yield profile / PATCH_FILE


def _manifest(folder: Path) -> dict[str, dict[str, str]]:
    found: dict[str, dict[str, str]] = json.loads((folder / "package.json").read_bytes())["dsh"]
    return found


def _layers(paths: list[Path]) -> Iterator[Switchboard]:
    for path in paths:
        with suppress(HostError):  # DSH loads nothing from such a file either
            yield Switchboard(path, read_patch(path)[1])


def _switch(row_id: str) -> str:
    return json.dumps({"id": row_id, "disabled": True})
