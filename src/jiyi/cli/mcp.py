"""The command that an MCP client runs."""

from pathlib import Path

import click

from jiyi.paths import as_typed, default_home


@click.command()
@click.option("--workspace", help="The project's folder. By default, the one that it starts in.")
def mcp(workspace: str | None) -> None:
    """Serve the model's tools to an MCP client, over stdio."""
    import anyio

    from jiyi.hosts.mcp.server import serve

    folder = Path(workspace or "").expanduser().absolute()
    anyio.run(serve, default_home(), as_typed(str(folder)))
