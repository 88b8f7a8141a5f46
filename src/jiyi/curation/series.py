"""Records that come in numbered series and are never overwritten: projects and the persona."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import timedelta

from jiyi.capture.writing import Author, one_line, write
from jiyi.context.profile.project import history_here
from jiyi.curation.caller import Caller
from jiyi.errors import InvalidInputError, StaleError
from jiyi.mind.projects import FIELDS, Snapshot
from jiyi.results.review import PersonaVersion, Project, ProjectField
from jiyi.store.details import Form
from jiyi.store.messages import Message


def update_project(caller: Caller, changes: Mapping[str, str | None], base: int | None) -> str:
    """A field that is None carries over, and an empty one is cleared."""
    changed = {name: one_line(value) for name, value in changes.items() if value is not None}
    if caller.viewpoint.home is None:
        raise InvalidInputError("errors.no_project_folder")
    if not changed:
        raise InvalidInputError("errors.nothing_to_update", fields=", ".join(FIELDS))
    history = history_here(caller.viewpoint)
    # The owner may write without looking. A model has to have read what it overwrites.
    latest = history[-1].number if history else 0
    _check_base(0 if base is None and caller.agent else base, latest)
    author = _after(caller.author(), history[-1].revision if history else None)
    form = Form(number=latest + 1, fields=tuple(changed))
    return write(caller.connection, caller.mind, author, "project", [*changed.values()], form).id


def describe_project(snapshot: Snapshot) -> Project:
    revision = snapshot.revision
    fields = {
        name: ProjectField(value, writer.role, writer.moment)
        for name, (value, writer) in snapshot.fields.items()
    }
    place = revision.workspace or ""
    return Project(revision.id, place, snapshot.number, revision.role, revision.moment, fields)


def save_persona(caller: Caller, text: str, base: int | None) -> str:
    versions = caller.mind.shelf.all("persona")
    numbered = persona_versions(caller)
    latest = numbered[-1].version if numbered else 0
    _check_base(base, latest)
    text = text.replace("\r\n", "\n").removeprefix("\ufeff")
    if numbered and numbered[-1].text == text:
        return numbered[-1].id
    author = _after(Author("user", caller.viewpoint.at), versions[-1] if versions else None)
    return write(
        caller.connection, caller.mind, author, "persona", [text], Form(number=latest + 1)
    ).id


def persona_versions(caller: Caller) -> list[PersonaVersion]:
    versions: list[PersonaVersion] = []
    for record in caller.mind.shelf.all("persona"):
        # An imported series may have numbers in common with this one.
        number = max(Form.read(record.detail).number, versions[-1].version + 1 if versions else 1)
        versions.append(PersonaVersion(record.id, number, record.moment, record.text))
    return [each for each in versions if each.id not in caller.mind.states.archived]


def _check_base(base: int | None, latest: int) -> None:
    if base is not None and base != latest:
        raise StaleError("errors.stale", base=base, latest=latest)


def _after(author: Author, latest: Message | None) -> Author:
    """A series is in order of time, whatever the clock has done meanwhile."""
    if latest is None:
        return author
    return replace(author, at=max(author.at, latest.moment + timedelta(microseconds=1)))
