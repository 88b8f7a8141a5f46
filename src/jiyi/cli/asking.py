"""Find out what the owner means, and whether they are sure."""

import sys
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout

import click

from jiyi.cli.calls import Call, Reply
from jiyi.errors import InvalidInputError

_SHORTEST_PREFIX = 4
_LARGEST_PAGE = 1000


def has_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def agrees(question: str, shown: Reply, for_people: Callable[[Reply], None]) -> bool:
    """Show what is at stake, and ask. Standard output stays free for the reply."""
    with redirect_stdout(sys.stderr):
        for_people(shown)
        return click.confirm(question)


def every(call: Call, listing: str, **arguments: object) -> list[Reply]:
    """All pages of an operation whose reply holds its items under its own name."""
    items: list[Reply] = []
    while True:
        page = call(listing, limit=_LARGEST_PAGE, offset=len(items), **arguments)
        items += page[listing]
        if len(items) >= page["total"] or not page[listing]:
            return items


def full_id(typed: str, items: Iterable[Reply]) -> str:
    """The id that starts with `typed`. Any other is left for the operation to refuse."""
    matching: set[str] = {item["id"] for item in items if item["id"].startswith(typed)}
    if typed in matching or len(typed) < _SHORTEST_PREFIX or not matching:
        return typed
    if len(matching) > 1:
        raise InvalidInputError("owner.ambiguous", prefix=typed, ids=", ".join(sorted(matching)))
    return matching.pop()
