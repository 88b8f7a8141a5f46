"""Fit the profile into its budget, at the fullest of four levels of delivery."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple, Self

from jiyi.context.frame import BlockWriter, shortened
from jiyi.context.profile.lines import SECTIONS, Line
from jiyi.locales import Language, say
from jiyi.results.records import Block, Hit, Kind
from jiyi.store.receipts import Item, Level

#: With its date, in characters.
SHORTEST_LINE = 16
_COMPRESSED_TEXT = 80
_ROOM_FOR_COUNTS = 190

#: A line of the block, and the records in it.
Row = tuple[str, list[Hit]]


class Profile(NamedTuple):
    block: Block = Block()
    level: Level | None = None
    #: For the receipt. They are kept with the block, which most turns reuse.
    reasons: tuple[Item, ...] = ()

    @classmethod
    def of(cls, block: Block, level: Level | None) -> Self:
        return cls(block, level, tuple(Item(hit.id, "profile", hit.score) for hit in block.items))


@dataclass
class Contents:
    #: Weightiest first, and of each kind no more than could possibly fit.
    lines: list[Line]
    #: Of all that has a claim to a place: how many of each kind, and how many are protected.
    kinds: Counter[Kind]
    protected: int
    #: The project's state, which goes first.
    project: list[Row] = field(default_factory=list)
    questions_waiting: int = 0


class Layout:
    def __init__(
        self, language: Language, budget: int, quotas: Mapping[Kind, int], *, can_page: bool
    ) -> None:
        self._language = language
        self._quotas = quotas
        self._can_page = can_page
        self._writer = BlockWriter("profile", language, budget)
        self._headings = {section: say(f"block.{section}", language) for section in SECTIONS}

    def compose(self, contents: Contents) -> Profile:
        rows, level = self._choose(contents, self._writer.room - _size(contents.project))
        for text, hits in rows if level == "protected_overflow" else [*contents.project, *rows]:
            self._writer.add(text, *hits)
        if not self._writer.items:
            return Profile()
        if contents.questions_waiting:
            self._writer.add(self._say("waiting", count=contents.questions_waiting))
        return Profile.of(self._writer.block(), level)

    def _choose(self, contents: Contents, room: int) -> tuple[list[Row], Level]:
        lines = contents.lines
        if len(lines) == contents.kinds.total():
            if _size(rows := self._in_full(lines)) <= room:
                return rows, "full"
            if _size(rows := self._compressed(lines)) <= room:
                return rows, "compressed"
        # The counts give way when they would leave room for nothing else.
        chosen = self._fit(lines, room - _ROOM_FOR_COUNTS) or self._fit(lines, room)
        if sum(line.protected for line in chosen) == contents.protected:
            return self._in_full(chosen) + self._counts(contents, chosen), "grouped"
        return self._overflowing(contents), "protected_overflow"

    def _overflowing(self, contents: Contents) -> list[Row]:
        """Protected lines take all the room, and the warning comes before anything."""
        room = self._writer.room - len(self._say("overflow", count=contents.protected)) - 1
        lines = contents.lines
        chosen = self._fit(lines, room - _ROOM_FOR_COUNTS) or self._fit(lines, room)
        if not chosen:  # the start of one is better than nothing, and it still counts as missing
            excess = _size(self._in_full(lines[:1])) - room + 1
            start = shortened(lines[0].hit, max(len(lines[0].hit.text) - excess, 0))
            chosen = [replace(lines[0], hit=start, protected=False)]
        missing = contents.protected - sum(line.protected for line in chosen)
        warning: list[Row] = [(self._say("overflow", count=missing), [])] if missing else []
        return self._in_full(chosen) + warning + self._counts(contents, chosen)

    def _fit(self, lines: list[Line], room: int) -> list[Line]:
        """Lines in order while there is room: first within each kind's quota, and then beyond."""
        chosen: dict[int, Line] = {}
        sections: set[str] = set()
        shares = {kind: room * percent // 100 for kind, percent in self._quotas.items()}
        for is_rationed in (True, False):
            for place, line in enumerate(lines):
                if room < SHORTEST_LINE:
                    break
                size = len(line.worded(self._language)) + 1
                if line.section not in sections:
                    size += len(self._headings[line.section]) + 1
                share = (
                    room if line.protected or not is_rationed else shares.get(line.hit.kind, room)
                )
                if size <= min(room, share) and place not in chosen:
                    room -= size
                    chosen[place] = line
                    sections.add(line.section)
                    if line.hit.kind in shares and not line.protected:
                        shares[line.hit.kind] -= size
        return list(chosen.values())

    def _in_full(self, lines: list[Line]) -> list[Row]:
        rows: list[Row] = []
        for heading, members in self._sections(lines):
            rows.append((heading, []))
            rows += [(line.worded(self._language), [line.hit]) for line in members]
        return rows

    def _compressed(self, lines: list[Line]) -> list[Row]:
        """A line for each month, with long texts cut short."""
        cut = [
            line if line.protected else replace(line, hit=shortened(line.hit, _COMPRESSED_TEXT))
            for line in lines
        ]
        rows: list[Row] = []
        for heading, members in self._sections(cut):
            rows.append((heading, []))
            for month, run in groupby(members, lambda line: line.hit.at.isoformat()[:7]):
                said = list(run)
                texts = " | ".join(line.undated(self._language) for line in said)
                rows.append((self._say("month", month=month, texts=texts), [x.hit for x in said]))
        return rows

    def _sections(self, lines: list[Line]) -> Iterable[tuple[str, list[Line]]]:
        in_order = sorted(lines, key=attrgetter("hit.at"))
        for section in SECTIONS:
            if members := [line for line in in_order if line.section == section]:
                yield self._headings[section], members

    def _counts(self, contents: Contents, chosen: list[Line]) -> list[Row]:
        left_out = contents.kinds - Counter(line.hit.kind for line in chosen)
        if not left_out:
            return []
        groups = (
            f"{say(f'kinds.{kind}', self._language)} {n}" for kind, n in left_out.most_common()
        )
        sentences = [
            self._say("more", count=left_out.total()),
            *([self._say("paging")] if self._can_page else []),
            self._say("groups", groups=", ".join(groups)),
        ]
        return [(sentence, []) for sentence in sentences]

    def _say(self, name: str, **values: object) -> str:
        return say(f"block.{name}", self._language, **values)


def _size(rows: list[Row]) -> int:
    return sum(len(text) + 1 for text, _ in rows)
