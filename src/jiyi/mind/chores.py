"""Work that can wait for a quiet moment. Each chore does one small step and says if it did any."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from jiyi.capture.claims import read_claims
from jiyi.encoder.catalogue import DIMENSIONS
from jiyi.facts import Claim
from jiyi.mind.biography import claims_row
from jiyi.mind.failures import note_failure
from jiyi.mind.mind import Mind
from jiyi.mind.minds import Minds
from jiyi.store import derived, messages, receipts, uses
from jiyi.store.messages import Message
from jiyi.text.passages import split_passages

if TYPE_CHECKING:
    from jiyi.encoder.runtime import Encoder

_READ_AT_ONCE = 200
_FOLDED_AT_ONCE = 1000
_ENCODED_AT_ONCE = 32


def read_backlog(minds: Minds, user: str, give_way: Callable[[], None] = lambda: None) -> bool:
    """Extract the claims of the oldest messages that were stored unread."""
    with minds.reading(user) as (connection, mind):
        unread = messages.unread(connection, user, _READ_AT_ONCE)
        if not unread:
            mind.fold_deferred(connection)
            mind.index_facts()  # what a decision has unfolded must not wait for a turn
            return False
    claims: dict[str, tuple[Claim, ...]] = {}
    for message in unread:
        give_way()
        try:
            claims[message.id] = read_claims(message)
        except Exception as error:  # noqa: BLE001
            if note_failure(minds, user, message.id, "reading", error):
                claims[message.id] = ()

    with minds.writing(user) as (connection, mind):
        # Another process may have read or erased some meanwhile.
        unread = [each for each in messages.by_id(connection, user, claims) if each.unread]
        unread.sort(key=lambda each: each.serial)
        rows = [claims_row(each, claims[each.id]) for each in unread if claims[each.id]]
        derived.add(connection, user, rows)
        messages.mark_read(connection, [message.serial for message in unread])
        mind.append(connection, "read", [row.message for row in rows])
        mind.deferred += [row.message for row in rows]
        if len(mind.deferred) >= _FOLDED_AT_ONCE or not messages.unread(connection, user, 1):
            mind.fold_deferred(connection)
    return True


def encode_backlog(minds: Minds, user: str, encoder: "Encoder") -> bool:
    """Give vectors to the newest messages that have none."""
    with minds.reading(user) as (connection, mind):
        index = mind.index
        waiting = np.flatnonzero(index.live() & ~index.vectors.present[: index.size])
        serials = set(index.serial[waiting[-_ENCODED_AT_ONCE:]].tolist())
        batch = messages.by_serial(connection, serials)
    if batch:
        encode_safely(minds, user, encoder, batch)
    return bool(batch)


def encode_safely(minds: Minds, user: str, encoder: "Encoder", batch: Sequence[Message]) -> None:
    mind = minds.of(user)
    try:
        _encode(mind, encoder, batch)
    except Exception:  # noqa: BLE001
        encoder.encode(["sound"])  # raises if the fault is the encoder's, and no message's
        for message in batch:
            _encode_or_set_aside(minds, mind, encoder, message)


def _encode_or_set_aside(minds: Minds, mind: Mind, encoder: "Encoder", message: Message) -> None:
    try:
        _encode(mind, encoder, [message])
    except Exception as error:  # noqa: BLE001
        if note_failure(minds, mind.user, message.id, "encoding", error):
            nothing = np.zeros((len(split_passages(message.text)), DIMENSIONS), np.int8)
            mind.add_vectors([(message, nothing)])


def _encode(mind: Mind, encoder: "Encoder", batch: Sequence[Message]) -> None:
    passages = [
        [message.text[start:end] for start, end in split_passages(message.text)]
        for message in batch
    ]
    index = mind.index
    vectors = encoder.encode([text for texts in passages for text in texts])
    borders = np.cumsum([len(texts) for texts in passages])[:-1]
    with mind.lock:
        if mind.index is index:  # after a restore, a serial may be another message's
            mind.add_vectors(zip(batch, np.split(vectors, borders), strict=True))


def save_vectors(minds: Minds, user: str) -> None:
    if not minds.of(user).unsaved_vectors:
        return
    with minds.writing(user) as (connection, mind):
        unsaved = mind.unsaved_vectors
        # Another process may have erased or encoded some meanwhile.
        wanted = derived.lacking(connection, unsaved, str(mind.vectors_kind))
        if wanted:
            derived.add(connection, user, [unsaved[serial] for serial in wanted])
            mind.append(connection, "embedded", wanted)
        mind.unsaved_vectors = {}


def save_uses(minds: Minds, user: str) -> None:
    if minds.of(user).unsaved_uses:
        with minds.writing(user) as (connection, mind):
            if mind.unsaved_uses:
                uses.add(connection, user, mind.unsaved_uses)
                mind.append(connection, "used", [])
                mind.unsaved_uses = {}


def save_receipts(minds: Minds, user: str) -> None:
    if minds.of(user).unsaved_receipts:
        with minds.writing(user) as (connection, mind):
            receipts.add(connection, user, mind.unsaved_receipts)
            mind.unsaved_receipts = []
