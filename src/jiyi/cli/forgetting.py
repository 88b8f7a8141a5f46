"""Commands that put records away, or erase them."""

import sys
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import click

from jiyi.cli import asking, calls
from jiyi.cli.calls import Call, Reply, call, json_option, show, user_option
from jiyi.cli.printing import print_hits, print_preview
from jiyi.errors import InvalidInputError, StaleError
from jiyi.locales import say

Decorator = Callable[[Callable[..., None]], Callable[..., None]]

_CONDITIONS = ("query", "workspace", "since", "until")

_dry_run_option = click.option("--dry-run", is_flag=True, help="Only show what would go.")
_yes_option = click.option("--yes", "-y", is_flag=True, help="Do not ask.")
_ids_argument = click.argument("ids", nargs=-1, callback=lambda _context, _name, ids: ids or None)


def _together(*parameters: Decorator) -> Decorator:
    return lambda command: reduce(lambda inner, outer: outer(inner), reversed(parameters), command)


_place_and_time_options = _together(
    calls.workspace_option("What was said in this workspace and below it."),
    click.option("--since", metavar="TIME", help="What was said from then on."),
    click.option("--until", metavar="TIME", help="What was said before then."),
)
_selecting = _together(
    _ids_argument,
    click.option("--query", "-q", help="What has all these words."),
    _place_and_time_options,
    _dry_run_option,
    _yes_option,
    user_option,
    json_option,
)


@click.command()
@_selecting
def forget(as_json: bool, **arguments: Any) -> None:
    """Erase records for good.

    It takes IDS, and what meets all the other conditions. With any of those, it first shows what
    would go, and asks. Exits with 1 if an id names nothing, or nothing is selected.
    """
    reply = _take("forget", as_json=as_json, **arguments)
    _report(reply, as_json, "cli.erased", reply["erased"], _asked(arguments))


@click.command()
@_selecting
def archive(as_json: bool, **arguments: Any) -> None:
    """Put records out of reach, until `unarchive`.

    It selects and asks as `forget` does.
    """
    reply = _take("archive", as_json=as_json, **arguments)
    _report(reply, as_json, "owner.put_away", len(reply["ids"]), _asked(arguments))


@click.command()
@_ids_argument
@_place_and_time_options
@user_option
@json_option
def unarchive(as_json: bool, **arguments: Any) -> None:
    """Bring archived records back.

    `jiyi records KIND --state archived` lists them.
    """
    reply = call("unarchive", **arguments)
    _report(reply, as_json, "owner.brought_back", len(reply["ids"]), _asked(arguments))


@click.command()
@click.argument("session")
@_dry_run_option
@_yes_option
@user_option
@json_option
def undo(dry_run: bool, yes: bool, as_json: bool, **arguments: Any) -> None:
    """Erase the last turn of the conversation SESSION."""
    with calls.connected() as call:
        look = partial(call, "last_turn", **arguments)
        if dry_run:
            show(look(), as_json, print_hits)
            return
        if not yes and (saved := look())["hits"]:
            _confirm("forget", saved, print_hits, look)
        reply = call("undo", **arguments)
    _report(reply, as_json, "cli.erased", reply["erased"], None)


def _take(operation: str, *, dry_run: bool, yes: bool, as_json: bool, **selection: Any) -> Reply:
    with calls.connected(with_encoder=selection["query"] is not None) as call:
        if dry_run:
            preview = call("preview", **selection)
            show(preview, as_json, print_preview)
            sys.exit(0 if preview["counts"] else 1)
        if _has_conditions(selection) and not yes:
            selection = _agreed(call, operation, selection)
        return call(operation, **selection)


def _agreed(call: Call, operation: str, selection: dict[str, Any]) -> dict[str, Any]:
    look = partial(call, "preview", **selection)
    preview = look()
    if preview["counts"]:
        _confirm(operation, preview, print_preview, look)
    return selection | {"expect": preview["checksum"]} if operation == "forget" else selection


def _confirm(
    operation: str, shown: Reply, for_people: Callable[[Reply], None], look: Callable[[], Reply]
) -> None:
    if not asking.has_terminal():
        raise InvalidInputError("owner.cannot_ask")
    if not asking.agrees(say(f"owner.may_{operation}"), shown, for_people):
        click.echo(say("owner.unchanged"), err=True)
        sys.exit(1)
    if look() != shown:  # conversations go on while the owner reads
        raise StaleError("owner.changed_meanwhile")


def _has_conditions(selection: dict[str, Any]) -> bool:
    return any(selection.get(name) is not None for name in _CONDITIONS)


def _asked(selection: dict[str, Any]) -> int | None:
    return None if _has_conditions(selection) else len(set(selection["ids"] or ()))


def _report(reply: Reply, as_json: bool, key: str, done: int, asked: int | None) -> None:
    """`asked` is how many ids were named, unless the records were selected another way."""
    summary = (
        say(key, done=done, asked=asked or done) if done or asked else say("cli.nothing_found")
    )
    show(reply, as_json, lambda _: click.echo(summary))
    sys.exit(1 if done < (asked or 1) else 0)


COMMANDS = [forget, archive, unarchive, undo]
