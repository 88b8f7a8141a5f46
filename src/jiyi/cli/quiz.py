"""`jiyi quiz`: see how the model did, or try a question."""

from typing import Any

import click

from jiyi.cli.calls import (
    Reply,
    call,
    json_option,
    show,
    text_argument,
    user_option,
    workspace_option,
)
from jiyi.cli.printing import plain, print_record
from jiyi.locales import say

_within_reach = workspace_option("Only what reaches this folder.")


@click.group(invoke_without_command=True)
@click.option("--limit", "-n", type=int, help="How many results.  [default: 20]")
@_within_reach
@user_option
@json_option
@click.pass_context
def quiz(context: click.Context, /, as_json: bool, **arguments: Any) -> None:
    """Show how well the model remembers you."""
    if context.invoked_subcommand is None:
        show(call("quiz_status", **arguments), as_json, _print_status)
    elif as_json or any(value is not None for value in arguments.values()):
        raise click.UsageError(say("quiz.options_last", command=context.invoked_subcommand))


@quiz.command()
@click.option("--kind", type=click.Choice(["recall", "change"]), help="Only this kind.")
@click.option("--limit", "-n", type=int, help="How many questions.  [default: 1]")
@_within_reach
@user_option
@json_option
def pick(as_json: bool, **arguments: Any) -> None:
    """Show the questions that are due."""
    show(call("quiz_pick", **arguments), as_json, _print_questions)


@quiz.command()
@click.argument("id")
@click.argument("answer", nargs=-1, required=True, callback=text_argument)
@_within_reach
@user_option
@json_option
def submit(as_json: bool, **arguments: Any) -> None:
    """Answer the question ID."""
    show(call("quiz_submit", **arguments), as_json, _print_grade)


def _print_status(reply: Reply) -> None:
    click.echo(say("quiz.status", **reply))
    for level in reply["levels"]:
        click.echo("  " + say("quiz.level", **level))
    for result in reply["results"]:
        _print_result(result)


def _print_questions(reply: Reply) -> None:
    for question in reply["questions"]:
        print_record(question["id"], [question["said"], question["about"]], question["text"])
        click.secho(f"  {question['instruction']}", dim=True)
    if not reply["questions"]:
        click.echo(say("quiz.nothing_due"))


def _print_grade(reply: Reply) -> None:
    _print_result(reply["result"])
    click.echo(say("quiz.expected", words=plain(reply["expected"])))


def _print_result(result: Reply) -> None:
    notes = [
        result["at"][:10],
        say(f"quiz.{result['kind']}"),
        f"{say('quiz.' + result['outcome'])} {result['score']:.0%}",
        say("quiz.next", day=result["due"][:10]),
    ]
    print_record(result["fact"], notes, result["text"])


COMMANDS: list[click.Command] = [quiz]
