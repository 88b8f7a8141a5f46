"""Look through the stored text itself, for what is not a whole word and so is in no index."""

from sqlalchemy import Connection, select

from jiyi.store.schema import messages

#: Only so many of the newest records are read, which bounds the time that a miss takes.
_NEWEST = 50_000


def texts_holding(connection: Connection, user: str, part: str, limit: int) -> list[str]:
    """The newest texts that hold `part`, whatever the case of its Latin letters."""
    serial, text = messages.c.serial, messages.c.text
    last = connection.scalar(select(serial).order_by(serial.desc()).limit(1)) or 0
    # Joined to an empty string, the user cannot tempt the planner away from the serial's order.
    is_theirs = messages.c.user + "" == user
    query = select(text).where(serial > last - _NEWEST, text.contains(part, autoescape=True))
    return list(connection.scalars(query.where(is_theirs).order_by(serial.desc()).limit(limit)))
