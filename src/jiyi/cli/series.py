"""Commands for what comes in numbered versions: projects and the persona."""

import difflib
from typing import IO, Any

import click

from jiyi.cli import calls
from jiyi.cli.calls import Reply, call, json_option, show, user_option
from jiyi.cli.groups import ListingGroup
from jiyi.cli.printing import author, minute, plain, print_heading, print_record, whole
from jiyi.errors import InvalidInputError, NotFoundError
from jiyi.locales import say

_MOST_VERSIONS = 1000
_LARGEST_FILE = 100_000
_DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan"}

_here_option = click.option(
    "--workspace",
    "-w",
    metavar="FOLDER",
    default=".",
    callback=calls.absolute_folder,
    help="The project's folder.  [default: this one]",
)


@click.group(cls=ListingGroup, default="show")
def project() -> None:
    """Show or update where a project stands."""


@project.command("show")
@_here_option
@user_option
@json_option
def show_project(as_json: bool, **arguments: Any) -> None:
    """Show the latest revision."""
    show(call("projects", limit=1, **arguments), as_json, _print_projects)


@project.command()
@_here_option
@calls.limit_option
@user_option
@json_option
def history(as_json: bool, **arguments: Any) -> None:
    """List the revisions, newest first."""
    show(call("projects", **arguments), as_json, _print_projects)


@project.command("list")
@calls.limit_option
@user_option
@json_option
def list_projects(as_json: bool, **arguments: Any) -> None:
    """List every workspace's project."""
    show(call("projects", **arguments), as_json, _print_projects)


@project.command("set")
@click.option("--task", help="What is being done.")
@click.option("--progress", help="How far it has come.")
@click.option("--next", help="The next action.")
@click.option("--blockers", help="What is in the way.")
@click.option("--revision", type=int, help="Refuse unless this is still the latest.")
@_here_option
@user_option
@json_option
def set_project(workspace: str, user: str | None, as_json: bool, **arguments: Any) -> None:
    """Add a revision.

    A field that is left out carries over, and an empty one (--blockers=) is cleared.
    """
    with calls.connected() as call:
        reply = call("update_project", workspace=workspace, user=user, **arguments)
        latest = call("projects", workspace=workspace, user=user, limit=1)
    show(reply, as_json, lambda _: _print_projects(latest))


@click.group(cls=ListingGroup, default="show")
def persona() -> None:
    """Show or change how the assistant should behave."""


@persona.command("show")
@click.argument("number", metavar="[VERSION]", type=int, required=False)
@user_option
@json_option
def show_persona(number: int | None, user: str | None, as_json: bool) -> None:
    """Print the persona in force, or an earlier version."""
    versions = _versions(user)
    shown = versions[:1] if number is None else [_numbered(versions, number)]
    show({"versions": shown}, as_json, _print_persona)


@persona.command("set")
@click.argument("file", type=click.File("rb"))
@click.option("--version", type=int, help="Refuse unless this is still the latest.")
@user_option
@json_option
def set_persona(file: IO[bytes], as_json: bool, **arguments: Any) -> None:
    """Save a Markdown FILE, or - for standard input, as the next version."""
    text = _text_of(file)
    if not text.strip():
        raise InvalidInputError("owner.blank_persona")
    _save_persona(text, as_json, **arguments)


@persona.command()
@user_option
@json_option
def clear(user: str | None, as_json: bool) -> None:
    """Give no persona from now on. Its versions are kept."""
    _save_persona("", as_json, user=user)


@persona.command("versions")
@calls.limit_option
@user_option
@json_option
def list_versions(as_json: bool, **arguments: Any) -> None:
    """List the versions, newest first."""
    show(call("persona", **arguments), as_json, _print_versions)


@persona.command()
@click.argument("old", type=int, required=False)
@click.argument("new", type=int, required=False)
@user_option
@json_option
def diff(old: int | None, new: int | None, user: str | None, as_json: bool) -> None:
    """Compare two versions, by default the last two."""
    versions = _versions(user)
    if not versions:
        raise NotFoundError("owner.no_persona")
    after = versions[0] if new is None else _numbered(versions, new)
    earlier = [*versions[1:], {"version": 0, "text": ""}]
    before = earlier[0] if old is None else _numbered(versions, old)
    texts = [each["text"].splitlines() for each in (before, after)]
    names = [f"v{each['version']}" for each in (before, after)]
    lines = list(difflib.unified_diff(texts[0], texts[1], names[0], names[1], lineterm=""))
    show({"old": before["version"], "new": after["version"], "lines": lines}, as_json, _print_diff)


def _text_of(file: IO[bytes]) -> str:
    from jiyi.text.encodings import encoding_of

    name = getattr(file, "name", "-")
    data = file.read(_LARGEST_FILE + 1)
    if len(data) > _LARGEST_FILE:
        raise InvalidInputError("errors.file_too_large", path=name, limit=_LARGEST_FILE)
    try:
        return data.decode(encoding_of(data))
    except UnicodeDecodeError:
        raise InvalidInputError("owner.not_text", path=name) from None


def _save_persona(text: str, as_json: bool, user: str | None, version: int | None = None) -> None:
    with calls.connected() as call:
        reply = call("set_persona", text=text, version=version, user=user)
        latest = call("persona", limit=1, user=user)
    show(reply, as_json, lambda _: _print_versions(latest))


def _versions(user: str | None) -> list[Reply]:
    versions: list[Reply] = call("persona", limit=_MOST_VERSIONS, user=user)["versions"]
    return versions


def _numbered(versions: list[Reply], number: int) -> Reply:
    for each in versions:
        if each["version"] == number:
            return each
    raise NotFoundError("errors.no_version", number=number)


def _print_projects(reply: Reply) -> None:
    for each in reply["projects"]:
        notes = [minute(each["at"]), say("owner.revision", **each), each["workspace"]]
        print_heading(each["id"], notes)
        for name, field in each["fields"].items():
            line = say(
                "block.project_field", name=say(f"block.{name}"), value=plain(field["value"])
            )
            source = click.style(f"{field['at'][:10]}  {author(field['by'])}", dim=True)
            click.echo(f"  {line}  {source}")
    if not reply["projects"]:
        click.echo(say("owner.no_project"))


def _print_persona(reply: Reply) -> None:
    """The text alone, so that it can be piped back into `set`."""
    text = "".join(each["text"] for each in reply["versions"])
    if text.strip():
        click.echo(whole(text), nl=not text.endswith("\n"))
    else:
        click.echo(say("owner.no_persona"), err=True)


def _print_versions(reply: Reply) -> None:
    for each in reply["versions"]:
        notes = [minute(each["at"]), say("owner.version", **each)]
        print_record(each["id"], notes, each["text"].strip() or say("owner.cleared"))
    if not reply["versions"]:
        click.echo(say("owner.no_persona"))


def _print_diff(reply: Reply) -> None:
    for line in reply["lines"]:
        click.secho(whole(line), fg=_DIFF_COLOURS.get(line[0]))
    if not reply["lines"]:
        click.echo(say("owner.no_difference"))


COMMANDS: list[click.Command] = [project, persona]
