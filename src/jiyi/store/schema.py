"""The tables as they are today. `migrations/versions` says how they came to be.

Words live only in `messages` and `derived`. Rows there are appended and later blanked in place,
never resized or deleted: SQLite moves the neighbours of such rows between pages and can leave
copies of them behind, even with `secure_delete`.
"""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    text,
)

metadata = MetaData()

# SQLite numbers rows by itself only when the key's type is exactly INTEGER.
Serial = BigInteger().with_variant(Integer, "sqlite")


def _index_where(flag: str) -> Index:
    """An index of the few messages that have this flag."""
    return Index(
        f"messages_{flag}",
        "user",
        "serial",
        sqlite_where=text(f"{flag} = 1"),
        postgresql_where=text(flag),
    )


#: Every change, numbered per user. `subjects` are serials of messages, never text.
events = Table(
    "events",
    metadata,
    Column("user", Text, primary_key=True),
    Column("number", BigInteger, primary_key=True, autoincrement=False),
    Column("kind", Text, nullable=False),
    Column("subjects", JSON, nullable=False),
    Column("at", BigInteger, nullable=False),
    sqlite_with_rowid=False,
)

#: What was said and, under other values of `kind`, what was written to memory. A row that is not
#: `live` is a tombstone: its id keeps it out for good.
messages = Table(
    "messages",
    metadata,
    Column("serial", Serial, primary_key=True),
    Column("id", Text, nullable=False),
    Column("user", Text, nullable=False),
    Column("live", Boolean, nullable=False),
    Column("off_record", Boolean, nullable=False),
    Column("unread", Boolean, nullable=False),
    Column("confined", Boolean, nullable=False),
    Column("partial", Boolean, nullable=False),
    Column("at", BigInteger, nullable=False),
    Column("utc_offset", Integer, nullable=False),
    Column("role", Text, nullable=False),
    Column("session", Text, nullable=False),
    Column("workspace", Text),
    Column("speaker", Text),
    Column("ref", Text),
    Column("tags", Text),
    Column("kind", Text, nullable=False),
    Column("detail", Text),
    Column("text", Text, nullable=False),
    Index("messages_by_id", "user", "id", unique=True),
    _index_where("unread"),
    _index_where("off_record"),
)

#: What was worked out from a message: its analysis, its claims, its vectors under each encoder.
derived = Table(
    "derived",
    metadata,
    Column("serial", Serial, primary_key=True),
    Column("user", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("message", BigInteger, nullable=False),
    Column("live", Boolean, nullable=False),
    Column("data", LargeBinary, nullable=False),
    Index("derived_by_kind", "user", "kind", "live", "message"),
    Index("derived_by_message", "message"),
)

#: The spans of messages that each written record rests on.
citations = Table(
    "citations",
    metadata,
    Column("serial", Serial, primary_key=True),
    Column("record", BigInteger, nullable=False),
    Column("source", BigInteger, nullable=False),
    Column("start", Integer, nullable=False),
    Column("end", Integer, nullable=False),
    Index("citations_by_record", "record"),
    Index("citations_by_source", "source"),
)

#: Short hashes of removed secrets, by which a later repetition is masked.
fingerprints = Table(
    "fingerprints",
    metadata,
    Column("user", Text, primary_key=True),
    Column("value", BigInteger, primary_key=True, autoincrement=False),
)

#: Choices that no message holds, such as a mark, an approval or a workspace's mode.
decisions = Table(
    "decisions",
    metadata,
    Column("serial", Serial, primary_key=True),
    Column("user", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("subject", Text, nullable=False),
    Column("choice", Text, nullable=False),
    Column("at", BigInteger, nullable=False),
    Index("decisions_by_user", "user", "serial"),
)

#: How often each record was recalled.
uses = Table(
    "uses",
    metadata,
    Column("user", Text, primary_key=True),
    Column("record", Text, primary_key=True),
    Column("count", Integer, nullable=False),
    Column("last_at", BigInteger, nullable=False),
)

#: The outcome of each write that had an idempotency key.
commits = Table(
    "commits",
    metadata,
    Column("user", Text, primary_key=True),
    Column("key", Text, primary_key=True),
    Column("outcome", JSON, nullable=False),
)

#: What each turn gave the model.
receipts = Table(
    "receipts",
    metadata,
    Column("serial", Serial, primary_key=True),
    Column("user", Text, nullable=False),
    Column("id", Text, nullable=False),
    Column("session", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("message", Text),
    Column("at", BigInteger, nullable=False),
    Column("characters", Integer, nullable=False),
    Column("tokens", Integer, nullable=False),
    Column("delivered", Boolean, nullable=False),
    Column("level", Text),
    Column("items", JSON, nullable=False),
    Index("receipts_by_id", "user", "id", unique=True),
    Index("receipts_by_session", "user", "session", "at"),
    Index("receipts_by_time", "user", "at", "tokens"),
)
