"""Take a backup of a store that is in use, at once or in small steps."""

import os
from collections.abc import Callable, Generator, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from sqlalchemy import Connection

from jiyi.errors import StoreError
from jiyi.results.backups import Backup, Reason
from jiyi.store.backups import checksum
from jiyi.store.backups.folder import Folder
from jiyi.store.connections import connected_to, damage_in, driver_of
from jiyi.store.faults import DamageError

Reading = Callable[[], AbstractContextManager[Connection]]

_PAGES_AT_ONCE = 256
_INSTRUCTIONS_AT_ONCE = 500_000


class GivenUpError(Exception):
    """The process is closing, or something was forgotten that the unfinished copy held."""


def take(folder: Folder, reading: Reading, reason: Reason, target: Path | None = None) -> Backup:
    with folder.locked():
        return next(filter(None, steps(folder, reading, reason, target)))


def steps(
    folder: Folder,
    reading: Reading,
    reason: Reason,
    target: Path | None = None,
    must_stop: Callable[[], bool] = lambda: False,
) -> Generator[Backup | None, None, None]:
    """The last step gives the backup. Nothing is held between steps, so nobody waits for them.

    Copying and checking the pages are long steps, but SQLite's, which leave Python to others.
    """
    target = target or folder.path_for(reason)
    with folder.draft_of(target) as draft:
        with folder.locked():
            folder.drop_unfinished()
            _copy_pages(reading, draft, must_stop)
        yield None
        with _opened(folder, draft) as copy:
            _check_pages(copy, folder.path.parent, must_stop)
            parts = list(checksum.parts(driver_of(copy)))
        total = 0
        for part in parts:
            yield None
            with _opened(folder, draft) as copy:
                total += checksum.sum_of(driver_of(copy), [part])
        with folder.locked():
            with _opened(folder, draft) as copy:
                checksum.record(driver_of(copy), total)
            backup = folder.publish(draft, target, reason)
    yield backup


def _copy_pages(reading: Reading, draft: Path, must_stop: Callable[[], bool]) -> None:
    def after_some(*_: int) -> None:
        # Bit by bit, or a turn's own write would queue behind the whole file.
        os.fsync(file.fileno())
        if must_stop():
            raise GivenUpError

    with connected_to(_created(draft)) as copy, draft.open("r+b") as file, reading() as store:
        copy.exec_driver_sql("PRAGMA journal_mode=OFF")
        # A read pins the snapshot. Without it, each write would make the copy start again.
        store.exec_driver_sql("SELECT count(*) FROM sqlite_master").scalar()
        driver_of(store).backup(driver_of(copy), pages=_PAGES_AT_ONCE, progress=after_some)
    with connected_to(draft) as copy:
        copy.exec_driver_sql("PRAGMA journal_mode=DELETE")  # one file, to be copied anywhere


def _check_pages(copy: Connection, home: Path, must_stop: Callable[[], bool]) -> None:
    """A copy of a damaged store must not push out a sound one."""
    driver_of(copy).set_progress_handler(must_stop, _INSTRUCTIONS_AT_ONCE)
    try:
        damage = damage_in(copy)
    finally:
        if must_stop():
            raise GivenUpError
    if damage:
        raise DamageError(home, damage[0])


def _created(draft: Path) -> Path:
    try:
        draft.touch(mode=0o600)
    except OSError as error:
        raise StoreError("errors.file_unwritable", path=draft.parent, cause=error) from error
    return draft


@contextmanager
def _opened(folder: Folder, draft: Path) -> Iterator[Connection]:
    with folder.locked():
        if not draft.exists():
            raise GivenUpError
        with connected_to(draft) as copy:
            yield copy
