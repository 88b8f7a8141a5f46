"""A project's state. A revision holds only what it changed, so that forgetting one is exact."""

from dataclasses import dataclass

from jiyi.mind.mind import Mind
from jiyi.store.details import Form
from jiyi.store.messages import Message

FIELDS = ("task", "progress", "next", "blockers")


@dataclass(frozen=True, slots=True)
class Snapshot:
    number: int
    revision: Message
    #: Each field that has a value, with the revision that wrote it.
    fields: dict[str, tuple[str, Message]]


def revisions_by_workspace(mind: Mind) -> dict[str, list[Message]]:
    found: dict[str, list[Message]] = {}
    for revision in mind.shelf.all("project"):
        if revision.id not in mind.states.archived:
            found.setdefault(revision.workspace or "", []).append(revision)
    return found


def snapshots(revisions: list[Message]) -> list[Snapshot]:
    """The project after each revision, oldest first."""
    history: list[Snapshot] = []
    fields: dict[str, tuple[str, Message]] = {}
    number = 0
    for revision in revisions:
        form = Form.read(revision.detail)
        # Two projects that were merged have numbers in common.
        number = max(number + 1, form.number)
        fields |= {name: (value, revision) for name, value in form.values_in(revision.text).items()}
        filled = {name: fields[name] for name in FIELDS if name in fields and fields[name][0]}
        history.append(Snapshot(number, revision, filled))
    return history
