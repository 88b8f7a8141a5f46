"""Commands about the person: facts, balances, open questions and weights."""

from typing import Any

import click

from jiyi.cli.calls import Reply, call, json_option, show, user_option, workspace_option
from jiyi.cli.printing import plain, print_facts, print_record
from jiyi.locales import say

_BAR_PER_POINT = 8


@click.command()
@click.option("--as-of", metavar="TIME", help="What held then.  [default: now]")
@click.option("--kind", help="name, identity, preference, rule, promise, debt, anchor or note.")
@click.option("--history", is_flag=True, help="Include the facts that no longer hold.")
@workspace_option("Only what reaches this folder.")
@user_option
@json_option
def facts(as_json: bool, **arguments: Any) -> None:
    """List what Jiyi holds true about you."""
    show(call("facts", **arguments), as_json, _print_facts)


@click.command()
@click.option("--settled", is_flag=True, help="Include the balances that are at zero.")
@user_option
@json_option
def ledger(as_json: bool, **arguments: Any) -> None:
    """Show who owes whom what."""
    show(call("ledger", **arguments), as_json, _print_ledger)


@click.command()
@user_option
@json_option
def questions(as_json: bool, **arguments: Any) -> None:
    """List the unclear statements that wait for your answer."""
    show(call("questions", **arguments), as_json, _print_questions)


@click.command()
@click.argument("id")
@click.argument("choice")
@user_option
@json_option
def answer(as_json: bool, **arguments: Any) -> None:
    """Settle the open question ID with one of its choices."""
    show(call("answer", **arguments), as_json, _print_questions)


@click.command()
@click.argument("id")
@click.argument("importance", type=int, required=False)
@user_option
@json_option
def mark(as_json: bool, **arguments: Any) -> None:
    """Set a record's importance, 1 to 5. At 5, the default, it never fades."""
    show(call("mark", **arguments), as_json, _print_standing)


@click.command()
@click.argument("id")
@user_option
@json_option
def unmark(as_json: bool, **arguments: Any) -> None:
    """Return a record to its automatic importance."""
    show(call("unmark", **arguments), as_json, _print_standing)


@click.command()
@click.argument("id")
@click.option("--points", type=int, help="How many steps.  [default: 12]")
@click.option("--at", metavar="TIME", help="Where the curve ends.  [default: now]")
@user_option
@json_option
def curve(as_json: bool, **arguments: Any) -> None:
    """Show how a record's weight has faded."""
    show(call("curve", **arguments), as_json, _print_curve)


@click.command()
@user_option
@json_option
def rebuild(as_json: bool, **arguments: Any) -> None:
    """Derive facts and search terms again, keeping your edits."""
    show(call("rebuild", **arguments), as_json, lambda got: click.echo(say("cli.rebuilt", **got)))


def _print_facts(reply: Reply) -> None:
    print_facts(reply["facts"])
    if not reply["facts"]:
        click.echo(say("cli.no_facts"))


def _print_ledger(reply: Reply) -> None:
    for balance in reply["balances"]:
        parties = {side: plain(balance[side] or say("cli.you")) for side in ("debtor", "creditor")}
        amount = plain(f"{balance['amount']} {balance['unit']}").strip()
        click.secho(say("cli.owes", amount=amount, **parties), bold=True)
        for entry in balance["entries"]:
            move = say(f"cli.move_{entry['move']}")
            click.echo(f"  {entry['at'][:10]}  {entry['change']:+}  {move}  {entry['source']}")
    if not reply["balances"]:
        click.echo(say("cli.no_balances"))


def _print_questions(reply: Reply) -> None:
    for question in reply["questions"]:
        notes = [question["at"][:10], say(f"reasons.{question['reason']}")]
        print_record(question["id"], notes, question["words"])
        choices = plain(" | ".join(question["options"]))
        click.secho(f"  jiyi answer {question['id']} {choices}", dim=True)
    if not reply["questions"]:
        click.echo(say("cli.no_questions"))


def _print_standing(reply: Reply) -> None:
    click.echo(say("cli.standing", weight=reply["points"][-1]["weight"], **reply))


def _print_curve(reply: Reply) -> None:
    _print_standing(reply)
    for point in reply["points"]:
        bar = "█" * round(point["weight"] * _BAR_PER_POINT)
        click.echo(f"  {point['at'][:10]}  {point['weight']:.2f}  {bar}")


COMMANDS = [facts, ledger, questions, answer, mark, unmark, curve, rebuild]
