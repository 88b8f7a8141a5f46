"""Records that were built on others, and stand only as long as those do."""

from jiyi.mind.mind import Mind
from jiyi.store.details import Built
from jiyi.store.messages import Message, RecordKind

#: These are about facts as they stood. The others are about what was said, which does not change.
ON_FACTS: tuple[RecordKind, ...] = ("scene", "portrait", "dream")
BUILT = ("digest", "note", *ON_FACTS)


def sources_of(record: Message) -> tuple[str, ...]:
    return Built.read(record.detail).sources if record.kind in BUILT else ()


def is_outdated(mind: Mind, record: Message) -> bool:
    """Whether something that it rests on has been corrected, or a later version has replaced it."""
    person = mind.biographies.of(record).person
    for source in sources_of(record):
        if "." not in source:
            if any(fact.until for fact in person.by_message.get(source, ())):
                return True
        elif (fact := person.by_claim.get(source)) is None or fact.until:
            return True
    return record.kind in ON_FACTS and record.id in _replaced(mind)


def _replaced(mind: Mind) -> frozenset[str]:
    replaced = mind.memo.get(__name__)
    if not isinstance(replaced, frozenset):
        later = (*mind.shelf.all("scene"), *mind.shelf.all("portrait"))
        replaced = frozenset(key for each in later for key in Built.read(each.detail).replaces)
        mind.memo[__name__] = replaced
    return replaced
