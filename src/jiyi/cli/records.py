"""Commands that store and find."""

import uuid
from typing import Any

import click

from jiyi.cli import calls, inspection
from jiyi.cli.calls import Reply, at_option, call, json_option, show, user_option, workspace_option
from jiyi.cli.printing import print_facts, print_hits, print_paging
from jiyi.locales import say

text_argument = click.argument("text", nargs=-1, required=True, callback=calls.text_argument)


@click.command()
@text_argument
@click.option("--session", help="The conversation.  [default: a new one]")
@click.option("--ref", help="Your own id of the message; storing it again changes nothing.")
@workspace_option("Where it is said.  [default: this folder]")
@at_option
@user_option
@json_option
def turn(session: str | None, workspace: str | None, as_json: bool, **arguments: Any) -> None:
    """Say TEXT as the user, and print what the model is given."""
    session = session or ("cli" if arguments["ref"] else uuid.uuid4().hex)
    workspace = workspace or calls.absolute(".")
    show(call("turn", session=session, workspace=workspace, **arguments), as_json, _print_turn)


@click.command()
@text_argument
@click.option("--tag", "tags", multiple=True, help="A label to search by; may be repeated.")
@workspace_option("Keep it to this project.  [default: it reaches everywhere]")
@at_option
@user_option
@json_option
def remember(as_json: bool, **arguments: Any) -> None:
    """Keep TEXT as an anchor, which never fades."""
    show(call("remember", **arguments), as_json, _print_remembered)


@click.command()
@click.argument("query", nargs=-1, required=True, callback=calls.text_argument)
@click.option("--limit", "-n", type=int, help="How many hits.  [default: 10]")
@click.option("--kind", help="message, or a kind of fact such as preference.")
@workspace_option("Only what reaches this folder.  [default: everything]")
@click.option("--since", metavar="TIME", help="Only what was said from then on.")
@click.option("--until", metavar="TIME", help="Only what was said before then.")
@click.option("--tag", help="Only messages with this tag.")
@click.option("--topic", help="Only this topic, such as health or code.")
@click.option("--sphere", type=click.Choice(["work", "life"]))
@click.option("--explain", is_flag=True, help="Show what each signal added to the score.")
@at_option
@user_option
@json_option
def search(as_json: bool, **arguments: Any) -> None:
    """Find memories by words and by meaning."""
    show(call("search", **arguments), as_json, print_hits)


@click.command("list")
@click.option("--limit", "-n", type=int, help="How many.  [default: 20]")
@click.option("--offset", type=int, help="How many of the newest to skip.")
@click.option("--session", help="Only this conversation.")
@workspace_option("Only what was said in this workspace.")
@user_option
@json_option
def list_messages(as_json: bool, **arguments: Any) -> None:
    """List stored messages, newest first."""
    show(call("messages", **arguments), as_json, _print_page)


def _print_turn(reply: Reply) -> None:
    blocks = [reply[name]["text"] for name in ("profile", "recall") if reply[name]["text"]]
    click.echo("\n".join(blocks) or say("cli.nothing_recalled"))
    if reply["captured"]:
        click.secho(say("cli.captured"), bold=True)
        print_facts(reply["captured"])


def _print_remembered(reply: Reply) -> None:
    click.echo(say("cli.remembered" if reply["id"] else "cli.not_stored"))
    print_facts(reply["captured"])


def _print_page(reply: Reply) -> None:
    print_hits(reply)
    print_paging(reply["hits"], reply["total"])


COMMANDS = [turn, remember, search, list_messages, *inspection.COMMANDS]
