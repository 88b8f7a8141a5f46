"""Commands that say where and when memory works."""

from typing import Any

import click

from jiyi.cli import calls
from jiyi.cli.calls import Reply, call, json_option, show, user_option
from jiyi.cli.groups import ListingGroup
from jiyi.cli.printing import plain, print_heading
from jiyi.locales import say
from jiyi.paths import local_path


@click.command()
@click.argument("workspace", metavar="FOLDER", callback=calls.absolute_folder)
@click.argument("mode", type=click.Choice(["open", "work_only", "sealed", "off"]))
@user_option
@json_option
def workspace(as_json: bool, **arguments: Any) -> None:
    """Open, seal or switch off a folder.

    \b
    open       it receives both work and life
    work_only  it receives work only
    sealed     nothing that is said there leaves it
    off        nothing is stored or recalled there
    """
    show(call("set_workspace", **arguments), as_json, _print_mode)


@click.group(cls=ListingGroup)
def workspaces() -> None:
    """List, move and merge workspaces."""


@workspaces.command("list")
@user_option
@json_option
def list_workspaces(as_json: bool, **arguments: Any) -> None:
    """List those that have memory or a mode."""
    show(call("workspaces", **arguments), as_json, _print_workspaces)


@workspaces.command()
@click.argument("source", callback=calls.absolute_folder)
@click.argument("target", callback=calls.absolute_folder)
@user_option
@json_option
def move(as_json: bool, **arguments: Any) -> None:
    """Give TARGET the memory of SOURCE, beside its own."""
    show(call("move_workspace", **arguments), as_json, _print_moved)


workspaces.add_command(move, "merge")


@click.command()
@click.argument("session")
@user_option
@json_option
def pause(as_json: bool, **arguments: Any) -> None:
    """Store and recall nothing in the conversation SESSION."""
    show(call("pause", **arguments), as_json, _print_pause)


@click.command()
@click.argument("session")
@user_option
@json_option
def resume(as_json: bool, **arguments: Any) -> None:
    """End the pause of the conversation SESSION."""
    show(call("resume", **arguments), as_json, _print_pause)


def _name(key: str) -> str:
    """As it has to be typed."""
    return plain(key if local_path(key).is_absolute() else calls.KEY_PREFIX + key)


def _print_mode(reply: Reply) -> None:
    click.echo(say(f"cli.mode_{reply['mode']}", workspace=_name(reply["workspace"])))


def _print_moved(reply: Reply) -> None:
    click.echo(say("owner.moved", workspace=_name(reply["workspace"])))
    if reply["mode"] != "open":
        _print_mode(reply)


def _print_workspaces(reply: Reply) -> None:
    for each in reply["workspaces"]:
        used = each["last_used"] and say("owner.last_used", day=each["last_used"][:10])
        gone = not each["exists"] and say("owner.gone")
        notes = [each["mode"], say("owner.records", count=each["records"]), used, gone]
        print_heading(_name(each["workspace"]), notes)
    if any(each["records"] and not each["exists"] for each in reply["workspaces"]):
        click.secho(say("owner.how_to_move"), dim=True)
    if not reply["workspaces"]:
        click.echo(say("owner.no_workspaces"))


def _print_pause(reply: Reply) -> None:
    key = "owner.paused" if reply["paused"] else "owner.resumed"
    click.echo(say(key, session=plain(reply["session"])))


COMMANDS: list[click.Command] = [workspace, workspaces, pause, resume]
