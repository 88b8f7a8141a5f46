"""Records that the owner or a model writes to memory. They take the same way in as messages."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection

from jiyi.capture.claims import read_claims
from jiyi.capture.drafts import Draft, message_id
from jiyi.capture.intake import take_in
from jiyi.capture.secrets import redact
from jiyi.clock import offset_seconds, to_micros
from jiyi.errors import DisabledError
from jiyi.mind.mind import Mind
from jiyi.search.analysis import analyse
from jiyi.store.citations import Span
from jiyi.store.details import Detail
from jiyi.store.messages import Message, RecordKind, Role


@dataclass(frozen=True, slots=True)
class Author:
    """Who writes a record, when and where, and the words that they go by."""

    role: Role
    at: datetime
    workspace: str | None = None
    session: str = ""
    confined: bool = False
    cites: Sequence[Span] = ()
    #: Makes the id, as a message's does, so that writing it again changes nothing.
    ref: str | None = None


def write(
    connection: Connection,
    mind: Mind,
    author: Author,
    kind: RecordKind,
    parts: Sequence[str],
    detail: Detail,
) -> Message:
    """Store one record, inside `Minds.writing`. Its text is `parts`, one after another on lines."""
    draft = draft_record(mind, author, kind, parts, detail)
    if not take_in(connection, mind, [draft]):
        raise DisabledError("errors.paused")
    return draft.message


def draft_record(
    mind: Mind, author: Author, kind: RecordKind, parts: Sequence[str], detail: Detail
) -> Draft:
    clean = [redact(part, session=author.session, known=mind.secrets) for part in parts]
    record = Message(
        serial=0,
        id=message_id(mind.user, author.session, author.ref),
        live=True,
        off_record=False,
        unread=False,
        confined=author.confined,
        partial=False,
        at=to_micros(author.at),
        utc_offset=offset_seconds(author.at),
        role=author.role,
        session=author.session,
        workspace=author.workspace,
        speaker=None,
        ref=None,
        tags=None,
        kind=kind,
        detail=detail.stored(),
        text="\n".join(each.text for each in clean),
    )
    fingerprints = frozenset[int]().union(*(each.fingerprints for each in clean))
    return Draft(
        record,
        fingerprints,
        analyse(record),
        read_claims(record),
        screened_for=mind.secrets,
        cites=author.cites,
    )


def whole(message: Message) -> Span:
    return Span(message.serial, 0, len(message.text))


def one_line(text: str) -> str:
    return " ".join(text.split())
