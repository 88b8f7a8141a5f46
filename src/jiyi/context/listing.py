"""Records page by page. The first page fixes a moment, and later ones show the list as it was."""

import re
from collections.abc import Callable
from collections.abc import Set as AbstractSet
from dataclasses import dataclass
from operator import itemgetter
from typing import Literal, NamedTuple, Self, cast, get_args

import numpy as np
from sqlalchemy import Connection

from jiyi.context.describe import fact_hit, kind_of
from jiyi.context.hits import HitMaker
from jiyi.context.viewpoint import Viewpoint, subject_of
from jiyi.errors import InvalidInputError
from jiyi.facts import Fact
from jiyi.ids import holder_of
from jiyi.mind.built import is_outdated
from jiyi.mind.importance import ANCHOR
from jiyi.mind.shelf import SHELVED
from jiyi.results.records import FactKind, Hit, Kind, Listing
from jiyi.search.arrays import Mask, Rows
from jiyi.search.filters import Filters
from jiyi.store.messages import RecordKind

#: "protected" is the anchors and the health facts.
Listed = Literal["fact", "protected", Kind]
Standing = Literal["active", "outdated", "archived"]

_CURSOR = re.compile(r"(\d{1,18})x(-?\d{1,18})x(\d{1,18})x(\d{1,9})")
#: The time of a record, the serial of its message and its number there. Larger is newer.
Key = tuple[int, int, int]


class _Cursor(NamedTuple):
    #: Of the newest record when the first page was made.
    serial: int
    last: Key

    @classmethod
    def read(cls, text: str) -> Self:
        if (parts := _CURSOR.fullmatch(text)) is None:
            raise InvalidInputError("errors.bad_cursor")
        serial, *last = map(int, parts.groups())
        return cls(serial, (last[0], last[1], last[2]))

    def __str__(self) -> str:
        return "x".join(map(str, (self.serial, *self.last)))


@dataclass(frozen=True)
class Lister:
    connection: Connection
    viewpoint: Viewpoint
    kind: Listed
    standing: Standing
    filters: Filters
    leave_out: AbstractSet[str] = frozenset()

    def page(self, limit: int, cursor: str | None) -> Listing:
        index = self.viewpoint.mind.index
        newest = _Cursor(int(index.serial[index.size - 1]), (2**62, 0, 0))
        start = _Cursor.read(cursor) if cursor else newest
        is_of_facts = self.kind in ("fact", "protected", *get_args(FactKind))
        keyed, total = (self._facts if is_of_facts else self._records)(start, limit + 1)
        if self.kind == "note":  # the assistant's notes share the name
            notes, count = self._records(start, limit + 1)
            keyed, total = sorted(keyed + notes, key=itemgetter(0), reverse=True), total + count
        following = _Cursor(start.serial, keyed[limit - 1][0]) if len(keyed) > limit else None
        return Listing([hit for _, hit in keyed[:limit]], total, following and str(following))

    def _facts(self, start: _Cursor, count: int) -> tuple[list[tuple[Key, Hit]], int]:
        mind = self.viewpoint.mind
        sources = mind.biographies.sources
        keyed = []
        for fact in filter(self._fact_test(), self.viewpoint.facts()):
            message_id, _, number = fact.id.partition(".")
            opened = sources[message_id]
            if opened.serial <= start.serial and self._stood_so(fact, start.serial):
                keyed.append(((opened.at, opened.serial, int(number)), fact))
        later = sorted((each for each in keyed if each[0] < start.last), key=itemgetter(0))
        return [(key, fact_hit(mind, fact, 0)) for key, fact in later[::-1][:count]], len(keyed)

    def _fact_test(self) -> Callable[[Fact], bool]:
        mind, filters = self.viewpoint.mind, self.filters

        def is_of_kind(fact: Fact) -> bool:
            if self.kind == "protected":
                return fact.health or mind.marks.importance(fact) == ANCHOR
            return self.kind in ("fact", kind_of(mind, fact))

        def passes(fact: Fact) -> bool:
            said = fact.sources[-1].at
            if (filters.since and said < filters.since) or (
                filters.until and said >= filters.until
            ):
                return False
            is_of_sphere = filters.sphere is None or subject_of(fact)[0] == filters.sphere
            return is_of_sphere and is_of_kind(fact) and fact.id not in self.leave_out

        return passes

    def _stood_so(self, fact: Fact, serial: int) -> bool:
        """A fact that was replaced since the first page still has its place in the snapshot."""
        mind = self.viewpoint.mind
        if mind.states.is_archived(fact):
            return self.standing == "archived"
        successor = mind.biographies.sources.get(holder_of(fact.superseded_by or ""))
        held = fact.until is None or (successor is not None and successor.serial > serial)
        return self.standing == ("active" if held else "outdated")

    def _records(self, start: _Cursor, count: int) -> tuple[list[tuple[Key, Hit]], int]:
        index = self.viewpoint.mind.index
        rows = np.flatnonzero(self._chosen_rows() & (index.serial[: index.size] <= start.serial))
        times, serials = index.place["at"][rows], index.serial[rows]
        is_later = (times < start.last[0]) | ((times == start.last[0]) & (serials < start.last[1]))
        later = rows[is_later][np.argsort(times[is_later], kind="stable")[::-1]]
        return self._visible(later, count), len(rows)

    def _chosen_rows(self) -> Mask:
        viewpoint, index = self.viewpoint, self.viewpoint.mind.index
        kinds = ("digest", "summary") if self.kind == "digest" else (self.kind,)
        chosen = index.openings() & index.of_kind(*kinds)
        self.filters.apply(index, chosen)
        archived = index.archived[: index.size]
        if self.standing == "archived":
            return chosen & archived
        if self.kind not in SHELVED:
            return chosen & viewpoint.passages() & ~archived & (self.standing == "active")
        # These have rules of reach of their own, so they are asked for one by one.
        shelved = viewpoint.mind.shelf.all(cast("RecordKind", self.kind))
        serials = [
            each.serial
            for each in HitMaker(self.connection, viewpoint).visible(shelved)
            if is_outdated(viewpoint.mind, each) == (self.standing == "outdated")
        ]
        mask: Mask = chosen & ~archived & np.isin(index.serial[: index.size], serials)
        return mask

    def _visible(self, rows: Rows, count: int) -> list[tuple[Key, Hit]]:
        index, maker = self.viewpoint.mind.index, HitMaker(self.connection, self.viewpoint)
        keyed: list[tuple[Key, Hit]] = []
        for start in range(0, len(rows), count):
            for row, hit in maker.whole_at(rows[start : start + count].tolist()):
                if hit.id not in self.leave_out:
                    keyed.append(((int(index.place["at"][row]), int(index.serial[row]), 0), hit))
            if len(keyed) >= count:
                break
        return keyed[:count]
