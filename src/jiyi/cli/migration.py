"""Moving in from another memory plugin: as a command, and as an offer after installing."""

from typing import Any, get_args

import click

from jiyi.cli import asking, exchange
from jiyi.cli.calls import Reply, connected, json_option, show, user_option
from jiyi.cli.exchange import print_report, with_bar
from jiyi.errors import JiyiError
from jiyi.locales import say
from jiyi.results.exchange import PredecessorName


@click.command()
@click.argument("name", required=False, type=click.Choice(get_args(PredecessorName)))
@click.option("--path", callback=exchange.absolute_path, help="A store that is kept elsewhere.")
@exchange.dry_run_option
@click.option("--undo", is_flag=True, help="Switch the plugin on again. What came across stays.")
@exchange.mapping_option
@exchange.skip_bad_option
@user_option
@json_option
def migrate(name: str | None, undo: bool, as_json: bool, **arguments: Any) -> None:
    """Import from another memory plugin, and switch it off.

    Without a name, it lists what there is to bring in.
    """
    if undo and (name is None or arguments["dry_run"]):
        raise click.UsageError("--undo needs a plugin's name, and has no dry run.")
    with connected(is_bulk=True) as call:
        if name is None:
            show(call("predecessors"), as_json, _print_found)
        elif undo:
            show(call("switch_predecessor", name=name, on=True), as_json, _print_switch)
        else:
            show(with_bar(call, "migrate", name=name, **arguments), as_json, _print_migrated)


def offer_to_bring_memory() -> None:
    """The install has succeeded by now, so a failure here is told and nothing more."""
    from dataclasses import asdict

    from jiyi.hosts.dsh.predecessors import survey

    try:
        found = asdict(survey())
    except JiyiError as error:
        click.secho(str(error), fg="yellow", err=True)
        return
    # Plugins first: what was erased in one is then kept out of the conversations too.
    for plugin in (each for each in found["predecessors"] if each["plugin"] != "off"):
        if plugin["store"] and not plugin["problem"] and asking.has_terminal():
            question = "exchange.ask_migrate" if plugin["plugin"] == "on" else "exchange.ask_store"
            _if_agreed(say(question, **plugin), "migrate", name=plugin["name"])
        else:
            click.echo(_advice_on(plugin))
    count, path = found["conversations"], found["conversations_path"]
    if count and asking.has_terminal():
        question = say("exchange.ask_conversations", count=count)
        _if_agreed(question, "import_file", path=path, format="dsh", skip_bad=True)
    elif count:
        click.echo(say("exchange.found_conversations", count=count, path=path))


def remind_of_switches() -> None:
    from jiyi.hosts.dsh.predecessors import find_all

    for plugin in find_all():
        if plugin.plugin == "off":
            click.echo(say("exchange.plugin_off", name=plugin.name))


def _if_agreed(question: str, operation: str, **arguments: Any) -> None:
    if not click.confirm(question, default=True):
        return
    try:
        with connected(is_bulk=True) as call:
            reply = with_bar(call, operation, **arguments)
    except JiyiError as error:
        click.secho(str(error), fg="yellow", err=True)
    else:
        (_print_migrated if operation == "migrate" else print_report)(reply)


def _advice_on(plugin: Reply) -> str:
    if plugin["problem"]:
        return str(plugin["problem"])
    if plugin["plugin"] == "off":
        return say("exchange.plugin_off", **plugin)
    return say("exchange.found_store" if plugin["store"] else "exchange.no_store", **plugin)


def _print_found(reply: Reply) -> None:
    lines = [_advice_on(plugin) for plugin in reply["predecessors"]]
    if count := reply["conversations"]:
        lines.append(
            say("exchange.found_conversations", count=count, path=reply["conversations_path"])
        )
    click.echo("\n".join(lines) or say("exchange.found_nothing"))


def _print_migrated(reply: Reply) -> None:
    print_report(reply["imported"])
    if reply["predecessor"]["plugin"] == "off":
        _print_switch(reply["predecessor"])


def _print_switch(plugin: Reply) -> None:
    click.echo(say(f"exchange.plugin_{plugin['plugin']}", **plugin))
