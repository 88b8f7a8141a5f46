"""Commands about what is still to be settled: concerns, and the model's judgements."""

from typing import Any

import click

from jiyi.cli import asking, calls
from jiyi.cli.calls import Reply, call, json_option, show, user_option
from jiyi.cli.groups import ListingGroup
from jiyi.cli.printing import author, print_paging, print_record
from jiyi.locales import say

_STATES = ["pending", "open", "done", "dropped", "cooled"]


@click.group(cls=ListingGroup)
def concerns() -> None:
    """List, finish or drop open loops."""


@concerns.command("list")
@click.option(
    "--state",
    "states",
    type=click.Choice(_STATES),
    multiple=True,
    help="May be repeated.  [default: pending and open]",
)
@click.option("--all", "in_any_state", is_flag=True, help="In any state.")
@calls.workspace_option("Only those that reach this folder.")
@calls.limit_option
@calls.offset_option
@user_option
@json_option
def list_concerns(
    states: tuple[str, ...], in_any_state: bool, as_json: bool, **arguments: Any
) -> None:
    """List concerns, soonest due first."""
    reply = call("concerns", states=_STATES if in_any_state else states, **arguments)
    show(reply, as_json, _print_concerns)


@concerns.command("set")
@click.argument("typed", metavar="ID")
@click.argument("state", type=click.Choice(["open", "done", "dropped"]))
@user_option
@json_option
def set_concern(typed: str, state: str, user: str | None, as_json: bool) -> None:
    """Open, finish or drop one. The start of its id will do."""
    with calls.connected() as call:
        key = asking.full_id(typed, asking.every(call, "concerns", states=_STATES, user=user))
        reply = call("set_concern", id=key, state=state, user=user)
    summary = say("owner.concern_set", id=", ".join(reply["ids"]), state=say(f"owner.{state}"))
    show(reply, as_json, lambda _: click.echo(summary))


@click.command()
@calls.limit_option
@calls.offset_option
@user_option
@json_option
def judgements(as_json: bool, **arguments: Any) -> None:
    """List the model's conclusions, with their verdicts."""
    show(call("judgements", **arguments), as_json, _print_judgements)


@click.command()
@click.argument("typed", metavar="ID")
@click.argument("verdict", type=click.Choice(["right", "wrong"]))
@user_option
@json_option
def verdict(typed: str, verdict: str, user: str | None, as_json: bool) -> None:
    """Rule on a judgement. The start of its id will do."""
    with calls.connected() as call:
        key = asking.full_id(typed, asking.every(call, "judgements", user=user))
        reply = call("verdict", id=key, verdict=verdict, user=user)
    show(reply, as_json, lambda _: click.echo(f"{key}  {_ruling('user', verdict)}"))


def _print_concerns(reply: Reply) -> None:
    for concern in reply["concerns"]:
        due = concern["due"] and say("cli.due", day=concern["due"])
        notes = [concern["at"][:10], say(f"owner.{concern['state']}"), due, concern["workspace"]]
        print_record(concern["id"], notes, concern["text"], uncut=True)
    print_paging(reply["concerns"], reply["total"])
    if not reply["total"]:
        click.echo(say("owner.no_concerns"))


def _print_judgements(reply: Reply) -> None:
    for judgement in reply["judgements"]:
        ruling = judgement["ruling"]
        standing = _ruling(ruling["by"], ruling["verdict"]) if ruling else say("owner.no_verdict")
        notes = [judgement["at"][:10], standing, judgement["workspace"]]
        print_record(judgement["id"], notes, say("owner.judgement", **judgement), uncut=True)
    print_paging(reply["judgements"], reply["total"])
    if not reply["total"]:
        click.echo(say("owner.no_judgements"))


def _ruling(by: str, verdict: str) -> str:
    return say(f"owner.{verdict}", who=author(by))


COMMANDS: list[click.Command] = [concerns, judgements, verdict]
