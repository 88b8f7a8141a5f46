"""A bank's memories as messages: someone else's words, which give no facts about the user."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

from pydantic import ValidationError

from jiyi.arguments import NewMessage
from jiyi.exchange.hindsight.access import reaching
from jiyi.exchange.hindsight.forms import TAG, Unit
from jiyi.exchange.hindsight.links import Link
from jiyi.store.messages import Message

_SPEAKER = "Hindsight"
_ORIGIN = "hindsight"
_LONGEST_TAG, _LONGEST_REF = 64, 200


def fetch(link: Link, queries: list[str], limit: int | None) -> tuple[list[NewMessage], int]:
    """All is fetched before any is stored. Also returns how many were echoes of our pushes."""
    echoes: set[str] = set()

    def foreign(units: Iterable[Unit]) -> Iterator[Unit]:
        for unit in units:
            if TAG in (unit.tags or ()) or (unit.document_id or "").startswith(f"{TAG}:"):
                echoes.add(unit.id)
            elif unit.id and unit.state != "invalidated":
                yield unit

    with reaching(link) as client:
        lists = map(client.recall, queries) if queries else [client.units()]
        chosen = chain.from_iterable(islice(foreign(each), limit) for each in lists)
        units = {unit.id: unit for unit in chosen}
    return [_message_of(unit, link) for unit in units.values()], len(echoes)


def is_pulled(record: Message) -> bool:
    return record.speaker == _SPEAKER and record.session.startswith(f"{_ORIGIN}:")


def _message_of(unit: Unit, link: Link) -> NewMessage:
    """Its id comes from Hindsight's alone, so a tombstone holds under any address and name."""
    ref = unit.id[:_LONGEST_REF]
    message = NewMessage(
        text=unit.text,
        session=f"{_ORIGIN}:{ref}",  # units are no conversation, and no context for each other
        ref=ref,
        role="assistant",
        speaker=_SPEAKER,
        workspace=link.workspace,
        tags=[_ORIGIN, f"{_ORIGIN}:{link.bank}"[:_LONGEST_TAG]],
    )
    with suppress(ValidationError):  # with no usable time, it is dated today
        return message.model_validate(message.model_dump() | {"at": unit.mentioned_at or unit.date})
    return message
