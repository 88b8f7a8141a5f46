"""The calls to a language model that Jiyi makes by itself: their cost, and how they went."""

from collections import Counter
from collections.abc import Iterable

from jiyi.store.decisions import Decision

#: The outcome of a call that has been handed out. It counts as failed until it is known.
UNDER_WAY = "under_way"


class Spending:
    def __init__(self) -> None:
        #: By local day, as YYYY-MM-DD.
        self.tokens: Counter[str] = Counter()
        self.calls: Counter[str] = Counter()
        #: The calls since the last that succeeded, each with its cause of failure.
        self.failures: list[Decision] = []
        #: The serials of the digests that no model has read yet, by id and oldest first.
        self.undistilled: dict[str, int] = {}

    def add(self, decision: Decision) -> None:
        if decision.kind == "spent":
            self.tokens[decision.subject] += int(decision.choice)
        elif decision.kind == "distilled":
            for digest in decision.choice.split():
                self.undistilled.pop(digest, None)
        elif decision.choice == UNDER_WAY:
            self.calls[decision.subject] += 1
            self.failures.append(decision)
        else:
            self.failures = [*self.failures[:-1], decision] if decision.choice else []

    def erase(self, serials: Iterable[int]) -> None:
        gone = set(serials)
        self.undistilled = {key: each for key, each in self.undistilled.items() if each not in gone}
