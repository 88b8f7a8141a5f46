"""The written records that are few and often read, held whole."""

from collections import defaultdict
from collections.abc import Iterable

from jiyi.mind.places import Move
from jiyi.store.messages import Message, RecordKind

SHELVED: frozenset[RecordKind] = frozenset(
    {"proposal", "judgement", "project", "persona", "scene", "portrait", "dream"}
)


class Shelf:
    def __init__(self) -> None:
        self._by_kind: dict[str, dict[str, Message]] = defaultdict(dict)

    def add(self, record: Message) -> None:
        self._by_kind[record.kind][record.id] = record

    def get(self, kind: RecordKind, record_id: str) -> Message | None:
        return self._by_kind[kind].get(record_id)

    def all(self, kind: RecordKind) -> list[Message]:
        """Oldest first."""
        return sorted(self._by_kind[kind].values(), key=lambda each: (each.at, each.serial))

    def erase(self, serials: Iterable[int]) -> None:
        gone = set(serials)
        for kind, records in self._by_kind.items():
            self._by_kind[kind] = {
                key: each for key, each in records.items() if each.serial not in gone
            }

    def move(self, move: Move) -> None:
        for records in self._by_kind.values():
            records.update({key: move.apply(each) for key, each in records.items()})
