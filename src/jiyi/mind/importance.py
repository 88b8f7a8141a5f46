"""How much a record matters, and how that fades. Fading affects rank, never truth."""

import math
from collections.abc import Iterable
from datetime import datetime

import numpy as np
from numpy.typing import NDArray

from jiyi.clock import to_micros
from jiyi.facts import Fact
from jiyi.store.decisions import Decision
from jiyi.store.messages import Message

#: The user's alone: given by "remember that…" or by a mark. It never fades.
ANCHOR = 5
#: The choice that `unmark` records.
UNMARKED = ""

#: By importance. A message that nobody rated, at 0, fades like the least.
_HALF_LIFE_DAYS = (30, 30, 90, 270, 730, math.inf)
_HALF_LIVES = np.array(_HALF_LIFE_DAYS, np.float32)


def weight(importance: int, age_days: float, *, health: bool = False) -> float:
    """Starts at the importance. `age_days` counts from when it was last said, not recalled."""
    half_life = _HALF_LIFE_DAYS[ANCHOR if health else importance]
    return importance * math.pow(0.5, max(age_days, 0) / half_life)


def fading(importance: NDArray[np.int8], age_days: NDArray[np.int32]) -> NDArray[np.float32]:
    """The share of their weight that many records have left."""
    left: NDArray[np.float32] = np.exp2(-age_days / _HALF_LIVES[importance], dtype=np.float32)
    return left


class Marks:
    """The importance that the owner gave to records, over time."""

    def __init__(self) -> None:
        self._history: dict[str, list[Decision]] = {}
        #: The marked messages by id, with their text.
        self.messages: dict[str, Message] = {}

    def add(self, mark: Decision) -> None:
        self._history.setdefault(mark.subject, []).append(mark)

    def erase(self, serials: Iterable[int]) -> None:
        gone = set(serials)
        self.messages = {
            key: message for key, message in self.messages.items() if message.serial not in gone
        }

    def chosen(self, record_id: str, at: datetime | None = None) -> int | None:
        """The importance that the owner has given the record, now or as it was `at` a time."""
        mark = self._latest(record_id, at)
        return int(mark.choice) if mark and mark.choice != UNMARKED else None

    def importance(self, fact: Fact, at: datetime | None = None) -> int:
        mark = self._latest(fact.id, at) or self._inherited(fact, at)
        if mark is None:
            return fact.importance
        # Unmarking an anchor leaves an ordinary note.
        return min(fact.importance, ANCHOR - 1) if mark.choice == UNMARKED else int(mark.choice)

    def _inherited(self, fact: Fact, at: datetime | None) -> Decision | None:
        """A fact takes a new id from an edit, or an older telling. Its marks go with it."""
        if not self._history:
            return None
        marks = (self._latest(source.claim_id, at) for source in reversed(fact.sources))
        return next(filter(None, marks), None)

    def _latest(self, record_id: str, at: datetime | None) -> Decision | None:
        marks = self._history.get(record_id)
        if marks and at:
            marks = [mark for mark in marks if mark.at <= to_micros(at)]
        return marks[-1] if marks else None
