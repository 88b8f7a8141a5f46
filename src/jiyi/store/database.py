"""The store's file: its connections, its transactions, and putting a copy in its place."""

import secrets
import shutil
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock
from sqlalchemy import URL, Connection, create_engine, delete, event, false

from jiyi.errors import StoreError
from jiyi.paths import make_private_folder, open_private
from jiyi.results.backups import Backup, Reason
from jiyi.store import migrations
from jiyi.store.backups.folder import Folder
from jiyi.store.backups.taking import take
from jiyi.store.connections import (
    PATIENCE_SECONDS,
    beside,
    connected_to,
    damage_in,
    driver_of,
    leave_no_traces,
)
from jiyi.store.faults import DamageError, translated_errors
from jiyi.store.schema import derived

FILE_NAME = "memory.db"
#: The bytes of a file's header that say it has a write-ahead log.
_FORMAT_VERSIONS, _WAL_VERSIONS = slice(18, 20), b"\2\2"


class Database:
    """One SQLite file, which any number of threads and processes may share."""

    def __init__(self, home: Path, *, as_found: bool = False) -> None:
        """`as_found`, it is not migrated and may be damaged: fit only to check or to replace."""
        self.path = home / FILE_NAME
        self.backups = Folder(home)
        self._engine = create_engine(
            URL.create("sqlite", database=str(self.path)),
            # Transactions are begun by hand: the driver would start them too late for DDL.
            connect_args={"isolation_level": None, "timeout": PATIENCE_SECONDS},
            hide_parameters=True,
            max_overflow=-1,
            pool_use_lifo=True,  # a write empties the page cache of every other connection
        )
        event.listen(self._engine, "connect", _configure)
        self._thread_lock = threading.RLock()
        self._process_lock = FileLock(
            home / "write.lock",
            timeout=PATIENCE_SECONDS,
            poll_interval=0.002,
            mode=0o600,
            thread_local=False,
        )
        self._raw_files = ExitStack()
        self._create()
        try:
            if as_found:
                with suppress(DamageError):
                    self._stored_format()
            else:
                self._migrate()
        except StoreError:
            self._let_go()
            raise

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """One consistent view of the store."""
        with self._connected() as connection:
            driver_of(connection).execute("BEGIN")
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """One transaction, which is on the disk when the block ends."""
        with self._connected() as connection, self.sole_writer(), connection.begin():
            driver_of(connection).execute("BEGIN IMMEDIATE")
            yield connection

    @contextmanager
    def sole_writer(self) -> Iterator[None]:
        """Whoever needs the backups' lock too takes that one first."""
        # SQLite before 3.51.3 can corrupt a WAL database when a write races a checkpoint.
        with translated_errors(self.path), self._thread_lock, self._process_lock:
            yield

    def scrub(self) -> None:
        """Empty the write-ahead log, which still holds earlier versions of blanked rows."""
        # A backup that is being copied is a reader, for which no writer should have to wait.
        with self.backups.locked(), self._connected() as connection, self.sole_writer():
            if connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar():
                raise StoreError("errors.scrub_blocked", path=self.path)

    def compact(self) -> None:
        """Give back the space of blanked data. The file is written afresh, so nothing remains."""
        with self._connected() as connection, self.sole_writer():
            connection.execute(delete(derived).where(derived.c.live == false()))
            connection.exec_driver_sql("VACUUM")
        self.scrub()

    def damage(self) -> list[str]:
        with self.reading() as connection:
            return damage_in(connection)

    def preserve(self, reason: Reason) -> Backup:
        """Keep the store as it is: as a backup or, if it is damaged, byte for byte."""
        with self.backups.locked(), self.sole_writer():
            with suppress(DamageError):
                return take(self.backups, self.reading, reason)
            target = self.backups.path_for("damaged")
            with self.backups.draft_of(target) as draft:
                _copy(self._raw_file(), draft)
                with suppress(FileNotFoundError), beside(self.path, "wal").open("rb") as log:
                    _copy(log, beside(target, "wal"))
                return self.backups.publish(draft, target, "damaged")

    def replace_with(self, copy: Connection) -> None:
        """Write `copy` into this very file, so that whoever has it open goes on with the copy."""
        with self.sole_writer():
            self._engine.dispose()
            self._create()
            try:
                self._write_pages(copy)
            except DamageError:
                # SQLite cannot open it, even to overwrite it. Nor would it tell other processes
                # of bytes that it did not write itself, so the pages are written twice.
                self._write_bytes(copy)
                self._write_pages(copy)

    def close(self) -> None:
        with self.sole_writer():  # the last close checkpoints
            self._let_go()

    def _create(self) -> None:
        with translated_errors(self.path):
            make_private_folder(self.path.parent)
            if not self.path.exists():
                self.path.touch(mode=0o600)  # SQLite's side files copy these permissions

    def _let_go(self) -> None:
        self._engine.dispose()
        self._raw_files.close()

    def _migrate(self) -> None:
        if self._stored_format() == migrations.CURRENT_FORMAT:
            return
        with self.backups.locked(), self.sole_writer():
            if self._stored_format() not in (None, migrations.CURRENT_FORMAT):
                self.preserve("migration")
            with self._connected() as connection:
                connection.exec_driver_sql("PRAGMA journal_mode=WAL")
            with self.writing() as connection:
                migrations.upgrade(connection)

    def _stored_format(self) -> str | None:
        # Closing a writable connection would fold a crashed newer version's log into its store.
        has_log = beside(self.path, "wal").exists()
        turn = nullcontext() if has_log else self.sole_writer()
        with turn, connected_to(self.path, "mode=ro" if has_log else "mode=rw") as connection:
            found = migrations.stored_format(connection)
        if found is not None and found > migrations.CURRENT_FORMAT:
            raise StoreError("errors.store_newer", path=self.path, found=found)
        return found

    def _write_pages(self, copy: Connection) -> None:
        def unless_busy(status: int, _remaining: int, _total: int) -> None:
            if status == sqlite3.SQLITE_BUSY:  # the driver would wait for ever
                raise StoreError("errors.store_busy", path=self.path)

        # Not one of the pool's, which read the schema as they open.
        with connected_to(self.path) as connection:
            driver_of(copy).backup(driver_of(connection), progress=unless_busy)
            connection.exec_driver_sql("PRAGMA journal_mode=WAL")
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def _write_bytes(self, copy: Connection) -> None:
        # By this number, other processes know that the tables have moved.
        copy.exec_driver_sql(f"PRAGMA schema_version={secrets.randbits(30)}")
        image = bytearray(driver_of(copy).serialize())
        image[_FORMAT_VERSIONS] = _WAL_VERSIONS
        file = self._raw_file()
        file.write(image)
        file.truncate()
        file.flush()

    def _raw_file(self) -> BinaryIO:
        """It stays open: on POSIX, closing a file drops this process's SQLite locks on it."""
        return self._raw_files.enter_context(self.path.open("r+b"))

    @contextmanager
    def _connected(self) -> Iterator[Connection]:
        with translated_errors(self.path), self._engine.connect() as connection:
            yield connection


def _configure(driver: sqlite3.Connection, _record: object) -> None:
    driver.execute("PRAGMA synchronous=FULL")
    leave_no_traces(driver)


def _copy(source: BinaryIO, target: Path) -> None:
    with open(target, "wb", opener=open_private) as file:
        shutil.copyfileobj(source, file)
