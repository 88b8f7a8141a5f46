"""The `jiyi` command. It only translates, and imports the core only where a command needs it."""

import io
import sys

import click

from jiyi import __version__
from jiyi.cli import (
    backups,
    bridge,
    config,
    demo,
    doctor,
    exchange,
    feed,
    forgetting,
    install,
    kernel,
    panel,
    person,
    quiz,
    records,
    reflection,
    review,
    series,
    workspaces,
)
from jiyi.errors import InvalidInputError, JiyiError
from jiyi.paths import as_typed

_COMMANDS = [
    *records.COMMANDS,
    *person.COMMANDS,
    *review.COMMANDS,
    *forgetting.COMMANDS,
    *series.COMMANDS,
    *workspaces.COMMANDS,
    *reflection.COMMANDS,
    *quiz.COMMANDS,
    *feed.COMMANDS,
    *exchange.COMMANDS,
    *backups.COMMANDS,
    *bridge.COMMANDS,
    *panel.COMMANDS,
    *kernel.COMMANDS,
    *install.COMMANDS,
    config.config,
    demo.demo,
    doctor.doctor,
]


@click.group(commands=_COMMANDS, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="%(version)s")
def jiyi() -> None:
    """Long-term memory for AI agents. Start with `jiyi demo`, then `jiyi install dsh`."""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # pythonw has no streams
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        # On Windows click would expand "?" and "%x%" in the user's text as if it were a path.
        jiyi([as_typed(each) for each in sys.argv[1:]], prog_name="jiyi", windows_expand_args=False)
    except JiyiError as error:
        click.secho(str(error), fg="red", err=True)
        sys.exit(2 if isinstance(error, InvalidInputError) else 1)
