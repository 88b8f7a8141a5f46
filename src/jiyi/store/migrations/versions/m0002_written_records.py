"""Records that are written to memory rather than said, their citations, commits and receipts."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_SERIAL = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def upgrade() -> None:
    _widen_messages()
    op.create_table(
        "citations",
        sa.Column("serial", _SERIAL, primary_key=True),
        sa.Column("record", sa.BigInteger, nullable=False),
        sa.Column("source", sa.BigInteger, nullable=False),
        sa.Column("start", sa.Integer, nullable=False),
        sa.Column("end", sa.Integer, nullable=False),
        sa.Index("citations_by_record", "record"),
        sa.Index("citations_by_source", "source"),
    )
    op.create_table(
        "commits",
        sa.Column("user", sa.Text, primary_key=True),
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("outcome", sa.JSON, nullable=False),
    )
    op.create_table(
        "receipts",
        sa.Column("serial", _SERIAL, primary_key=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("user", "id", "session", "kind")),
        sa.Column("message", sa.Text),
        sa.Column("at", sa.BigInteger, nullable=False),
        sa.Column("characters", sa.Integer, nullable=False),
        sa.Column("tokens", sa.Integer, nullable=False),
        sa.Column("delivered", sa.Boolean, nullable=False),
        sa.Column("level", sa.Text),
        sa.Column("items", sa.JSON, nullable=False),
        sa.Index("receipts_by_id", "user", "id", unique=True),
        sa.Index("receipts_by_session", "user", "session", "at"),
        sa.Index("receipts_by_time", "user", "at", "tokens"),
    )


def _widen_messages() -> None:
    """Copied, not altered: an old row would grow by the new columns when it is blanked."""
    flags = ("unread", "off_record")
    for name in ("by_id", *flags):
        op.drop_index(f"messages_{name}", "messages")
    op.rename_table("messages", "narrow_messages")
    narrow = sa.Table("narrow_messages", sa.MetaData(), autoload_with=op.get_bind())
    *others, words = (
        sa.Column(each.name, each.type, nullable=each.nullable) for each in narrow.columns[1:]
    )
    wide = op.create_table(
        "messages",
        sa.Column("serial", _SERIAL, primary_key=True),
        *others,
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("detail", sa.Text),
        words,
        sa.Index("messages_by_id", "user", "id", unique=True),
    )
    rows = sa.select(narrow, sa.literal("message")).order_by(narrow.c.serial)
    op.execute(wide.insert().from_select([*narrow.columns.keys(), "kind"], rows))
    op.drop_table("narrow_messages")
    for flag in flags:
        op.create_index(
            f"messages_{flag}",
            "messages",
            ["user", "serial"],
            sqlite_where=sa.text(f"{flag} = 1"),
            postgresql_where=sa.text(flag),
        )
