"""Adds and removes Jiyi's row in the text of a DSH patch file.

The file is the user's, so it is never dumped anew: the parser only locates things, and the
text around the row stays as it is. Every edit is parsed again and compared before it is used.
"""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from textwrap import indent

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from jiyi.errors import HostError

ROW_ID = "jiyi"
SHELL_FOLDER = "dsh-jiyi"
ENTRY = f"./{SHELL_FOLDER}/index.js"

_BLOCK_ROW = f"- insert:\n    - id: {ROW_ID}\n      name: {ENTRY}"
# JSON, so that a file written as JSON stays JSON.
_FLOW_ROW = json.dumps({"insert": [{"id": ROW_ID, "name": ENTRY}]})


@dataclass(frozen=True)
class Place:
    """One item of a YAML list."""

    parent: SequenceNode
    node: Node


class Patch:
    """The text of the patch file at `path`. Raises HostError unless it is a list of rows."""

    def __init__(self, path: Path, text: str) -> None:
        self._path = path
        self._text = text
        self._newline = "\r\n" if "\r\n" in text else "\n"
        try:
            # Composing builds no values, so `!!js` needs no support.
            root = yaml.compose(text, yaml.SafeLoader)
        except yaml.YAMLError as error:
            mark = getattr(error, "problem_mark", None)
            line = mark.line + 1 if mark else "?"
            raise HostError("dsh.patch_invalid", path=path, line=line) from error
        if isinstance(root, ScalarNode) and not root.value:
            root = None  # a lone "---"
        if not isinstance(root, SequenceNode | None):
            raise HostError("dsh.patch_not_a_list", path=path)
        self._root = root
        self._rows: list[Node] = root.value if root else []

    @property
    def has_row(self) -> bool:
        return self._find() is not None

    @property
    def is_disabled(self) -> bool:
        """Whether the last word in this file on Jiyi's row is `disabled: true`."""
        rows = [entry.node for _, entry in self._entries()] + self._rows
        flags = [scalar(row, "disabled") for row in rows if scalar(row, "id") == ROW_ID]
        return next(filter(None, reversed(flags)), "").lower() == "true"

    def with_row(self) -> str:
        """The text with the row first, where any later row of the user's can configure it."""
        if self.has_row:
            return self._text
        if any(scalar(entry.node, "id") == ROW_ID for _, entry in self._entries()):
            raise HostError("dsh.id_taken", path=self._path, id=ROW_ID)
        rows = Patch(self._path, _BLOCK_ROW)._rows + self._rows
        return self._checked(self._inserted(), [shape(row) for row in rows])

    def without_row(self) -> str:
        """The text without the row, and still a list, without which DSH would not start."""
        place = self._find()
        if place is None:
            return self._text
        expected = [shape(row, place.node) for row in self._rows if row is not place.node]
        text = self._checked(self._removed(place), expected)
        return Patch(self._path, text).without_row()

    def _entries(self) -> list[tuple[Node, Place]]:
        """Each inserted plugin, with the top-level row that inserts it."""
        inserts = [(row, _field(row, "insert")) for row in self._rows]
        return [
            (row, Place(entries, entry))
            for row, entries in inserts
            if isinstance(entries, SequenceNode)
            for entry in entries.value
        ]

    def _find(self) -> Place | None:
        """Jiyi's whole row, or only its entry if the user has put other plugins beside it."""
        for row, entry in self._entries():
            if self._root and scalar(entry.node, "name") == ENTRY:
                return Place(self._root, row) if len(entry.parent.value) == 1 else entry
        return None

    def _inserted(self) -> str:
        text, root = self._text, self._root
        if root is None:
            gap = self._newline if text and not text.endswith("\n") else ""
            return text + gap + self._block_row(0) + self._newline
        start, end = span(root)
        if text[start:end] == "[]" and root.start_mark.column == 0:
            return text[:start] + self._block_row(0) + text[end:]
        if root.flow_style:
            at = text.index("[", start) + 1
            return text[:at] + _FLOW_ROW + (", " if self._rows else "") + text[at:]
        dash = self._dash(self._rows[0])
        line = _line_start(text, dash)
        at = _above_comments(text, line)
        return text[:at] + self._block_row(dash - line) + self._newline + text[at:]

    def _removed(self, place: Place) -> str:
        text, end = self._text, self._end(place.node)
        if place.parent.flow_style:
            return text[: span(place.node)[0]] + re.sub(r"\A\s*, ?", "", text[end:])
        dash = self._dash(place.node)
        if len(place.parent.value) == 1:
            return text[:dash] + "[]" + text[end:]
        return text[: _line_start(text, dash)] + re.sub(r"\A[ \t]*(\r?\n)?", "", text[end:])

    def _block_row(self, column: int) -> str:
        return indent(_BLOCK_ROW, " " * column).replace("\n", self._newline)

    def _dash(self, item: Node) -> int:
        """Where the "-" before an item of a block list is."""
        tokens = yaml.scan(self._text, yaml.SafeLoader)
        dashes = [span(token)[0] for token in tokens if isinstance(token, yaml.BlockEntryToken)]
        return max(dash for dash in dashes if dash < span(item)[0])

    def _end(self, node: Node) -> int:
        """Where a node's own text ends; the parser counts the comments after a block as its."""
        if isinstance(node, MappingNode) and not node.flow_style:
            return self._end(node.value[-1][1])
        if isinstance(node, SequenceNode) and not node.flow_style:
            return self._end(node.value[-1])
        return len(self._text[: span(node)[1]].rstrip())

    def _checked(self, text: str, expected: list[object]) -> str:
        try:
            rows = [shape(row) for row in Patch(self._path, text)._rows]
        except HostError:
            rows = None
        if rows != expected:
            raise HostError("dsh.patch_unusual", path=self._path)
        return text


def _field(node: Node, key: str) -> Node | None:
    pairs = node.value if isinstance(node, MappingNode) else []
    return next((value for name, value in pairs if name.value == key), None)


def scalar(node: Node, key: str) -> str:
    value = _field(node, key)
    return str(value.value) if isinstance(value, ScalarNode) else ""


def shape(node: Node, omit: Node | None = None) -> object:
    """What a node means, whatever its layout."""
    if isinstance(node, MappingNode):
        return [(shape(key), shape(value, omit)) for key, value in node.value]
    if isinstance(node, SequenceNode):
        return [shape(item, omit) for item in node.value if item is not omit]
    return node.tag, node.value


def span(part: Node | yaml.Token) -> tuple[int, int]:
    assert part.start_mark
    assert part.end_mark
    return part.start_mark.index, part.end_mark.index


def _line_start(text: str, index: int) -> int:
    return text.rfind("\n", 0, index) + 1


def _above_comments(text: str, line: int) -> int:
    """The start of the comment lines that sit directly on `line`, and so belong to it."""
    while line > 0:
        previous = _line_start(text, line - 1)
        if not text[previous:line].lstrip().startswith("#"):
            break
        line = previous
    return line
