"""Read a backup into memory, where it can be checked and changed without touching any disk."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Connection

from jiyi.errors import StoreError
from jiyi.locales import say
from jiyi.store import migrations
from jiyi.store.backups import checksum
from jiyi.store.connections import beside, connected_to, damage_in, driver_of
from jiyi.store.faults import DamageError


@contextmanager
def staged(path: Path) -> Iterator[Connection]:
    """A sound copy of the file, in today's format."""
    with connected_to(path, "mode=memory") as copy:
        with connected_to(path, _least_access(path)) as file:
            file.exec_driver_sql("SELECT count(*) FROM sqlite_master").scalar()  # waits, or fails
            driver_of(file).backup(driver_of(copy))
        _check(copy, path)
        checksum.drop(driver_of(copy))
        if migrations.stored_format(copy) != migrations.CURRENT_FORMAT:
            migrations.upgrade(copy)
        yield copy


def _least_access(path: Path) -> str:
    if beside(path, "journal").exists():  # of a blanking that was cut short, to be rolled back
        return "mode=rw"
    # SQLite would otherwise leave side files beside a plain copy of the store.
    return "mode=ro" if beside(path, "wal").exists() else "mode=ro&immutable=1"


def _check(copy: Connection, path: Path) -> None:
    if damage := damage_in(copy):
        raise DamageError(path, damage[0])
    found = migrations.stored_format(copy)
    if found is None or not found.isdigit() or not int(found):
        raise DamageError(path, say("backups.no_store"))
    if found > migrations.CURRENT_FORMAT:
        raise StoreError("errors.store_newer", path=path, found=found)
    if checksum.is_wrong(driver_of(copy)):
        raise DamageError(path, say("backups.wrong_checksum"))
