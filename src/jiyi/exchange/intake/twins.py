"""Recognise a message that is here already under another id, because another source had it."""

from bisect import bisect_left
from collections.abc import Container, Iterable

from jiyi.exchange.items import UNKNOWN_SIZE
from jiyi.store.messages import Message
from jiyi.text.normal import wording

#: In microseconds. Two programs stamp one message a moment apart, and a spreadsheet drops seconds.
SAME_TIME = 90 * 1_000_000
#: A tombstone has no words to compare, only a length, so its time has to agree more closely.
_SAME_INSTANT = 10 * 1_000_000
#: Some programs keep only the start of a long message.
_COMPARED = 2000


class Twins:
    def __init__(self, stored: Iterable[Message], named: Container[str]) -> None:
        """What the import has `named` by id is accounted for, and nothing else's twin."""
        self._live: dict[int, list[tuple[int, str]]] = {}
        self._gone: dict[tuple[str, int], list[int]] = {}
        for row in stored:
            if row.kind != "message" or row.id in named:
                continue
            if row.live:
                self._live.setdefault(_sound_of(row), []).append((row.at, row.id))
            elif row.text:
                self._gone.setdefault((row.role, len(row.text)), []).append(row.at)
        for alike in self._live.values():
            alike.sort()
        for times in self._gone.values():
            times.sort()

    def take(self, message: Message) -> str | None:
        """The id of its twin. Each stands for one message only: people do repeat themselves."""
        alike = self._live.get(_sound_of(message), []) if self._live else []
        place = bisect_left(alike, (message.at - SAME_TIME, ""))
        if place < len(alike) and alike[place][0] <= message.at + SAME_TIME:
            return alike.pop(place)[1]
        return None

    def was_forgotten(self, message: Message) -> bool:
        for size in (len(message.text.encode()), UNKNOWN_SIZE) if self._gone else ():
            times = self._gone.get((message.role, size), [])
            place = bisect_left(times, message.at - _SAME_INSTANT)
            if place < len(times) and times[place] <= message.at + _SAME_INSTANT:
                return True
        return False


def _sound_of(message: Message) -> int:
    opening = message.text[:_COMPARED]
    return hash((message.role, message.speaker, wording(opening) or opening))
