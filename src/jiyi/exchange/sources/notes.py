"""Markdown and plain text. Each paragraph or list item is a note in the user's own words."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from markdown_it import MarkdownIt

from jiyi.exchange.items import Record
from jiyi.exchange.sources.files import text_lines, time_of
from jiyi.exchange.sources.reading import Reading, UnusableError
from jiyi.exchange.sources.tables import tags_of
from jiyi.exchange.sources.times import read_time
from jiyi.facts import extract

SUFFIXES = (".md", ".markdown", ".txt")

_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DAY = r"(?:[12]\d|3[01]|0?[1-9])"
_DATE = rf"""(?x:
    (?: (?:19|20)\d\d \s?[-/.年]\s? (?:0?[1-9]|1[0-2]) \s?[-/.月]\s? {_DAY} (?:\s?[日号])?
      | {_DAY}[-/.]{_DAY}[-/.](?:19|20)\d\d
      | {_MONTH}\ \d\d?(?:st|nd|rd|th)?,?\ \d{{4}} | \d\d?(?:st|nd|rd|th)?\ {_MONTH},?\ \d{{4}} )
    (?: [T\ ]\d\d?:\d\d(?::\d\d)?(?:\ ?[AaPp][Mm]\b|Z|[+-]\d\d:?\d\d)? )? (?!\d) )"""
_ANY_DATE = re.compile(rf"(?<!\d){_DATE}")
#: A date that is set off from what follows, unlike "2024-06-12 is the deadline".
_STAMP = re.compile(
    rf"[\[(【*]*({_DATE})(?:[\])】*]+[:：]?|\s*[:：|]|\s+[-–—]\s|[ \t]*(?:\n|$))\s*"
)
_FRONT_MATTER = re.compile(r"\s*---\n(\w+:.*?\n)---\n", re.DOTALL)
_FRONT_DATE = re.compile(r"^(?:date|created|日期):[ \t]*[\"']?([^\"'\n]+)", re.MULTILINE)
_BULLET = re.compile(r"^[ \t]*(?:[•·●]\s*|\d+、\s*)", re.MULTILINE)
_TABLE_RULE = re.compile(r"[-:| ]+")
_OPEN_BOX = re.compile(r"\[ \]\s+")
#: In characters. The lines of a paragraph that was wrapped are longer.
_SHORT_LINE = 55
#: A list item as short as this, such as "peanuts", needs its heading.
_FRAGMENT_WORDS, _FRAGMENT_BYTES = 2, 18
_PARSER = MarkdownIt("commonmark").disable(["code", "reference", "inline"])


@dataclass(frozen=True, slots=True)
class _Block:
    text: str
    #: Of a heading; 0 for anything else.
    level: int = 0
    is_item: bool = False
    #: A quotation or code, which is not the user speaking.
    is_verbatim: bool = False


def read(path: Path, reading: Reading) -> Iterator[Record]:
    text = "".join(line.rstrip() + "\n" for line in text_lines(path, reading))
    text = text.replace("\xa0", " ").replace("\0", "")
    notebook = _Notebook(path, reading)
    if front := _FRONT_MATTER.match(text):
        stated = [(1, each) for each in _FRONT_DATE.findall(front[1])[:1]]
        yield from reading.each(path.name, "exchange.line", stated, notebook.set_date)
        text = "\n" * front[0].count("\n") + text[front.end() :]
    yield from reading.each(path.name, "exchange.line", _blocks(text), notebook.read)


class _Notebook:
    """Follows the headings, which give the notes below them a date or a tag."""

    def __init__(self, path: Path, reading: Reading) -> None:
        self._reading = reading
        self._session = f"import:{path.stem}"
        self._saved = time_of(path)
        self._count = 0
        #: By the level of the heading that gave it. The file itself is level 0.
        self._dates: dict[int, datetime] = {}
        self._headings: dict[int, str] = {}
        if named := _ANY_DATE.search(path.stem):
            with suppress(UnusableError):
                self.set_date(named[0])

    def set_date(self, text: str, level: int = 0) -> list[Record]:
        self._dates[level] = read_time(text, self._reading.dates)
        return []

    def read(self, block: _Block) -> list[Record]:
        if block.level:
            return self._enter(block)
        text, day = block.text, self._dates[max(self._dates)] if self._dates else None
        if not block.is_verbatim and (stamp := _STAMP.match(text)):
            text, day = text[stamp.end() :], read_time(stamp[1], self._reading.dates)
            if not text:  # a date on a line of its own heads what follows
                return self.set_date(stamp[1], level=7)
        if day is None:
            self._reading.count("exchange.undated")
        self._count += 1
        at = (day or self._saved) + timedelta(microseconds=self._count)
        headings = list(self._headings.values())
        if block.is_item and headings and _is_fragment(text, self._saved):
            text = f"{headings[-1]}: {text}"
        note = Record(
            at=at,
            is_dated=bool(day),
            session=self._session,
            speaker="quotation" if block.is_verbatim else None,
            tags=tags_of(headings),
            text=text,
        )
        return [note]

    def _enter(self, heading: _Block) -> list[Record]:
        level = heading.level
        self._dates = {key: day for key, day in self._dates.items() if key < level}
        self._headings = {key: name for key, name in self._headings.items() if key < level}
        if found := _ANY_DATE.search(heading.text):
            return self.set_date(found[0], level)
        self._headings[level] = heading.text.rstrip(":：")
        return []


def _blocks(text: str) -> Iterator[tuple[int, _Block]]:
    lines = text.split("\n")
    tokens = _PARSER.parse(_BULLET.sub("- ", text))
    quoted_until = 0
    for before, token in zip([None, *tokens], tokens, strict=False):
        if token.map is None or token.map[0] < quoted_until:
            continue
        start, end = token.map
        if token.type in ("blockquote_open", "fence", "html_block"):
            quoted_until, whole = end, "\n".join(lines[start:end]).strip()
            if not (whole.startswith("<!--") and whole.endswith("-->")):
                yield start + 1, _Block(whole, is_verbatim=True)
        elif token.type == "inline" and before and before.type == "heading_open":
            yield start + 1, _Block(token.content, level=int(before.tag[1]))
        elif token.type == "inline" and token.level > 1:
            yield start + 1, _Block(_OPEN_BOX.sub("", token.content, 1), is_item=True)
        elif token.type == "inline":
            yield from ((start + 1 + n, _Block(each)) for n, each in _notes_in(token.content))


def _notes_in(paragraph: str) -> Iterable[tuple[int, str]]:
    """People also write one note to a line. Only a line that was wrapped runs on."""
    notes: list[tuple[int, str]] = []
    runs_on = False
    for number, line in enumerate(map(str.strip, paragraph.split("\n"))):
        if _TABLE_RULE.fullmatch(line):
            runs_on = False
            continue
        if runs_on and not _STAMP.match(line):
            notes[-1] = (notes[-1][0], f"{notes[-1][1]} {line}")
        else:
            notes.append((number, line))
        runs_on = line.endswith((",", "，")) or (
            len(line) > _SHORT_LINE and line[-1] not in ".!?。！？|"
        )
    return notes


def _is_fragment(text: str, at: datetime) -> bool:
    is_short = len(text.split()) <= _FRAGMENT_WORDS and len(text.encode()) <= _FRAGMENT_BYTES
    return is_short and not extract(text, at)
