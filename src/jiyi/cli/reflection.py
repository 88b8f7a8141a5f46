"""Commands for distillation and dreams."""

import sys
from typing import Any

import click

from jiyi.cli.calls import Reply, call, json_option, show, user_option
from jiyi.cli.printing import plain, print_record
from jiyi.locales import say

_WAIT_SECONDS = 600
_UNFINISHED = ("no_model", "backing_off", "capped")


@click.command()
@click.option("--status", "only_looks", is_flag=True, help="Only show how it stands.")
@user_option
@json_option
def distill(only_looks: bool, user: str | None, as_json: bool) -> None:
    """Have a model draw facts and scenes from recent turns, now."""
    if only_looks:
        show(call("distillation", user=user), as_json, print_distillation)
        return
    reply = call("distill", user=user, wait_s=_WAIT_SECONDS)
    show(reply, as_json, print_distillation)
    sys.exit(reply["state"] in _UNFINISHED)


@click.group(invoke_without_command=True)
@click.option("--state", type=click.Choice(["unconfirmed", "approved", "rejected", "shelved"]))
@user_option
@json_option
@click.pass_context
def dreams(context: click.Context, /, as_json: bool, **arguments: Any) -> None:
    """List the model's guesses, ask for one, or decide on one."""
    if context.invoked_subcommand is None:
        show(call("dreams", **arguments), as_json, _print_dreams)


@dreams.command()
@user_option
def ask(user: str | None) -> None:
    """Have a model guess at links between distant facts."""
    reply = call("ask_for_dream", user=user, wait_s=_WAIT_SECONDS)
    if reply["state"] in _UNFINISHED:
        print_distillation(reply)
        sys.exit(1)
    _print_dreams(call("dreams", user=user, state="unconfirmed"))


def _decision(name: str, state: str, help_text: str) -> None:
    @dreams.command(name, help=help_text)
    @click.argument("id")
    @user_option
    def decide(**arguments: Any) -> None:
        call("set_dream", state=state, **arguments)
        click.echo(say(f"reflection.dream_{state}"))


_decision("confirm", "approved", "Make a fact of the dream ID.")
_decision("withdraw", "unconfirmed", "Take a confirmation back, and erase the fact that it made.")
_decision("dismiss", "rejected", "Never let the dream ID surface.")


def print_distillation(reply: Reply) -> None:
    click.echo(say("reflection.standing", **reply | {"state": say(f"reflection.{reply['state']}")}))
    if reply["last_failure"]:
        cause = say(f"reflection.{reply['last_failure']}")
        retry = reply["next_try"] and say("reflection.retry", time=reply["next_try"][11:19])
        click.secho(say("reflection.failure", cause=cause) + (retry or ""), fg="yellow")


def _print_dreams(reply: Reply) -> None:
    for dream in reply["dreams"]:
        notes = [dream["at"][:10], say(f"reflection.is_{dream['state']}"), dream["workspace"]]
        print_record(dream["id"], notes, dream["guess"])
        for text in (dream["basis"], *(f"← {link['text']}" for link in dream["links"])):
            click.secho(f"  {plain(text)}", dim=True)
    if not reply["dreams"]:
        click.echo(say("reflection.no_dreams"))


COMMANDS = [distill, dreams]
