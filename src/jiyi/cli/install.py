"""Commands that wire Jiyi into a host, and fetch the encoder."""

import click

from jiyi.cli.hosts import host_named
from jiyi.cli.migration import offer_to_bring_memory
from jiyi.errors import EncoderError
from jiyi.locales import say
from jiyi.paths import default_home

_no_encoder_option = click.option(
    "--no-encoder", is_flag=True, help="Leave the download to the background."
)


@click.group()
def install() -> None:
    """Set Jiyi up in a host, or download the encoder."""


@install.command("dsh")
@_no_encoder_option
def install_dsh(no_encoder: bool) -> None:
    """Give every DeepSeek Harness profile a memory."""
    _wire("dsh", "cli.installed", no_encoder)
    offer_to_bring_memory()


@install.command("claude-code")
@_no_encoder_option
def install_claude_code(no_encoder: bool) -> None:
    """Give Claude Code a memory, through its hooks and MCP."""
    _wire("claude-code", "agents.installed_claude_code", no_encoder)


@install.command("codex")
@_no_encoder_option
def install_codex(no_encoder: bool) -> None:
    """Give Codex a memory, through its hooks and MCP."""
    _wire("codex", "agents.installed_codex", no_encoder)


@install.command("encoder")
def install_encoder() -> None:
    """Download the encoder now, or go on with a download."""
    from jiyi.kernel.client import find_kernel

    click.echo(say("cli.encoder_ready" if _fetch_encoder() else "encoder.off"))
    if kernel := find_kernel(default_home()):
        kernel.call("status", {})  # makes it try the encoder again


def replace_older_kernel() -> None:
    from jiyi.kernel.client import find_kernel
    from jiyi.kernel.launch import ensure_kernel

    kernel = find_kernel(default_home())
    if kernel and kernel.is_outdated:
        ensure_kernel(default_home())
        click.echo(say("install.kernel_replaced", version=kernel.version), err=True)


def _wire(name: str, message: str, no_encoder: bool) -> None:
    click.echo(say(message, home=host_named(name).install(default_home()), data=default_home()))
    replace_older_kernel()
    if not no_encoder:
        try_to_fetch_encoder()


def try_to_fetch_encoder() -> None:
    """Jiyi works without the encoder, so a failure is told and nothing more."""
    try:
        _fetch_encoder()
    except EncoderError as error:
        click.secho(str(error), fg="yellow", err=True)


def _fetch_encoder() -> bool:
    """False if the settings switch the encoder off."""
    from jiyi.encoder.catalogue import MODELS
    from jiyi.settings import load_settings

    settings = load_settings(default_home())
    model = MODELS.get(settings.encoder)
    if model is None or model.folder.exists():
        return model is not None

    from rich import progress
    from rich.console import Console

    from jiyi.encoder.provision import provision

    columns = ("{task.description}", progress.BarColumn(), progress.DownloadColumn())
    with progress.Progress(
        *columns, progress.TimeRemainingColumn(), console=Console(stderr=True)
    ) as bar:
        task = bar.add_task(say("cli.downloading"), total=model.size)
        provision(model, settings.encoder_source, lambda done: bar.update(task, completed=done))
    return True
