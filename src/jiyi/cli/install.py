"""Commands that wire Jiyi into a host, and fetch the encoder."""

import click

from jiyi.cli.migration import migrate, offer_to_bring_memory, remind_of_switches
from jiyi.errors import EncoderError
from jiyi.locales import say
from jiyi.paths import default_home


@click.group()
def install() -> None:
    """Set Jiyi up in a host, or download the encoder."""


@install.command("dsh")
@click.option("--no-encoder", is_flag=True, help="Leave the download to the background.")
def install_dsh(no_encoder: bool) -> None:
    """Give every DeepSeek Harness profile a memory."""
    from jiyi.hosts import dsh

    click.echo(say("cli.installed", home=dsh.install(default_home()), data=default_home()))
    if not no_encoder:
        try_to_fetch_encoder()
    offer_to_bring_memory()


@install.command("encoder")
def install_encoder() -> None:
    """Download the encoder now, or go on with a download."""
    from jiyi.kernel.client import find_kernel

    click.echo(say("cli.encoder_ready" if _fetch_encoder() else "encoder.off"))
    if kernel := find_kernel(default_home()):
        kernel.call("status", {})  # makes it try the encoder again


@click.group()
def uninstall() -> None:
    """Take Jiyi out of a host. Your memories stay."""


@uninstall.command("dsh")
def uninstall_dsh() -> None:
    """Take Jiyi out of DeepSeek Harness."""
    from jiyi.hosts import dsh

    key = "cli.uninstalled" if dsh.uninstall() else "cli.was_not_installed"
    click.echo(say(key, data=default_home()))
    remind_of_switches()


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


COMMANDS = [install, uninstall, migrate]
