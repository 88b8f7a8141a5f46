"""The folder of dsh-memsys: two databases, and the versions of a persona."""

from collections.abc import Iterator
from pathlib import Path

from jiyi.errors import InvalidInputError
from jiyi.exchange.items import Item
from jiyi.exchange.sources.files import tables_of
from jiyi.exchange.sources.memsys import dreams, series
from jiyi.exchange.sources.memsys.ledger import Ledger
from jiyi.exchange.sources.memsys.memories import Memories
from jiyi.exchange.sources.reading import Reading

FILE = "memsys.db"


def read(path: Path, reading: Reading) -> Iterator[Item]:
    file = path / FILE if path.is_dir() else path
    dreamed = dreams.load(file.with_name("dreams.db"))
    with tables_of(file) as tables:
        if not {"memories", "relations"} <= tables.names:
            raise InvalidInputError("exchange.unrecognised", path=file)
        ledger = Ledger(tables)
        memories = Memories(tables, reading, ledger.dead() | dreamed.withdrawn, dreamed.origins)
        yield from memories.read()
        yield from dreamed.read(reading, memories)
        yield from series.judgements(tables, ledger, reading)
        yield from series.projects(tables, ledger, reading)
        musings = [row for table in ("self_notes", "speculations") for row in tables.rows(table)]
        reading.count("exchange.memsys_musings", len(musings))
    yield from series.personas(file.with_name("persona"), reading)
