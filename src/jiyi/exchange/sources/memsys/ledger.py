"""dsh-memsys has no column for a state: it replays a log of relations, and so does this."""

from collections.abc import Iterator
from contextlib import suppress

from jiyi.exchange.sources.files import Tables, parsed
from jiyi.exchange.sources.reading import Json

NAME = "dsh-memsys"
#: The relations that end a memory, each with the keys that may name it.
_ENDINGS = {
    "supersede": ("oldId",),
    "corrected": ("oldId", "targetId"),
    "demote": ("targetId", "memoryId"),
}


class Ledger:
    def __init__(self, tables: Tables) -> None:
        self._relations = list(tables.rows("relations", "commit_seq, ordinal, id"))

    def of(self, *types: str) -> Iterator[Json]:
        """Payloads in order, each with its `relation`. Like the plugin, it skips a broken one."""
        for relation in self._relations:
            if relation["type"] in types:
                with suppress(ValueError):
                    yield {**parsed(relation["payload"]), "relation": relation}

    def dead(self) -> set[str]:
        return {
            payload[key]
            for payload in self.of(*_ENDINGS)
            for key in _ENDINGS[payload["relation"]["type"]]
            if isinstance(payload.get(key), str)
        }
