"""Commands that move memory in and out of files."""

import secrets
import sys
import threading
from contextlib import suppress
from typing import Any, get_args

import click

from jiyi.cli import asking, calls
from jiyi.cli.calls import Call, Reply, json_option, show, user_option
from jiyi.cli.printing import plain
from jiyi.errors import InvalidInputError, JiyiError
from jiyi.locales import say
from jiyi.results.exchange import ExportFormat, ImportFormat

_POLL_SECONDS = 0.1
_COUNTS = ("known", "forgotten", "withheld", "masked", "removed")


def absolute_path(_context: object, _parameter: object, path: str | None) -> str | None:
    return path and calls.absolute(path)


def _pairs(_context: object, _parameter: object, pairs: tuple[str, ...]) -> dict[str, str]:
    if not all("=" in pair for pair in pairs):
        raise click.BadParameter("write it as FIELD=NAME, such as text=body.")
    return dict(pair.split("=", 1) for pair in pairs)


dry_run_option = click.option("--dry-run", is_flag=True, help="Only show what would come in.")
skip_bad_option = click.option("--skip-bad", is_flag=True, help="Leave out what cannot be read.")
mapping_option = click.option(
    "--map",
    "mapping",
    metavar="FIELD=NAME",
    multiple=True,
    callback=_pairs,
    help="The source's name for a field, such as text=body.",
)


@click.command()
@click.argument("path", metavar="[FILE]", required=False, callback=absolute_path)
@click.option("--format", type=click.Choice(get_args(ExportFormat)), help="[default: by suffix]")
@calls.workspace_option("Only this workspace and those below it.")
@user_option
@json_option
def export(as_json: bool, **arguments: Any) -> None:
    """Write your memory to a .jsonl, .json, .md or .csv file."""
    with calls.connected() as call:
        reply = with_bar(call, "export", **arguments)
    show(reply, as_json, lambda done: click.echo(say("exchange.exported", **done)))


@click.command("import")
@click.argument("path", callback=absolute_path)
@click.option("--format", type=click.Choice(get_args(ImportFormat)), help="[default: by content]")
@dry_run_option
@click.option("--replace", is_flag=True, help="Drop what PATH does not hold.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask before replacing.")
@calls.workspace_option("Where to file what names no workspace.")
@mapping_option
@click.option("--dates", type=click.Choice(["dmy", "mdy", "ymd"]), help="How to read 01/02/2024.")
@click.option("--encoding", metavar="NAME", help="Such as gbk.  [default: by content]")
@skip_bad_option
@user_option
@json_option
def import_(as_json: bool, yes: bool, **arguments: Any) -> None:
    """Bring in an export, notes, a table or chat history.

    PATH is a file or a folder. Importing it again adds nothing.
    """
    with calls.connected(is_bulk=True) as call:
        if arguments["replace"] and not (yes or arguments["dry_run"]):
            _confirm_replacing(call, arguments)
        show(with_bar(call, "import_file", **arguments), as_json, print_report)


def _confirm_replacing(call: Call, arguments: dict[str, Any]) -> None:
    if not asking.has_terminal():
        raise InvalidInputError("exchange.needs_yes")
    preview = with_bar(call, "import_file", **arguments | {"dry_run": True})
    if not asking.agrees(say("exchange.ask_replace"), preview, print_report):
        raise click.Abort


def print_report(reply: Reply) -> None:
    added = reply["added"]
    title = "exchange.would_import" if reply["dry_run"] else "exchange.imported"
    click.echo(say(title, count=sum(added.values()), path=reply["path"], format=reply["format"]))
    lines = [f"{say(f'exchange.kind_{kind}')}: {count}" for kind, count in added.items()]
    lines += [say(f"exchange.{name}", count=reply[name]) for name in _COUNTS if reply[name]]
    for line in [*lines, *reply["notes"]]:
        click.echo(f"  {plain(line)}")


def with_bar(call: Call, operation: str, /, **arguments: Any) -> Reply:
    if sys.stderr is None or not sys.stderr.isatty():
        return call(operation, **arguments)
    job, finished = secrets.token_hex(8), threading.Event()
    drawing = threading.Thread(target=_draw, args=(call, job, finished), daemon=True)
    drawing.start()
    try:
        return call(operation, job=job, **arguments)
    finally:
        finished.set()
        drawing.join()


def _draw(call: Call, job: str, finished: threading.Event) -> None:
    from rich import progress
    from rich.console import Console

    columns = ("{task.description}", progress.BarColumn(), "{task.completed:,}")
    bar = progress.Progress(*columns, console=Console(stderr=True), transient=True)
    with bar, suppress(JiyiError):
        task = bar.add_task("", total=None)
        while not finished.wait(_POLL_SECONDS):
            now = call("progress", job=job)
            label = say(f"exchange.stage_{now['stage']}")
            bar.update(task, description=label, completed=now["done"], total=now["total"])


COMMANDS = [export, import_]
