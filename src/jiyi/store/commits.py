"""The writes that were made under an idempotency key, with what each answered: ids, never text."""

from sqlalchemy import Connection, insert, select

from jiyi.store.schema import commits


def find(connection: Connection, user: str, key: str) -> list[str] | None:
    query = select(commits.c.outcome).where(commits.c.user == user, commits.c.key == key)
    outcome: list[str] | None = connection.scalar(query)
    return outcome


def add(connection: Connection, user: str, key: str, outcome: list[str]) -> None:
    connection.execute(insert(commits), {"user": user, "key": key, "outcome": outcome})
