"""Keep one thing from taking two places in a list."""

from collections.abc import Iterable

from jiyi.results.records import Hit
from jiyi.text.normal import wording


class Repeats:
    """Remembers what has been given: by id, and by wording apart from case and punctuation."""

    def __init__(self, ids: Iterable[str] = ()) -> None:
        self._ids = set(ids)
        self._wordings: set[tuple[str, object]] = set()

    def holds(self, hit: Hit) -> bool:
        return hit.id in self._ids or _wording(hit) in self._wordings

    def note_ids(self, hits: Iterable[Hit]) -> None:
        self._ids.update(hit.id for hit in hits)

    def note(self, hit: Hit) -> None:
        self._ids.add(hit.id)
        self._wordings.add(_wording(hit))


def _wording(hit: Hit) -> tuple[str, object]:
    # "I ran 10k yesterday" on two days is two runs.
    return wording(hit.text), (hit.by, hit.dates, hit.outdated)
