"""Commands that take Jiyi out of a host, or off the machine."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from jiyi.cli import asking
from jiyi.cli.calls import connected
from jiyi.cli.exchange import with_bar
from jiyi.cli.hosts import TITLES, host_named
from jiyi.cli.migration import remind_of_switches
from jiyi.errors import HostError, InvalidInputError, KernelError
from jiyi.locales import say
from jiyi.paths import default_home

if TYPE_CHECKING:
    from jiyi.cli.remains import Remains


@click.command()
@click.argument("host", required=False, type=click.Choice(list(TITLES)))
@click.option("--all", "everywhere", is_flag=True, help="Every host; lists what remains.")
@click.option("--purge", is_flag=True, help="With --all: erase what remains, except exports.")
@click.option("--yes", "-y", is_flag=True, help="Ask nothing, and make no export.")
def uninstall(host: str | None, everywhere: bool, purge: bool, yes: bool) -> None:
    """Take Jiyi out of a host, or all. Your memories stay."""
    if everywhere == bool(host) or (purge and not everywhere):
        raise click.UsageError("Name one host, or give --all. --purge needs --all.")
    if host is None:
        _leave(default_home(), purge=purge, yes=yes)
        return
    area = "cli" if host == "dsh" else "agents"
    outcome = "uninstalled" if host_named(host).uninstall() else "was_not_installed"
    click.echo(say(f"{area}.{outcome}", host=TITLES[host], data=default_home()))
    if host == "dsh":
        remind_of_switches()


def _leave(home: Path, *, purge: bool, yes: bool) -> None:
    from jiyi.cli.remains import has_store, survey

    if purge and not (yes or asking.has_terminal()):
        raise InvalidInputError("install.needs_yes")
    are_unwired = [_unwire(name, home) for name in TITLES]
    is_in_use = _stop_kernel(home)
    if not all(are_unwired):
        sys.exit(1)
    remind_of_switches()
    if purge and is_in_use:
        raise KernelError("install.in_use")
    if has_store(home) and not yes:
        _offer_export()
    remains = survey(home)
    _print_remains(remains)
    erasable = [each for each in remains if each.kind != "exports"]
    if erasable and not purge:
        click.echo(say("install.how_to_purge"))
    elif erasable:
        if not (yes or click.confirm(say("install.ask_purge"))):
            sys.exit(1)
        _purge(erasable)


def _unwire(name: str, home: Path) -> bool:
    """False if the host's files cannot be edited, which holds up no other host."""
    host = host_named(name)
    try:
        wired = host.wired_home()
        if host.uninstall():
            click.echo(say("install.unwired", host=TITLES[name]))
    except HostError as error:
        click.secho(str(error), fg="red", err=True)
        return False
    if wired and wired.resolve() != home.resolve():
        click.secho(say("install.other_home", host=TITLES[name], path=wired), fg="yellow")
    return True


def _stop_kernel(home: Path) -> bool:
    """Whether a host was still holding it, and so would start another."""
    from jiyi.kernel.client import find_kernel, stop_kernel

    kernel = find_kernel(home)
    if kernel is None:
        return False
    holders = stop_kernel(home, kernel)
    click.echo(say("install.kernel_stopped"))
    return holders > 0


def _offer_export() -> None:
    if not asking.has_terminal():
        click.echo(say("install.how_to_export"))
    elif click.confirm(say("install.ask_export"), default=True):
        with connected(is_bulk=True) as call:
            click.echo(say("exchange.exported", **with_bar(call, "export")))


def _print_remains(remains: list["Remains"]) -> None:
    from rich.filesize import decimal

    click.echo(say("install.remains" if remains else "install.nothing_remains"))
    for each in remains:
        click.echo(say(f"install.{each.kind}", path=each.folder, size=decimal(each.size)))


def _purge(erasable: list["Remains"]) -> None:
    for each in erasable:
        each.remove()
    stuck = [each.folder for each in erasable if any(path.exists() for path in each.paths)]
    for folder in (each.folder for each in erasable if each.folder.exists()):
        key = "install.stuck" if folder in stuck else "install.not_ours"
        click.secho(say(key, path=folder), fg="yellow")
    if stuck:
        sys.exit(1)
    click.echo(say("install.purged"))
