"""`jiyi review`: the owner's word on what a model proposes."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import click

from jiyi.cli import asking, calls, concerns
from jiyi.cli.calls import Call, Reply, call, json_option, show, user_option
from jiyi.cli.groups import ListingGroup
from jiyi.cli.printing import plain, print_paging, print_preview, print_record
from jiyi.locales import say

_UNDECIDED = ("unconfirmed", "shelved", "rejected")

_ids_argument = click.argument("ids", nargs=-1)
_all_option = click.option("--all", "takes_all", is_flag=True, help="All that wait.")


@click.group(cls=ListingGroup)
def review() -> None:
    """Approve or reject what the model proposes."""


@review.command("list")
@click.option(
    "--state", type=click.Choice([*_UNDECIDED, "approved"]), help="[default: unconfirmed]"
)
@calls.workspace_option("Only those that reach this folder.")
@calls.limit_option
@calls.offset_option
@user_option
@json_option
def list_proposals(as_json: bool, **arguments: Any) -> None:
    """List proposals, newest first."""
    show(call("proposals", **arguments), as_json, _print_proposals)


@review.command()
@_ids_argument
@_all_option
@click.option("--text", help="Approve one in these words instead.")
@user_option
@json_option
def approve(
    ids: tuple[str, ...], takes_all: bool, text: str | None, user: str | None, as_json: bool
) -> None:
    """Carry proposals out. The start of an id will do.

    With --all, each erasure is shown and asked about. Without a terminal, erasures keep waiting.
    """
    if takes_all and text is not None:
        raise click.UsageError("--text goes with one id.")
    with calls.connected() as run:
        call = partial(run, user=user)
        waiting = _waiting(call, ids, takes_all)
        wanted = [each for each in waiting if _is_wanted(call, each)]
        chosen = [each["id"] for each in wanted] or _named(call, ids)
        reply = call("approve", ids=chosen, text=text)
    show(reply, as_json, lambda _: _print_approved(wanted, len(chosen)))
    if len(waiting) > len(wanted):
        click.echo(say("owner.erasures_wait", count=len(waiting) - len(wanted)), err=True)


@review.command()
@_ids_argument
@_all_option
@user_option
@json_option
def reject(ids: tuple[str, ...], takes_all: bool, user: str | None, as_json: bool) -> None:
    """Turn proposals down. The start of an id will do."""
    with calls.connected() as run:
        call = partial(run, user=user)
        chosen = [each["id"] for each in _waiting(call, ids, takes_all)] or _named(call, ids)
        reply = call("reject", ids=chosen)
    show(reply, as_json, lambda _: click.echo(say("chat.rejected", count=len(chosen))))


def _waiting(call: Call, ids: Sequence[str], takes_all: bool) -> list[Reply]:
    if bool(ids) == takes_all:
        raise click.UsageError("Give either ids or --all.")
    return asking.every(call, "proposals") if takes_all else []


def _named(call: Call, ids: Sequence[str]) -> list[str]:
    states = _UNDECIDED if ids else ()
    known = [each for state in states for each in asking.every(call, "proposals", state=state)]
    return list(dict.fromkeys(asking.full_id(typed, known) for typed in ids))


def _is_wanted(call: Call, proposal: Reply) -> bool:
    """Erasing is final, so it is never approved along with the rest."""
    if proposal["action"] != "forget":
        return True
    if not asking.has_terminal():
        return False
    preview = call("preview", ids=[hit["id"] for hit in proposal["targets"]])
    return asking.agrees(say("owner.may_forget"), preview, print_preview)


def _print_proposals(reply: Reply) -> None:
    for proposal in reply["proposals"]:
        _print_proposal(proposal)
    print_paging(reply["proposals"], reply["total"])
    if not reply["total"]:
        click.echo(say("owner.no_proposals"))
    elif any(each["state"] != "approved" for each in reply["proposals"]):
        click.secho(say("owner.how_to_review"), dim=True)


def _print_approved(unnamed: Sequence[Reply], count: int) -> None:
    """`--all` may have taken one that came after the owner last looked."""
    for proposal in unnamed:
        print_record(proposal["id"], [], _wish(proposal))
    click.echo(say("chat.approved", count=count))


def _wish(proposal: Reply) -> str:
    old = "; ".join(plain(hit["text"]) for hit in proposal["targets"])
    return say(f"review.{proposal['action']}", text=proposal["text"], old=old)


def _print_proposal(proposal: Reply) -> None:
    """Uncut, because the owner answers for every word that they approve."""
    kind = proposal["text"] and proposal["kind"]
    due = proposal["due"] and say("cli.due", day=proposal["due"])
    state = say(f"owner.{proposal['state']}")
    notes = [proposal["at"][:10], kind, due, state, proposal["workspace"]]
    print_record(proposal["id"], notes, _wish(proposal), uncut=True)
    click.secho("  " + say(f"review.{proposal['reason']}"), dim=True)


COMMANDS: list[click.Command] = [review, *concerns.COMMANDS]
