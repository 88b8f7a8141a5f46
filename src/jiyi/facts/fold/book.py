"""The book of facts: opening, reinforcing and closing them, and finding them again."""

from collections.abc import Iterable

from jiyi.facts.claims import DONE, Kind
from jiyi.facts.fold.context import Said
from jiyi.facts.records import Fact

_IMPORTANCE: dict[Kind, int] = {
    "anchor": 5,
    "name": 4,
    "identity": 3,
    "rule": 3,
    "promise": 3,
    "debt": 3,
    "preference": 2,
    "note": 1,
}
_HIGHEST_AUTOMATIC = 4
#: A fact said this many times gains a point of importance.
_INSISTENCE = 3


class Book:
    """Every fact, open or closed, and which of them the statement in hand has touched."""

    def __init__(self) -> None:
        self.facts: dict[str, Fact] = {}
        self.current: dict[str, Fact] = {}
        self.by_message: dict[str, list[Fact]] = {}
        self.by_claim: dict[str, Fact] = {}
        self._touched: dict[str, Fact] = {}

    def open(self, said: Said, kind: Kind, workspace: str | None = None) -> Fact:
        claim = said.claim
        importance = _IMPORTANCE[kind]
        fact = Fact(
            id=said.id,
            kind=kind,
            value=claim.value,
            text=claim.text,
            since=said.at,
            sources=[said.source],
            importance=max(importance, _HIGHEST_AUTOMATIC) if claim.health else importance,
            workspace=workspace,
            slot=claim.slot,
            polarity=claim.polarity if kind == "preference" else None,
            due=claim.due,
            health=claim.health,
        )
        self.facts[fact.id] = self.current[fact.id] = fact
        self._credit(fact, said)
        return fact

    def reinforce(self, fact: Fact, said: Said) -> None:
        if fact.sources[-1].message_id == said.statement.message_id:
            return
        fact.sources.append(said.source)
        if len(fact.sources) == _INSISTENCE and fact.importance < _HIGHEST_AUTOMATIC:
            fact.importance += 1
        self._credit(fact, said)

    def close(self, facts: Iterable[Fact], said: Said, successor: Fact | None = None) -> None:
        for fact in facts:
            if self.current.pop(fact.id, None):
                fact.until = said.at
                fact.fulfilled = said.claim.slot == DONE
                fact.superseded_by = successor.id if successor else None
                self._touched[fact.id] = fact

    @property
    def is_touched(self) -> bool:
        return bool(self._touched)

    @property
    def touched(self) -> list[Fact]:
        return list(self._touched.values())

    def take_touched(self) -> list[Fact]:
        """The facts opened, reinforced or closed since the last call."""
        touched, self._touched = self._touched, {}
        return list(touched.values())

    def _credit(self, fact: Fact, said: Said) -> None:
        self.by_message.setdefault(said.statement.message_id, []).append(fact)
        self.by_claim[said.id] = self._touched[fact.id] = fact
        said.thread.note(fact, said.at)
