"""What the store's connections share with those to its copies."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

from sqlalchemy import Connection, NullPool, create_engine

from jiyi.store.faults import translated_errors

PATIENCE_SECONDS = 30


@contextmanager
def connected_to(path: Path, options: str = "mode=rw") -> Iterator[Connection]:
    """A connection of its own to a file that exists. Transactions are begun by hand."""

    def connect() -> sqlite3.Connection:
        address = f"file:{quote(bytes(path), safe='')}?{options}"
        driver = sqlite3.connect(address, PATIENCE_SECONDS, isolation_level=None, uri=True)
        leave_no_traces(driver)
        return driver

    engine = create_engine("sqlite://", creator=connect, poolclass=NullPool, hide_parameters=True)
    with translated_errors(path), engine.connect() as connection:
        yield connection


def leave_no_traces(driver: sqlite3.Connection) -> None:
    driver.execute("PRAGMA secure_delete=ON")
    driver.execute("PRAGMA temp_store=MEMORY")  # no copy of anything outside the data folder


def driver_of(connection: Connection) -> sqlite3.Connection:
    driver = connection.connection.driver_connection
    assert isinstance(driver, sqlite3.Connection)
    return driver


def damage_in(connection: Connection) -> list[str]:
    """What SQLite's integrity check finds wrong, if anything."""
    findings = connection.exec_driver_sql("PRAGMA integrity_check(5)").scalars()
    return [finding for finding in findings if finding != "ok"]


def beside(path: Path, ending: str) -> Path:
    """One of SQLite's side files."""
    return path.with_name(f"{path.name}-{ending}")
