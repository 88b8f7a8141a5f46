"""Dreams. The owner confirms one proposition at a time, so each becomes a dream of its own."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from jiyi.exchange.items import Cite, Item, Ruling
from jiyi.exchange.sources.files import tables_of
from jiyi.exchange.sources.memsys.ledger import NAME, Ledger
from jiyi.exchange.sources.memsys.memories import Memories
from jiyi.exchange.sources.reading import Json, Reading
from jiyi.exchange.sources.times import local_time
from jiyi.exchange.sources.written import written
from jiyi.store.details import Built


@dataclass
class Dreamed:
    dreams: dict[str, Json] = field(default_factory=dict)
    propositions: list[Json] = field(default_factory=list)
    #: By the id of a proposition or a whole dream: how it stands, and since when.
    reviews: dict[str, tuple[str, str]] = field(default_factory=dict)
    #: The memories that confirmations made, each with its proposition.
    origins: dict[str, str] = field(default_factory=dict)
    #: Those whose confirmation was taken back.
    withdrawn: set[str] = field(default_factory=set)

    def read(self, reading: Reading, memories: Memories) -> Iterator[Item]:
        def read_proposition(row: Json) -> Iterator[Item]:
            dream, key = self.dreams[row["dream_id"]], reading.id_for(NAME, row["id"])
            linked = json.loads(dream["linked_ids"])
            if memories.dead.intersection(linked):
                reading.count("exchange.dead")
                return
            links = [memories.kept[each] for each in linked if each in memories.kept]
            detail = Built(fields=("guess", "basis"), sources=tuple(link for link, _ in links))
            cites = [Cite(str(record.id), 0, len(record.text)) for _, record in links]
            parts = [row["text"], f"{dream['idea']} ({dream['basis']})"]
            yield written(key, "dream", local_time(dream["at"]), parts, detail, cites=cites)
            if review := self.reviews.get(dream["id"]) or self.reviews.get(row["id"]):
                yield Ruling(kind="review", subject=key, choice=review[0], at=local_time(review[1]))

        rows = enumerate(self.propositions, 1)
        return reading.each("propositions", "exchange.row", rows, read_proposition)


def load(file: Path) -> Dreamed:
    if not file.exists():
        return Dreamed()
    with tables_of(file) as tables:
        dreams = {row["id"]: row for row in tables.rows("dreams")}
        dreamed, ledger = Dreamed(dreams, list(tables.rows("propositions"))), Ledger(tables)
    voided = {
        x.get("dreamId", ""): ("rejected", x["relation"]["at"]) for x in ledger.of("dream-void")
    }
    undone = {each.get("confirmId") for each in ledger.of("unconfirm")}
    for confirm in ledger.of("confirm"):
        memory, proposition = confirm.get("memoryId") or "", confirm.get("propositionId", "")
        if confirm.get("confirmId") in undone or confirm.get("dreamId") in voided:
            dreamed.withdrawn.add(memory)
        else:
            dreamed.reviews[proposition] = ("approved", confirm["relation"]["at"])
            dreamed.origins[memory] = proposition
    dreamed.reviews |= voided
    dreamed.withdrawn -= dreamed.origins.keys()
    return dreamed
