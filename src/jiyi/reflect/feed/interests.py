"""What the user cares about, as far as the caller may know: likes, and the lines of projects."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from jiyi.context.profile.project import history_here
from jiyi.context.viewpoint import Viewpoint
from jiyi.mind.projects import Snapshot, revisions_by_workspace, snapshots


class Interest(NamedTuple):
    kind: Literal["interest", "project", "query"]
    text: str
    record: str | None = None


class Tastes(NamedTuple):
    #: Projects first, then likes from the most recently said.
    interests: list[Interest]
    dislikes: list[Interest]


def tastes_of(viewpoint: Viewpoint, *, with_projects: bool) -> Tastes:
    states = viewpoint.mind.states
    holding = (x for x in viewpoint.facts() if x.kind == "preference" and x.until is None)
    facts = [fact for fact in holding if not states.is_archived(fact)]
    facts.sort(key=lambda fact: fact.sources[-1].at, reverse=True)
    likes, dislikes = (
        [Interest("interest", fact.value, fact.id) for fact in facts if fact.polarity == polarity]
        for polarity in ("like", "dislike")
    )
    lines = list(_project_lines(viewpoint)) if with_projects else []
    return Tastes(lines + likes, dislikes)


def _project_lines(viewpoint: Viewpoint) -> Iterator[Interest]:
    for project in _projects(viewpoint):
        for text, revision in project.fields.values():
            yield Interest("project", text, revision.id)


def _projects(viewpoint: Viewpoint) -> list[Snapshot]:
    if not viewpoint.everywhere:
        return history_here(viewpoint)[-1:]
    latest = [snapshots(each)[-1] for each in revisions_by_workspace(viewpoint.mind).values()]
    return sorted(latest, key=lambda snapshot: snapshot.revision.at, reverse=True)
