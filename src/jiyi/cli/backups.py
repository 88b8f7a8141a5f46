"""Commands for backups. Those that may be needed when the store cannot be opened do not open it."""

import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

import click

from jiyi.cli import asking
from jiyi.cli.calls import Reply, absolute, call, json_option, show
from jiyi.cli.groups import ListingGroup
from jiyi.cli.printing import minute, plain
from jiyi.errors import InvalidInputError, NotFoundError
from jiyi.locales import say
from jiyi.paths import default_home

if TYPE_CHECKING:
    from jiyi.store.database import Database


@click.command()
@click.argument("path", required=False)
@json_option
def backup(path: str | None, as_json: bool) -> None:
    """Back up every user's memory: into the data folder, or to a new file or a folder."""
    reply = call("backup", path=path and absolute(path))
    show(reply, as_json, _print_taken)
    if path and not as_json:
        click.secho(say("backups.beyond_reach"), dim=True)


@click.group(cls=ListingGroup)
def backups() -> None:
    """List, verify or delete backups."""


@backups.command("list")
@json_option
def list_backups(as_json: bool) -> None:
    """List the backups in the data folder, newest first."""
    from jiyi.results.backups import Backups
    from jiyi.store.backups.folder import Folder

    show(_as_reply(Backups(Folder(default_home()).listed())), as_json, _print_backups)


@backups.command()
@click.argument("name", metavar="BACKUP")
@json_option
def verify(name: str, as_json: bool) -> None:
    """Read all of a BACKUP, given by name or by path."""
    from jiyi.mind import restoring

    with store_as_found() as database:
        show(_as_reply(restoring.verify(database.backups, name)), as_json, _print_verified)


@backups.command()
@click.argument("name")
@json_option
def delete(name: str, as_json: bool) -> None:
    """Delete a backup from the data folder."""
    reply = call("delete_backup", name=name)
    show(reply, as_json, lambda _: click.echo(say("backups.deleted", name=name)))


@click.command()
@click.argument("name", metavar="[BACKUP]", required=False)
@click.option("--yes", "-y", is_flag=True, help="Do not ask.")
@json_option
def restore(name: str | None, yes: bool, as_json: bool) -> None:
    """Put a BACKUP, by default the newest sound one, in the place of all memory.

    What was forgotten stays so, and what is replaced is kept. A running kernel may stay up.
    """
    from jiyi.mind import restoring

    with store_as_found() as database:
        if name is None:
            if (newest := restoring.newest_sound(database.backups)) is None:
                raise NotFoundError("backups.none_sound")
            name = newest.name
        if not yes:
            _confirm(_as_reply(restoring.verify(database.backups, name)))
        show(_as_reply(restoring.restore(database, name)), as_json, _print_restored)


@contextmanager
def store_as_found() -> Iterator["Database"]:
    from jiyi.store.database import Database

    with closing(Database(default_home(), as_found=True)) as database:
        yield database


def _confirm(verified: Reply) -> None:
    if not asking.has_terminal():
        raise InvalidInputError("backups.needs_yes")
    if not asking.agrees(say("backups.ask_restore"), verified, _print_verified):
        sys.exit(1)


def _as_reply(result: object) -> Reply:
    from pydantic import TypeAdapter

    reply: Reply = TypeAdapter(type(result)).dump_python(result, mode="json")
    return reply


def _print_taken(reply: Reply) -> None:
    click.echo(say("backups.taken", path=reply["path"], megabytes=reply["bytes"] / 1e6))


def _print_backups(reply: Reply) -> None:
    for each in reply["backups"]:
        reason, at = say(f"backups.{each['reason']}"), minute(each["taken_at"])
        name, size = click.style(each["name"], fg="cyan"), each["bytes"] / 1e6
        click.echo(say("backups.line", name=name, at=at, reason=reason, megabytes=size))
    if not reply["backups"]:
        click.echo(say("backups.none"))


def _print_verified(reply: Reply) -> None:
    click.echo(say("backups.sound", at=minute(reply["changed_at"] or "-"), **reply))


def _print_restored(reply: Reply) -> None:
    click.echo(say("backups.restored", **reply))
    if reply["left_out"]:
        click.echo(say("backups.left_out", **reply))
    if reply["modes_kept"]:
        click.echo(say("backups.modes_kept", folders=", ".join(map(plain, reply["modes_kept"]))))
    if replaced := reply["replaced"]:
        click.echo(say(f"backups.kept_{replaced['reason']}", **replaced))


COMMANDS: list[click.Command] = [backup, backups, restore]
