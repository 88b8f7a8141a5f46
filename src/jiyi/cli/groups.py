"""Groups of commands."""

from typing import Any

import click


class ListingGroup(click.Group):
    """Runs its `default` subcommand when none is named: `jiyi review` is `jiyi review list`."""

    def __init__(self, name: str, default: str = "list", **settings: Any) -> None:
        super().__init__(name, subcommand_metavar="[COMMAND] [ARGS]...", **settings)
        self.epilog = f"Without a command, it runs `{default}`."
        self._default = default

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or (args[0].startswith("-") and args[0] not in ctx.help_option_names):
            args = [self._default, *args]
        return super().parse_args(ctx, args)
