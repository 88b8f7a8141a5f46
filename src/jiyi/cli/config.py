"""`jiyi config`: read and change the settings file."""

import json
import os
from typing import Any

import click

from jiyi.cli import calls
from jiyi.locales import say
from jiyi.paths import default_home

_FOLDERS = ("encoder_source", "exports_folder")


@click.group(invoke_without_command=True)
@calls.json_option
@click.pass_context
def config(context: click.Context, as_json: bool) -> None:
    """Show the settings in force, or change one."""
    from jiyi.settings import load_settings

    if context.invoked_subcommand is None:
        calls.show(load_settings(default_home()).model_dump(mode="json"), as_json, _print_settings)


@config.command("set")
@click.argument("name")
@click.argument("values", metavar="VALUE...", nargs=-1, required=True)
def set_value(name: str, values: tuple[str, ...]) -> None:
    """Write a setting to the settings file.

    \b
    A list takes several values:  jiyi config set feeds URL URL
    A table takes one entry:      jiyi config set recall_quotas.digest 1
    Either can be given as JSON.
    """
    value = values[0]
    if len(values) > 1 or (isinstance(_default_of(name), list) and not value.startswith("[")):
        _save(name, list(values))
    elif name in _FOLDERS and value and "://" not in value:
        _save(name, calls.absolute(value))  # the kernel runs in another folder
    else:
        _save(name, value)


@config.command()
@click.argument("name")
def unset(name: str) -> None:
    """Return a setting, or an entry of a table, to its default."""
    _save(name, None)


def _default_of(name: str) -> Any:
    from jiyi.settings import Settings

    field = Settings.model_fields.get(name)
    return field and field.default


def _with_entry(name: str, key: str, value: object) -> dict[str, object]:
    """A table as the file has it, with one entry changed."""
    from jiyi.settings import read_settings_file

    default, saved = _default_of(name), read_settings_file(default_home()).get(name)
    table = {**(saved if isinstance(saved, dict) else default)}
    table[key] = default.get(key) if value is None else value
    return {kind: entry for kind, entry in table.items() if entry is not None}


def _save(name: str, value: object) -> None:
    from jiyi.kernel.client import find_kernel
    from jiyi.settings import FILE_NAME, NEED_RESTART, save_settings, variable_for

    table, _, key = name.partition(".")
    if key and isinstance(_default_of(table), dict):
        name, value = table, _with_entry(table, key, value)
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
