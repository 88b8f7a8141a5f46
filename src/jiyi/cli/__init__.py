"""The `jiyi` command. It only translates, and imports the core only where a command needs it."""

import io
import sys
from collections.abc import Sequence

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
    mcp,
    migration,
    panel,
    person,
    quiz,
    records,
    reflection,
    review,
    series,
    uninstall,
    workspaces,
)
from jiyi.errors import InvalidInputError, JiyiError
from jiyi.paths import as_typed

_SECTIONS: dict[str, Sequence[click.Command]] = {
    "Start": [
        demo.demo,
        install.install,
        uninstall.uninstall,
        *panel.COMMANDS,
        doctor.doctor,
        config.config,
    ],
    "Store and look": records.COMMANDS,
    "About you": person.COMMANDS,
    "Decide": review.COMMANDS,
    "Forget": forgetting.COMMANDS,
    "Projects and folders": [*series.COMMANDS, *workspaces.COMMANDS],
    "Reflect": [*reflection.COMMANDS, *quiz.COMMANDS, *feed.COMMANDS],
    "In and out": [*exchange.COMMANDS, migration.migrate, *backups.COMMANDS, *bridge.COMMANDS],
    "The kernel": [*kernel.COMMANDS, mcp.mcp],
}


class _Sectioned(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in _SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(f"{x.name:10}", x.get_short_help_str(64)) for x in commands])


@click.group(
    cls=_Sectioned,
    commands=[command for section in _SECTIONS.values() for command in section],
    context_settings={"help_option_names": ["-h", "--help"]},
)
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
