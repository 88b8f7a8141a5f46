"""`jiyi config`: read and change the settings file."""

import json
import os

import click

from jiyi.cli import calls
from jiyi.locales import say
from jiyi.paths import default_home


@click.group(invoke_without_command=True)
@calls.json_option
@click.pass_context
def config(context: click.Context, as_json: bool) -> None:
    """Show the settings in force, or change one."""
    from jiyi.settings import load_settings

    if context.invoked_subcommand is None:
        calls.show(load_settings(default_home()).model_dump(), as_json, _print_settings)


@config.command("set")
@click.argument("name")
@click.argument("value")
def set_value(name: str, value: str) -> None:
    """Write a setting to the settings file."""
    if name == "encoder_source" and value and "://" not in value:
        value = calls.absolute(value)  # the kernel runs in another folder
    _save(name, value)


@config.command()
@click.argument("name")
def unset(name: str) -> None:
    """Return a setting to its default."""
    _save(name, None)


def _save(name: str, value: str | None) -> None:
    from jiyi.kernel.client import find_kernel
    from jiyi.settings import FILE_NAME, NEED_RESTART, save_settings, variable_for

    home = default_home()
    save_settings(home, {name: value})
    click.echo(say("cli.saved", path=home / FILE_NAME))
    if os.environ.get(variable_for(name)):
        click.secho(say("cli.overridden", variable=variable_for(name)), fg="yellow")
    if kernel := find_kernel(home):
        kernel.call("configure", {})
        if name in NEED_RESTART:
            click.echo(say("cli.restart_kernel"))


def _print_settings(settings: calls.Reply) -> None:
    from jiyi.settings import FILE_NAME, read_settings_file, variable_for

    in_file = read_settings_file(default_home())
    for name, value in settings.items():
        source = FILE_NAME if name in in_file else ""
        if os.environ.get(variable_for(name)):
            source = variable_for(name)
        line = f"{name} = {json.dumps(value, ensure_ascii=False)}"
        click.echo(line + (click.style(f"  ({source})", dim=True) if source else ""))
