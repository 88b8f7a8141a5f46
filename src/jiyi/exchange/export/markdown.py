"""An export for reading. Each text is a quotation, and the rest of its line a comment above it."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import TextIO

from jiyi.exchange.export.lines import Line
from jiyi.locales import say

OPENING, _CLOSING = "<!-- jiyi ", " -->"
#: Whatever could begin a link, an image, HTML or a change of style.
_MARKUP = re.compile(r"[\\`*_\[\]<>&#|~$]")
_ESCAPED = re.compile(r"\\(.)|&#13;")


def write(file: TextIO, lines: Iterable[Line]) -> None:
    section = None
    for line in lines:
        text = line.pop("text", None)
        if text is not None and section != line["type"]:
            section = line["type"]
            title = say("exchange.facts_title" if section == "fact" else "exchange.records_title")
            file.write(f"\n# {title}\n\n")
            if section == "fact":
                file.write(f"{say('exchange.facts_are_derived')}\n\n")
        data = json.dumps(line, ensure_ascii=False).replace(">", r"\u003e")
        file.write(f"{OPENING}{data}{_CLOSING}\n")
        if text is not None:
            quoted = _plain(text).replace("\n", "\n> ")
            file.write(f"{_caption(line)}\n\n> {quoted}\n\n")


def read(file: Iterable[str]) -> Iterator[tuple[int, str, str | None]]:
    """For each comment: the number of its line, its JSON, and the text that is quoted below."""
    start, data, quoted = 0, "", list[str]()
    for number, row in enumerate(file, 1):
        if row.startswith(OPENING):
            if start:
                yield start, data, _text_of(quoted)
            start, data, quoted = number, row.strip().removeprefix(OPENING), []
            data = data.removesuffix(_CLOSING)
        elif row.startswith(">"):
            quoted.append(row[1:].removeprefix(" ").rstrip("\r\n"))
    if start:
        yield start, data, _text_of(quoted)


def _caption(line: Line) -> str:
    is_said = line["kind"] == "message"
    author = line.get("speaker", line["role"]) if is_said else line["kind"]
    parts = [line["at"][:16].replace("T", " "), author, line.get("workspace")]
    return " · ".join(_plain(" ".join(part.split())) for part in parts if part)


def _plain(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text).replace("\r", "&#13;")


def _text_of(quoted: list[str]) -> str | None:
    return _ESCAPED.sub(lambda found: found[1] or "\r", "\n".join(quoted)) if quoted else None
