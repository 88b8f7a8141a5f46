"""Which of a table's columns, or an object's keys, stands for which of Jiyi's fields."""

import re
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from typing import Any

from jiyi.errors import InvalidInputError
from jiyi.exchange.sources.reading import Json, Reading
from jiyi.locales import say
from jiyi.text.normal import fold
from jiyi.text.rules import LANGUAGES, load_rules

#: Of a message in a table.
MESSAGE_FIELDS = ("text", "at", "clock", "role", "speaker", "session", "ref", "workspace", "tags")
_NAMES_SHOWN = 20


class Fields:
    """Picks the `wanted` fields out of rows, and remembers the names that it had no use for."""

    def __init__(self, reading: Reading, wanted: Iterable[str] = MESSAGE_FIELDS) -> None:
        self._names = {field: words("names", field) for field in wanted}
        if unknown := reading.mapping.keys() - self._names.keys():
            fields = ", ".join(self._names)
            raise InvalidInputError("exchange.unknown_field", field=min(unknown), fields=fields)
        chosen = {field: [_bare(name)] for field, name in reading.mapping.items()}
        self._names = chosen | {x: names for x, names in self._names.items() if x not in chosen}
        self._reading = reading
        self._unused: dict[str, None] = {}
        self._layouts: dict[tuple[str, ...], dict[str, str]] = {}

    def match(self, names: Iterable[str]) -> dict[str, str]:
        """For each field that is there, the source's name."""
        free = {_bare(name): name for name in names}
        found = {}
        for field, candidates in self._names.items():
            if name := next((each for each in candidates if each in free), None):
                found[field] = free.pop(name)
        return found

    def pick(self, row: Mapping[str, Any]) -> Json:
        """The fields that have a value."""
        names = tuple(row)
        if names not in self._layouts:
            self._layouts[names] = layout = self.match(names)
            self._unused.update(dict.fromkeys(x for x in names if x not in layout.values()))
        values = {field: row[name] for field, name in self._layouts[names].items()}
        values = {
            x: value.strip() if isinstance(value, str) else value for x, value in values.items()
        }
        return {field: value for field, value in values.items() if value not in (None, "")}

    def conclude(self, source: str) -> None:
        """Say what was not understood, and refuse a mapping that named nothing."""
        matched = {field for layout in self._layouts.values() for field in layout}
        unused = ", ".join([name for name in self._unused if name.strip()][:_NAMES_SHOWN])
        if self._layouts and (lacking := {"text", *self._reading.mapping} - matched):
            raise InvalidInputError(
                "exchange.no_field", path=source, field=min(lacking), names=unused
            )
        if unused:
            self._reading.remark(say("exchange.unused_fields", names=unused))


@cache
def words(table: str, name: str) -> list[str]:
    """One list of the rule files, in all languages, best first."""
    lists = (load_rules(__package__, language)[table].get(name, "") for language in LANGUAGES)
    return [word for each in lists for word in each.split()]


def is_one_of(value: object, name: str) -> bool:
    return _bare(str(value)) in words("values", name)


@lru_cache(maxsize=256)
def _bare(name: str) -> str:
    """`Created At`, `createdAt` and `created_at (UTC)` are one name."""
    return re.sub(r"\(.*\)|[\W_]", "", fold(name))
