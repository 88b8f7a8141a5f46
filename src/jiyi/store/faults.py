"""Driver errors become `StoreError` here and nowhere else."""

import sqlite3
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import Timeout
from sqlalchemy.exc import DBAPIError

from jiyi.errors import StoreError

#: With the plain error, SQLite reports a table or a column that is missing. Python's own
#: complaint, about text that is not UTF-8, has no code.
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
_PRIMARY_CODE = 0xFF
_BAD_SCHEMA = "malformed database schema"


class DamageError(StoreError):
    """The fault is in the file's content, and not with the disk or another process."""

    def __init__(self, path: Path, cause: object) -> None:
        super().__init__("errors.store_failed", path=path, cause=cause)
        self.path = path
        self.cause = str(cause)


@contextmanager
def translated_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except Timeout as error:
        raise StoreError("errors.store_busy", path=path) from error
    except DBAPIError as error:
        raise _failure(path, error.orig) from error
    except (sqlite3.Error, OSError) as error:
        raise _failure(path, error) from error
    except UnicodeDecodeError as error:
        # The driver chokes on SQLite's complaint, if that quotes a damaged schema.
        if not error.object.startswith(_BAD_SCHEMA.encode()):
            raise
        raise DamageError(path, _BAD_SCHEMA) from error


@contextmanager
def judging_values(path: Path) -> Iterator[None]:
    """Around the reading of rows whose pages may be sound although their values are not."""
    try:
        yield
    except (ValueError, LookupError, TypeError, OverflowError, struct.error) as error:
        raise DamageError(path, type(error).__name__) from error


def _failure(path: Path, cause: BaseException | None) -> StoreError:
    code = getattr(cause, "sqlite_errorcode", None)
    if code is None and isinstance(cause, sqlite3.OperationalError):
        return DamageError(path, "invalid UTF-8")  # the message would quote the text
    if code is not None and code & _PRIMARY_CODE in _DAMAGE:
        return DamageError(path, cause)
    return StoreError("errors.store_failed", path=path, cause=cause)
