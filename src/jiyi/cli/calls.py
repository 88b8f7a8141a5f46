"""Run an operation in the kernel if one is up, and otherwise in this process."""

import gc
import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import click

from jiyi.errors import JiyiError
from jiyi.paths import as_typed, default_home, local_path

Reply = dict[str, Any]
Call = Callable[..., Reply]

#: Marks a client's own name for a workspace, which would otherwise be read as a folder.
KEY_PREFIX = "key:"
_NEED_ENCODER = {"turn", "remember", "status"}
#: Between two collections of garbage. With Python's 700, they take an eighth of a large import.
_BULK_ALLOCATIONS = 50_000

json_option = click.option("--json", "as_json", is_flag=True, help="Print the reply as JSON.")
user_option = click.option("--user", help="Whose memory.  [default: the owner's]")
at_option = click.option("--at", metavar="TIME", help="ISO 8601.  [default: now]")
limit_option = click.option("--limit", "-n", type=int, help="How many at most.")
offset_option = click.option("--offset", type=int, help="How many to skip.")


def workspace_option(help_text: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.option(
        "--workspace", "-w", metavar="FOLDER", callback=absolute_folder, help=help_text
    )


def absolute_folder(_context: object, _parameter: object, folder: str | None) -> str | None:
    if folder is None:
        return None
    if not folder.removeprefix(KEY_PREFIX):  # an unset shell variable must not mean this folder
        raise click.BadParameter("it is empty.")
    return folder.removeprefix(KEY_PREFIX) if folder.startswith(KEY_PREFIX) else absolute(folder)


def absolute(folder: str) -> str:
    return as_typed(str(local_path(folder).expanduser().absolute()))


def text_argument(_context: object, _parameter: object, words: tuple[str, ...]) -> str:
    """The words as one text, or standard input for "-"."""
    if words == ("-",):
        return sys.stdin.buffer.read().decode("utf-8-sig", "replace").strip()
    return " ".join(words)


def call(operation: str, /, **arguments: Any) -> Reply:
    with connected(with_encoder=operation in _NEED_ENCODER or "query" in _given(arguments)) as run:
        return run(operation, **arguments)


@contextmanager
def connected(*, with_encoder: bool = False, is_bulk: bool = False) -> Iterator[Call]:
    """A `call` for a command that makes several, so that the store is opened only once.

    Bulk work stays in this process, to take no time from turns, and the kernel is told afterwards.
    """
    from jiyi.kernel.client import find_kernel

    if running := None if is_bulk else find_kernel(default_home()):
        yield lambda operation, /, **arguments: running.call(operation, _given(arguments))
        return

    from jiyi.kernel.launch import current_kernel
    from jiyi.memory import Memory
    from jiyi.operations.registry import OPERATIONS

    def run(operation: str, /, **arguments: Any) -> Reply:
        result = OPERATIONS[operation].run(memory, _given(arguments))
        reply: Reply = OPERATIONS[operation].reply.dump_python(result, mode="json")
        return reply

    if is_bulk:
        current_kernel(default_home())  # opening the store may migrate it under an older one
        gc.set_threshold(_BULK_ALLOCATIONS)
    settings: dict[str, Any] = {} if with_encoder else {"encoder": "none"}
    with Memory(background=False, **settings) as memory:
        yield run
    with suppress(JiyiError):  # it would find the new work at its next start in any case
        if is_bulk and (kernel := find_kernel(default_home())):
            kernel.call("health", {})


def show(reply: Reply, as_json: bool, for_people: Callable[[Reply], None]) -> None:
    if as_json:
        click.echo(as_typed(json.dumps(reply, ensure_ascii=False, indent=2)))
    else:
        for_people(reply)


def _given(arguments: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in arguments.items() if value is not None}
