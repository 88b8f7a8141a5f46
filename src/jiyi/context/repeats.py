"""Keep one thing from taking two places in a list."""

from collections.abc import Iterable

from jiyi.ids import holder_of
from jiyi.results.records import Hit
from jiyi.text.normal import wording

_IN_PLACE_OF_MESSAGES = ("digest", "note")


class Repeats:
    """Remembers what has been given: by id, and by wording apart from case and punctuation."""

    def __init__(self, ids: Iterable[str] = ()) -> None:
        self._ids = set(ids)
        self._wordings: set[tuple[str, object]] = set()

    def holds(self, hit: Hit) -> bool:
        if hit.id in self._ids or _wording(hit) in self._wordings:
            return True
        if hit.kind in _IN_PLACE_OF_MESSAGES and hit.sources:
            return any(holder_of(key) in hit.sources for key in self._ids)
        # A summary of facts that the model has, all of them, tells it nothing.
        return hit.kind in ("scene", "portrait") and self._ids.issuperset(hit.sources)

    def note_ids(self, hits: Iterable[Hit]) -> None:
        self._ids.update(hit.id for hit in hits)

    def note(self, hit: Hit) -> None:
        self._ids.add(hit.id)
        if hit.kind in _IN_PLACE_OF_MESSAGES:
            self._ids.update(hit.sources)
        self._wordings.add(_wording(hit))


def _wording(hit: Hit) -> tuple[str, object]:
    # "I ran 10k yesterday" on two days is two runs.
    return wording(hit.text), (hit.by, hit.dates, hit.outdated)
