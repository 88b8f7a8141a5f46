"""Everything that has words: what was said, and what the owner or a model wrote to memory."""

from collections.abc import Collection, Iterator, Sequence
from datetime import datetime
from typing import Literal, NamedTuple

from sqlalchemy import Connection, bindparam, false, func, select, true, update
from sqlalchemy.dialects.sqlite import insert

from jiyi.clock import from_micros
from jiyi.store.batches import in_batches
from jiyi.store.schema import derived, messages

Role = Literal["user", "assistant"]
RecordKind = Literal[
    "message",  # said in a conversation
    "statement",  # a fact in the words that the owner edited or approved
    "proposal",
    "judgement",
    "project",  # one revision: the fields that changed
    "persona",  # one version
    "digest",  # of one turn
    "summary",  # a host's own, of the turns that it compacted
    "note",  # a conclusion that was drawn from the assistant's words
    "scene",
    "portrait",  # one version
    "dream",
]
_TELLING = ("message", "statement")


class Message(NamedTuple):
    #: Orders a user's messages by arrival. It is 0 until the message is stored.
    serial: int
    id: str
    live: bool
    #: The user asked that it not be kept. Only its session and time are, to keep out the reply.
    off_record: bool
    #: Its claims are still to be extracted.
    unread: bool
    #: It was said under `scope = "session"`.
    confined: bool
    partial: bool
    at: int
    utc_offset: int
    role: Role
    session: str
    workspace: str | None
    speaker: str | None
    ref: str | None
    #: One to a line.
    tags: str | None
    kind: RecordKind
    #: See `details`.
    detail: str | None
    text: str

    @property
    def moment(self) -> datetime:
        return from_micros(self.at, self.utc_offset)

    @property
    def is_own_words(self) -> bool:
        """Only what the user says in person can give facts about them."""
        return self.role == "user" and self.speaker is None and self.kind in _TELLING


_OF_USER = messages.c.user == bindparam("user")
_LIVE = select(*(messages.c[field] for field in Message._fields)).where(_OF_USER, messages.c.live)
_IDS = messages.c.id.in_(bindparam("keys", expanding=True))
_SERIALS = messages.c.serial.in_(bindparam("keys", expanding=True))
_BY_ID = _LIVE.where(_IDS)
# Serials come from the user's own index. Naming the user too would make SQLite scan by user.
_BY_SERIAL = select(*_LIVE.selected_columns).where(messages.c.live, _SERIALS)
_INSERT = insert(messages).on_conflict_do_nothing().returning(messages.c.id, messages.c.serial)
_WORDS = ("session", "workspace", "speaker", "ref", "tags", "detail", "text")


def add(connection: Connection, user: str, new: Sequence[Message]) -> dict[str, int]:
    """Store those of `new` whose ids were never seen, and return their serials by id."""
    rows = [dict(zip(Message._fields[1:], message[1:], strict=True), user=user) for message in new]
    return dict(connection.execute(_INSERT, rows).all())


def by_id(connection: Connection, user: str, ids: Collection[str]) -> list[Message]:
    return [
        Message(*row)
        for keys in in_batches(ids)
        for row in connection.execute(_BY_ID, {"user": user, "keys": keys})
    ]


def erased(connection: Connection, user: str, ids: Collection[str]) -> set[str]:
    """Those of `ids` that were stored and then forgotten, unlike one that was never kept."""
    query = select(messages.c.id).where(_OF_USER, _IDS, ~messages.c.live, messages.c.text != "")
    return {
        key
        for keys in in_batches(ids)
        for key in connection.scalars(query, {"user": user, "keys": keys})
    }


def by_serial(connection: Connection, serials: Collection[int]) -> list[Message]:
    return [
        Message(*row)
        for keys in in_batches(sorted(serials))
        for row in connection.execute(_BY_SERIAL, {"keys": keys})
    ]


def with_derived(
    connection: Connection, user: str, kind: str, serials: Collection[int] | None = None
) -> Iterator[list[tuple[Message, bytes]]]:
    """Batches of live messages, without their text, each with its derived data of one kind."""
    columns = [messages.c[field] for field in Message._fields[:-1]]
    query = (
        select(*columns, derived.c.data)
        .join_from(derived, messages, derived.c.message == messages.c.serial)
        .where(derived.c.user == user, derived.c.kind == kind, derived.c.live == true())
        .order_by(derived.c.message)
    )
    if serials is not None:
        query = query.where(derived.c.message.in_(serials))
    for rows in connection.execute(query).partitions(5000):
        yield [(Message._make((*row[:-1], "")), row[-1]) for row in rows]


def off_record(
    connection: Connection, user: str, serials: Collection[int] | None = None
) -> list[tuple[str, int]]:
    """The session and time of each message that was kept off the record."""
    query = select(messages.c.session, messages.c.at).where(
        messages.c.user == user, messages.c.off_record == true()
    )
    if serials is not None:
        query = query.where(messages.c.serial.in_(serials))
    return [(session, at) for session, at in connection.execute(query)]


def unread(connection: Connection, user: str, limit: int) -> list[Message]:
    query = _LIVE.where(messages.c.unread == true()).order_by(messages.c.serial).limit(limit)
    return [Message(*row) for row in connection.execute(query, {"user": user})]


def mark_read(connection: Connection, serials: Collection[int], *, read: bool = True) -> None:
    statement = update(messages).where(_SERIALS).values(unread=not read)
    for keys in in_batches(serials):
        connection.execute(statement, {"keys": keys})


def blank(connection: Connection, erased: Sequence[Message]) -> None:
    """Overwrite every word with as many bytes of space, leaving tombstones."""
    rows = [
        {"key": message.serial} | {name: _spaces(getattr(message, name)) for name in _WORDS}
        for message in erased
    ]
    statement = update(messages).where(messages.c.serial == bindparam("key"))
    connection.execute(statement.values(live=false(), unread=false()), rows)


def unread_by_user(connection: Connection) -> dict[str, int]:
    query = select(messages.c.user, func.count()).where(messages.c.unread == true())
    return dict(connection.execute(query.group_by(messages.c.user)).all())


def _spaces(text: str | None) -> str | None:
    return None if text is None else " " * len(text.encode())
