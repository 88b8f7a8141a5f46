"""Which facts and records a list covers."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from jiyi.context.describe import kind_of, newest_source
from jiyi.facts import Fact
from jiyi.mind.built import is_outdated
from jiyi.mind.importance import ANCHOR
from jiyi.mind.mind import Mind
from jiyi.results.records import FactKind, Kind
from jiyi.search.arrays import Mask, Rows
from jiyi.search.filters import Filters
from jiyi.search.index import KINDS
from jiyi.store.messages import Message
from jiyi.workspaces import is_within

Browsed = Literal["fact", Kind]
Status = Literal["active", "pinned", "outdated", "archived"]

#: What is remembered, as opposed to what awaits review or has a page of its own.
MEMORIES: tuple[Browsed, ...] = ("fact", "message", "digest", "scene", "portrait")
_STORED_ALSO_AS = {"fact": "note", "digest": "summary"}


@dataclass(frozen=True, slots=True)
class Scope:
    #: Every passage of the chosen records.
    passages: Mask
    facts: list[Fact]
    #: For each of the facts, the passage that last said it.
    fact_rows: Rows


def scope_of(
    mind: Mind, kinds: Collection[Browsed], status: Status, workspace: str | None, period: Filters
) -> Scope:
    """`workspace` goes by where something was said, however far it reaches."""
    index = mind.index
    passing = index.live()
    period.apply(index, passing)
    if workspace:
        passing &= index.said_in(lambda key: key is not None and is_within(key, workspace))
    facts = _facts(mind, kinds, status)
    rows = _rows_of(mind, facts)
    kept = [fact for fact, passes in zip(facts, passing[rows], strict=True) if passes]
    return Scope(passing & _passages(mind, kinds, status), kept, rows[passing[rows]])


def _facts(mind: Mind, kinds: Collection[Browsed], status: Status) -> list[Fact]:
    wanted = set(get_args(FactKind) if "fact" in kinds else kinds)
    return [
        fact
        for fact in mind.biographies.facts()
        if kind_of(mind, fact) in wanted and _has_status(mind, fact, status)
    ]


def _has_status(mind: Mind, fact: Fact, status: Status) -> bool:
    if mind.states.is_archived(fact):
        return status == "archived"
    if fact.until:
        return status == "outdated"
    return status == "active" or (status == "pinned" and mind.marks.importance(fact) == ANCHOR)


def _rows_of(mind: Mind, facts: list[Fact]) -> Rows:
    index = mind.index
    serials = [newest_source(mind, fact).serial for fact in facts]
    rows = index.first_rows(serials)
    ends = index.serial[: index.size].searchsorted(serials, "right")
    for place in np.flatnonzero(ends - rows > 1).tolist():
        starts = index.passage["start"][rows[place] : ends[place]]
        rows[place] += starts.searchsorted(facts[place].sources[-1].start, "right") - 1
    return rows


def _passages(mind: Mind, kinds: Collection[Browsed], status: Status) -> Mask:
    index = mind.index
    stored: set[str] = {*kinds, *(_STORED_ALSO_AS.get(kind, kind) for kind in kinds)}
    chosen = index.of_kind(*stored.intersection(KINDS))
    chosen &= index.archived[: index.size] == (status == "archived")
    if status == "pinned":
        marked = mind.marks.messages.values()
        chosen &= _mask_of(mind, (x for x in marked if mind.marks.chosen(x.id) == ANCHOR))
    if status != "archived":
        summaries = (*mind.shelf.all("scene"), *mind.shelf.all("portrait"))
        outdated = _mask_of(mind, (each for each in summaries if is_outdated(mind, each)))
        chosen &= outdated == (status == "outdated")
    return chosen


def _mask_of(mind: Mind, records: Iterable[Message]) -> Mask:
    mask = np.zeros(mind.index.size, np.bool_)
    mask[mind.index.rows_of([each.serial for each in records])] = True
    return mask
