"""`jiyi feed`: read the feeds, and choose them."""

from typing import Any

import click

from jiyi.cli.calls import Reply, call, connected, json_option, show, user_option, workspace_option
from jiyi.cli.printing import plain
from jiyi.locales import say


@click.group(invoke_without_command=True)
@click.option("--query", "-q", help="Look for this, in place of your interests.")
@click.option("--days", type=int, help="How far back.  [default: the setting feed_days]")
@click.option("--limit", "-n", type=int, help="How many items.  [default: 20]")
@click.option("--all", "unfiltered", is_flag=True, help="Include the items that match nothing.")
@click.option("--refresh", is_flag=True, help="Fetch again, even if that was just done.")
@workspace_option("Go by the interests and the project that reach this folder.")
@user_option
@json_option
@click.pass_context
def feed(context: click.Context, /, as_json: bool, **arguments: Any) -> None:
    """Show the news in your feeds that bears on your interests and projects."""
    if context.invoked_subcommand is None:
        with connected(with_encoder=True) as run:
            show(run("feed", **arguments), as_json, _print_items)


@feed.command()
@click.argument("address")
@json_option
def add(as_json: bool, address: str) -> None:
    """Add the address of an RSS or Atom feed."""
    show(call("add_feed", address=address), as_json, _print_addresses)


@feed.command()
@click.argument("address")
@json_option
def remove(as_json: bool, address: str) -> None:
    """Remove a feed, named by its address or its id."""
    show(call("remove_feed", address=address), as_json, _print_addresses)


@feed.command("list")
@json_option
def list_feeds(as_json: bool) -> None:
    """List the feeds."""
    show(call("feeds"), as_json, _print_addresses)


def _print_addresses(reply: Reply) -> None:
    for each in reply["feeds"]:
        click.echo(f"{click.style(each['id'], fg='cyan')}  {plain(each['address'])}")
    if not reply["feeds"]:
        click.echo(say("feed.none"))


def _print_items(reply: Reply) -> None:
    if not reply["feeds"]:
        click.echo(say("feed.none"))
        return
    for item in reply["items"]:
        _print_item(item)
    recent = sum(each["recent"] for each in reply["feeds"])
    click.echo(say("feed.summary", shown=len(reply["items"]), recent=recent, days=reply["days"]))
    if not reply["interests"] and not reply["items"]:
        click.echo(say("feed.no_interests"))
    for each in reply["feeds"]:
        if problem := each["error"] or (each["undated"] and say("feed.undated", **each)):
            click.secho(f"{plain(each['address'])}: {problem}", fg="yellow", err=True)


def _print_item(item: Reply) -> None:
    click.secho(plain(item["title"]), bold=True)
    click.secho(f"  {item['published'][:10]}  {plain(item['source'])}", dim=True)
    for line in filter(None, (plain(item["summary"]), item["link"])):
        click.echo(f"  {line}")
    for reason in item["reasons"]:
        way = say(f"feed.by_{reason['by']}")
        why = say(f"feed.{reason['kind']}", text=plain(reason["text"]), way=way)
        click.secho(f"  {why}", fg="cyan")


COMMANDS: list[click.Command] = [feed]
