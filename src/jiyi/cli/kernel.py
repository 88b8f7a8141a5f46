"""Commands that run the kernel and report on it."""

import sys
from typing import Any

import click

from jiyi.cli.calls import Reply, call, json_option, show, user_option
from jiyi.cli.printing import minute, print_heading
from jiyi.locales import say
from jiyi.paths import default_home

_SET_ASIDE_SHOWN = 10


@click.command()
@click.option("--for-clients", is_flag=True, help="Exit when the last client has gone.")
def serve(for_clients: bool) -> None:
    """Run the kernel in the foreground. DSH starts it by itself."""
    from jiyi.kernel.launch import ALREADY_RUNNING
    from jiyi.kernel.server import AlreadyRunningError, serve

    home = default_home()
    try:
        serve(
            home,
            for_clients=for_clients,
            on_ready=lambda url: click.echo(say("cli.serving", url=url, home=home), err=True),
        )
    except AlreadyRunningError as error:
        click.echo(str(error), err=True)
        sys.exit(ALREADY_RUNNING)


@click.command()
def stop() -> None:
    """Stop the kernel. A DSH that is running starts a new one."""
    from jiyi.kernel.client import find_kernel, stop_kernel

    home = default_home()
    kernel = find_kernel(home)
    if kernel:
        stop_kernel(home, kernel)
    click.echo(say("cli.stopped" if kernel else "cli.not_running"))


@click.command()
@user_option
@json_option
def status(user: str | None, as_json: bool) -> None:
    """Show counts, tokens added, and the kernel's state."""
    from jiyi.kernel.client import find_kernel

    kernel = find_kernel(default_home())
    reply = call("status", user=user)
    reply["kernel"] = kernel and {"url": kernel.url, "pid": kernel.pid}
    show(reply, as_json, _print_status)


@click.command()
@user_option
@json_option
def retry(as_json: bool, **arguments: Any) -> None:
    """Have the items that were set aside tried again."""
    reply = call("retry", **arguments)
    show(reply, as_json, lambda _: click.echo(say("cli.retrying", count=len(reply["ids"]))))


def _print_status(reply: Reply) -> None:
    kernel = say("cli.running", **reply["kernel"]) if reply["kernel"] else say("cli.not_running")
    megabytes = reply["store_bytes"] / 1e6
    encoder = say(f"encoder.state_{reply['encoder']}")
    states = {"kernel_state": kernel, "encoder_state": encoder}
    click.echo(say("cli.status", megabytes=megabytes, **states, **reply))
    click.echo(say("reflection.spent", **reply))
    if reply["switched_off"]:
        click.secho(say("cli.switched_off", names=", ".join(reply["switched_off"])), fg="yellow")
    if reply["set_aside"]:
        click.secho(say("cli.set_aside", count=len(reply["set_aside"])), fg="red")
    for item in reply["set_aside"][:_SET_ASIDE_SHOWN]:
        print_heading(item["id"], [minute(item["at"]), item["stage"], item["cause"]])
    if reply["background_error"]:
        click.secho(say("cli.background_failed", cause=reply["background_error"]), fg="red")


COMMANDS = [serve, stop, status, retry]
