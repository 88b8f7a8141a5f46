"""From what the feeds hold to what is worth showing: recent, once each, and with a reason."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

import numpy as np

from jiyi.reflect.feed.interests import Interest, Tastes
from jiyi.reflect.feed.meaning import MOST_ITEMS, Meaning
from jiyi.reflect.feed.parsing import Channel, Entry
from jiyi.reflect.feed.reader import Reading
from jiyi.reflect.feed.words import naming
from jiyi.results.feed import FeedItem, FeedReason, FeedReport

_MOST_REASONS = 3
#: A date without a zone is read as UTC, and so can seem to lie a little ahead.
_AHEAD = timedelta(days=1)


class Candidate(NamedTuple):
    entry: Entry
    channel: Channel
    reading: Reading
    reasons: list[FeedReason]

    def add_reason(self, interest: Interest, by: Literal["words", "meaning"]) -> None:
        if len(self.reasons) < _MOST_REASONS:
            self.reasons.append(FeedReason(interest.kind, interest.text, by, interest.record))

    def described(self, at: datetime) -> FeedItem:
        entry, address = self.entry, self.reading.address
        return FeedItem(
            title=entry.title,
            summary=entry.summary,
            link=entry.link,
            published=datetime.fromtimestamp(entry.published, at.tzinfo),
            feed=address.id,
            source=self.channel.title or address.host,
            reasons=self.reasons,
        )


def gather(
    readings: Sequence[Reading], at: datetime, days: int, *, is_owner: bool
) -> tuple[list[Candidate], list[FeedReport]]:
    """Waits for the readings. Returns their recent entries, newest first."""
    earliest, latest = (at - timedelta(days=days)).timestamp(), (at + _AHEAD).timestamp()
    candidates, reports = [], []
    for reading in readings:
        address, outcome = reading.address, reading.outcome()
        name = address.shown if is_owner else address.host
        if isinstance(outcome, str):
            reports.append(FeedReport(address.id, name, 0, 0, outcome))
            continue
        recent = [each for each in outcome.entries if earliest <= each.published <= latest]
        candidates += [Candidate(entry, outcome, reading, []) for entry in recent]
        reports.append(FeedReport(address.id, name, len(recent), outcome.undated, None))
    candidates.sort(key=lambda each: each.entry.published, reverse=True)
    return _once_each(candidates), reports


def add_reasons(candidates: list[Candidate], tastes: Tastes, meaning: Meaning | None) -> None:
    if not candidates or not tastes.interests:
        return
    entries = [each.entry for each in candidates]
    for interest, places in zip(tastes.interests, naming(tastes.interests, entries), strict=True):
        for place in places:
            candidates[place].add_reason(interest, "words")
    if meaning:
        # Camping is near hiking, but not for someone who hates it.
        disliked = set().union(*naming(tastes.dislikes, entries))
        rest = [x for place, x in enumerate(candidates) if not x.reasons and place not in disliked]
        _add_by_meaning(rest[:MOST_ITEMS], tastes, meaning)


def _add_by_meaning(candidates: list[Candidate], tastes: Tastes, meaning: Meaning) -> None:
    if not candidates:
        return
    by_reading: dict[Reading, list[Candidate]] = {}
    for each in candidates:
        by_reading.setdefault(each.reading, []).append(each)
    ordered = [each for group in by_reading.values() for each in group]
    titles = [
        meaning.encoded([each.entry.title for each in group], reading.vectors)
        for reading, group in by_reading.items()
    ]
    for place, interest in meaning.nearest(tastes, np.concatenate(titles)):
        ordered[place].add_reason(interest, "meaning")


def _once_each(candidates: list[Candidate]) -> list[Candidate]:
    """Several feeds often carry the same story. A title alone may recur, as "Weekly notes" does."""
    first: dict[tuple[str, str], Candidate] = {}
    for each in candidates:
        entry = each.entry
        first.setdefault((entry.title, entry.link or entry.summary), each)
    return list(first.values())
