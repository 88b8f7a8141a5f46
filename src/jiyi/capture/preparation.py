"""Draft a batch so that one message which cannot be processed costs the others nothing."""

import logging
from collections.abc import Sequence
from typing import NamedTuple

from jiyi.arguments import NewMessage
from jiyi.capture.claims import read_claims
from jiyi.capture.drafts import Draft, draft_messages

log = logging.getLogger(__name__)

#: A small write has its facts when it returns. A larger one leaves them to the background.
_MESSAGES_READ_AT_ONCE = 16


class Prepared(NamedTuple):
    drafts: list[Draft]
    #: The messages that could not be made safe to store, each with the class of its error.
    failed: list[tuple[NewMessage, str]]


def prepare(
    user: str, incoming: Sequence[NewMessage], secrets: frozenset[int], *, confined: bool
) -> Prepared:
    try:
        prepared = Prepared(draft_messages(user, incoming, secrets, confined=confined), [])
    except Exception:
        log.exception("A batch could not be drafted, and is tried message by message")
        prepared = _one_by_one(user, incoming, secrets, confined)
    kept = [draft for draft in prepared.drafts if draft.message.live]
    for draft in kept:
        is_read = len(kept) <= _MESSAGES_READ_AT_ONCE and _read(draft)
        if not is_read and draft.message.is_own_words:
            draft.message = draft.message._replace(unread=True)
    return prepared


def _one_by_one(
    user: str, incoming: Sequence[NewMessage], secrets: frozenset[int], confined: bool
) -> Prepared:
    prepared = Prepared([], [])
    for message in incoming:
        try:
            drafts = draft_messages(user, [message], secrets, confined=confined)
        except Exception as error:
            log.exception("A message could not be drafted")
            prepared.failed.append((message, type(error).__name__))
        else:
            prepared.drafts.extend(drafts)
            secrets = secrets.union(*(draft.fingerprints for draft in drafts))
    prepared.drafts.sort(key=lambda draft: draft.message.at)
    return prepared


def _read(draft: Draft) -> bool:
    try:
        draft.claims = read_claims(draft.message)
    except Exception:
        log.exception("A message could not be read, and is left to the background")
        return False
    return True
