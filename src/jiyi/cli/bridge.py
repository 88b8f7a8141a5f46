"""Commands for the Hindsight bridge."""

import sys
from typing import Any

import click

from jiyi.cli import asking, calls
from jiyi.cli.calls import Reply, call, json_option, show, user_option, workspace_option
from jiyi.cli.groups import ListingGroup
from jiyi.cli.printing import plain
from jiyi.errors import InvalidInputError
from jiyi.locales import say


@click.group(cls=ListingGroup, default="status")
def hindsight() -> None:
    """Share memory with a Hindsight server."""


@hindsight.command()
@user_option
@json_option
def status(user: str | None, as_json: bool) -> None:
    """Show what is connected, and what Hindsight's own configuration names."""
    show(call("hindsight", user=user, workspace=calls.absolute(".")), as_json, _print_bridge)


@hindsight.command()
@click.argument("address", required=False)
@click.option("--bank", help="[default: the one in Hindsight's own configuration]")
@click.option("--token-stdin", is_flag=True, help="Read a token from standard input.")
@workspace_option("Keep the bank to this project.")
@click.option("--pull-on-start", is_flag=True, help="Pull whenever the kernel starts.")
@click.option("--query", "queries", multiple=True, help="What to pull then; may be repeated.")
@user_option
@json_option
def connect(token_stdin: bool, as_json: bool, **arguments: Any) -> None:
    """Switch the bridge on. No memory is sent yet.

    Without an ADDRESS, the one in Hindsight's own configuration is shown for you to confirm.
    """
    with calls.connected() as call:
        if not (arguments["address"] and arguments["bank"]):
            here = arguments["workspace"] or calls.absolute(".")
            arguments = _completed(
                arguments, call("hindsight", user=arguments["user"], workspace=here)
            )
        token = _token() if token_stdin else None
        show(call("connect_hindsight", token=token, **arguments), as_json, _print_bridge)


@hindsight.command()
@click.option("--withdraw", is_flag=True, help="First take back all that was pushed.")
@user_option
@json_option
def disconnect(as_json: bool, **arguments: Any) -> None:
    """Switch the bridge off. Erasures no longer follow."""
    show(call("disconnect_hindsight", **arguments), as_json, _print_bridge)


@hindsight.command()
@click.argument("ids", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="All facts and conclusions.")
@click.option("--messages", is_flag=True, help="With --all: the conversations too.")
@user_option
@json_option
def push(ids: tuple[str, ...], everything: bool, as_json: bool, **arguments: Any) -> None:
    """Send the records with these IDS, or --all. Exits with 1 if one of them may not leave."""
    if everything == bool(ids):
        raise InvalidInputError("bridge.ids_or_all")
    reply = call("push_hindsight", ids=ids or None, **arguments)
    show(reply, as_json, _print_pushed)
    sys.exit(bool(reply["refused"]))


@hindsight.command()
@click.argument("queries", nargs=-1)
@click.option("--limit", "-n", type=int, help="The best for each query, or else the newest.")
@user_option
@json_option
def pull(as_json: bool, **arguments: Any) -> None:
    """Store what the bank recalls for each of the QUERIES, or else all that it has."""
    reply = call("pull_hindsight", **arguments)
    show(reply, as_json, lambda _: click.echo(say("bridge.pulled", **reply)))


def _completed(arguments: Reply, bridge: Reply) -> Reply:
    """An address that the owner has not typed is one that they have to see and confirm."""
    suggested = bridge["suggested"]
    if suggested is None:
        raise InvalidInputError("bridge.nothing_suggested", cause=bridge["error"] or "")
    names = ("address",) if arguments["bank"] else ("address", "bank", "workspace")
    completed = arguments | {name: arguments[name] or suggested[name] for name in names}
    if not arguments["address"]:
        if not asking.has_terminal():
            raise InvalidInputError("bridge.cannot_ask", address=suggested["address"])
        if not asking.agrees(say("bridge.ask"), completed, lambda x: click.echo(_bank(x))):
            sys.exit(1)
    return completed


def _token() -> str:
    """Not an argument, which the shell's history and the list of processes would show."""
    if asking.has_terminal():
        return str(click.prompt(say("bridge.token"), hide_input=True, err=True)).strip()
    return calls.text_argument(None, None, ("-",))


def _bank(bank: Reply) -> str:
    place = plain(bank["workspace"] or say("bridge.everywhere"))
    return say("bridge.bank", address=bank["address"], bank=plain(bank["bank"]), place=place)


def _print_bridge(reply: Reply) -> None:
    if connected := reply["connected"]:
        click.echo(say("bridge.connected", place=_bank(connected), **connected))
        if connected["pull_on_start"]:
            click.echo(say("bridge.pulls_on_start"))
    else:
        click.echo(say("bridge.off"))
        if reply["suggested"] and reply["suggested"]["bank"]:
            click.echo(say("bridge.suggested", place=_bank(reply["suggested"])))
    for earlier in reply["earlier"]:
        click.echo(say("bridge.earlier", place=_bank(earlier), **earlier))
    if reply["error"]:
        click.secho(reply["error"], fg="red")


def _print_pushed(reply: Reply) -> None:
    click.echo(say("bridge.pushed", **reply))
    if reply["refused"]:
        click.secho(say("bridge.refused", ids=", ".join(map(plain, reply["refused"]))), fg="red")


COMMANDS: list[click.Command] = [hindsight]
