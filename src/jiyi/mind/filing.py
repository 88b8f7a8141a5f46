"""What the index has to know of a message's facts, marks and state."""

from typing import NamedTuple, Self

from jiyi.facts import Fact
from jiyi.mind.importance import ANCHOR, Marks
from jiyi.mind.states import States
from jiyi.search.index import EVERYWHERE, HIDDEN, Index
from jiyi.store.messages import Message


class _Stated(NamedTuple):
    #: The middle of the words that said a fact.
    offset: int
    importance: int
    follows_the_user: bool


class Filing(NamedTuple):
    importance: int
    is_archived: bool
    facts: tuple[_Stated, ...]

    @classmethod
    def of(cls, message: Message, facts: list[Fact], marks: Marks, states: States) -> Self:
        stated = []
        for fact in facts:
            if not states.is_archived(fact):
                said = fact.source_in(message.id)
                importance = 0 if fact.until else ANCHOR if fact.health else marks.importance(fact)
                stated.append(
                    _Stated((said.start + said.end) // 2, importance, fact.workspace is None)
                )
        return cls(marks.chosen(message.id) or 0, message.id in states.archived, tuple(stated))

    def apply(self, index: Index, serial: int) -> None:
        rows = index.rows_of([serial])
        index.importance[rows] = self.importance
        if self.is_archived:
            index.reach[rows] = HIDDEN
        starts = index.passage["start"][rows]
        for fact in self.facts:
            row = rows[starts.searchsorted(fact.offset, "right") - 1]
            index.importance[row] = max(index.importance[row], fact.importance)
            # The fact may be found from anywhere, even where the rest of its message may not.
            if index.reach[row] == HIDDEN:
                index.reset_reach(slice(row, row + 1), despite_archive=True)
            if fact.follows_the_user and index.reach[row] > 0:
                index.reach[row] = EVERYWHERE
