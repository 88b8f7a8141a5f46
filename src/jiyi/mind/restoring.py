"""Check a backup and put it in the store's place. It needs no store that can be opened."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sqlalchemy import Connection, select

from jiyi.clock import now, to_micros
from jiyi.errors import InvalidInputError, JiyiError, NotFoundError
from jiyi.mind.carrying import carry_over
from jiyi.mind.mind import Mind
from jiyi.mind.sweeping import Sweeper
from jiyi.paths import as_typed, local_path
from jiyi.results.backups import Backup, Restored, Verified
from jiyi.store import derived, log, messages, migrations
from jiyi.store.backups import safeguards
from jiyi.store.backups.daily import lifetime_of
from jiyi.store.backups.folder import Folder
from jiyi.store.backups.safeguards import Entry, User
from jiyi.store.backups.staging import staged
from jiyi.store.connections import damage_in
from jiyi.store.database import Database
from jiyi.store.faults import DamageError, judging_values
from jiyi.store.schema import metadata


def verify(folder: Folder, backup: str) -> Verified:
    path = _located(folder, backup)
    with folder.locked(), _examined(path) as (copy, _):
        lifetime = lifetime_of(copy)
        return Verified(as_typed(str(path)), _records_in(copy), lifetime and lifetime[1])


def restore(database: Database, backup: str) -> Restored:
    """Nothing is replaced until the backup has proved sound and the store has been preserved."""
    path, sweeper = _located(database.backups, backup), Sweeper(database)
    if path.samefile(database.path):
        raise InvalidInputError("backups.is_the_store", path=path)
    with database.backups.locked(), _examined(path) as (copy, minds), database.sole_writer():
        lifetime = lifetime_of(copy)
        entries = sweeper.safeguards.with_those_of(_still_readable(database))
        copy.exec_driver_sql("BEGIN")
        left_out, modes = carry_over(copy, minds, entries, lambda *x: _live_in(database, *x))
        for user in {*minds, *(each.user for each in safeguards.only(User, entries))}:
            log.append(copy, user, _unheard_of(database, copy, user), "rebuilt", [])
        copy.commit()
        copy.exec_driver_sql("VACUUM")  # a copy from elsewhere may have words between its rows
        replaced = _preserved(database)
        database.replace_with(copy)
        entries = sweeper.safeguards.with_those_of(safeguards.in_store(copy))
        sweeper.sweep(entries, {})
        changed_at = lifetime and lifetime[1]
        return Restored(
            as_typed(str(path)), _records_in(copy), changed_at, left_out, modes, replaced
        )


def newest_sound(folder: Folder) -> Backup | None:
    """What a restore replaced is passed over: the owner did not want it."""
    for backup in folder.listed():
        if backup.reason not in ("replaced", "damaged"):
            with suppress(JiyiError):
                verify(folder, backup.name)
                return backup
    return None


def check(database: Database) -> None:
    """Raise `DamageError` unless the store would pass as a backup."""
    with database.reading() as store:
        if damage := damage_in(store):
            raise DamageError(database.path, damage[0])
        if migrations.stored_format(store) == migrations.CURRENT_FORMAT:
            _minds_in(store, database.path)


def _minds_in(connection: Connection, path: Path) -> dict[str, Mind]:
    """Read every user's memory as a start would, which is the last proof that it is sound."""
    with judging_values(path):
        for table in metadata.tables.values():
            connection.execute(select(table).limit(1)).all()
        lifetime_of(connection)
        users = derived.count_by_user(connection, derived.ANALYSIS)
        minds = {user: Mind(user, None) for user in users}
        for mind in minds.values():
            mind.catch_up(connection)
    return minds


def _located(folder: Folder, backup: str) -> Path:
    """A name in the folder of backups, or else a path."""
    is_own = any(each.name == backup for each in folder.listed())
    with suppress(OSError, RuntimeError):
        path = folder.path / backup if is_own else local_path(backup).expanduser().absolute()
        if path.is_file():
            return path
    raise NotFoundError("backups.not_found", backup=backup)


@contextmanager
def _examined(path: Path) -> Iterator[tuple[Connection, dict[str, Mind]]]:
    try:
        with staged(path) as copy:
            yield copy, _minds_in(copy, path)
    except DamageError as error:
        if error.path != path:
            raise
        raise InvalidInputError("backups.unsound", path=path, cause=error.cause) from error


def _records_in(copy: Connection) -> int:
    return sum(derived.count_by_user(copy, derived.ANALYSIS).values())


@contextmanager
def _warily(database: Database) -> Iterator[Connection]:
    with judging_values(database.path), database.reading() as store:
        yield store


def _still_readable(database: Database) -> list[Entry]:
    with suppress(DamageError), _warily(database) as store:
        return safeguards.in_store(store)
    return []


def _live_in(database: Database, user: str, ids: list[str]) -> set[str]:
    with suppress(DamageError), _warily(database) as store:
        return {record.id for record in messages.by_id(store, user, ids)}
    return set()


def _unheard_of(database: Database, copy: Connection, user: str) -> int:
    """An event's number beyond what any process has reached. A lost store cannot say what that
    is, but it has had fewer events than the clock has had microseconds."""
    numbers = [to_micros(now()), log.last_number(copy, user)]
    with suppress(DamageError), _warily(database) as store:
        numbers.append(int(log.last_number(store, user)))
    return max(numbers) + 1


def _preserved(database: Database) -> Backup | None:
    with suppress(DamageError), _warily(database) as store:
        if lifetime_of(store) is None and not damage_in(store):
            return None
    return database.preserve("replaced") if database.path.stat().st_size else None
