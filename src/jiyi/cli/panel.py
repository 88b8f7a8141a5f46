"""The command that opens the panel."""

import click

from jiyi.locales import say
from jiyi.paths import default_home


@click.command()
@click.option("--no-open", is_flag=True, help="Print the address instead of opening a browser.")
def ui(no_open: bool) -> None:
    """See, correct and delete memories in the browser."""
    import webbrowser

    from jiyi.kernel.launch import ensure_kernel

    url = ensure_kernel(default_home()).call("ticket", {})["url"]
    if not no_open and webbrowser.open(url):
        click.echo(say("panel.opened"), err=True)
    else:
        click.echo(url)
        click.echo(say("panel.open_once"), err=True)


COMMANDS = [ui]
