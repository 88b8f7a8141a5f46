"""Numbered migrations, run by Alembic in the caller's transaction."""

from pathlib import Path

from sqlalchemy import Connection, inspect, text

_FOLDER = Path(__file__).parent

#: The format that this release writes: the number of the last file in `versions`.
CURRENT_FORMAT = "0002"


def stored_format(connection: Connection) -> str | None:
    """The format of the database, or None if it is new."""
    if not inspect(connection).has_table("alembic_version"):
        return None
    found: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    return found


def upgrade(connection: Connection) -> None:
    # Alembic is slow to import, and most starts have nothing to migrate.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_FOLDER).replace("%", "%%"))
    command.upgrade(config, CURRENT_FORMAT)
