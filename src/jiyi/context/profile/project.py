"""The state of the workspace's project, with who wrote each part."""

from dataclasses import replace

from sqlalchemy import Connection

from jiyi.context.frame import as_given, shortened
from jiyi.context.hits import HitMaker
from jiyi.context.profile.levels import Row
from jiyi.context.viewpoint import Viewpoint
from jiyi.locales import Language, say
from jiyi.mind.projects import Snapshot, revisions_by_workspace, snapshots

#: What the heading and the attributions take, about.
_FRAME = 40


def history_here(viewpoint: Viewpoint) -> list[Snapshot]:
    revisions = revisions_by_workspace(viewpoint.mind).get(viewpoint.home or "", [])
    session = viewpoint.session if viewpoint.confined else None
    own = [each for each in revisions if (each.session if each.confined else None) == session]
    return snapshots(own)


def project_rows(
    connection: Connection, viewpoint: Viewpoint, project: Snapshot, language: Language, room: int
) -> list[Row]:
    """Each field is an item, under the id of the revision that wrote it and its place there."""
    revisions = [revision for _, revision in project.fields.values()]
    hits = {hit.id: hit for hit in HitMaker(connection, viewpoint).whole(revisions)}
    share = (room - _FRAME) // max(len(project.fields), 1) - _FRAME
    rows: list[Row] = []
    for name, (value, revision) in project.fields.items():
        if revision.id in hits and share > 0:
            label = say(f"block.{name}", language)
            text = say("block.project_field", language, name=label, value=value)
            hit = replace(hits[revision.id], id=f"{revision.id}.{name}", text=text, dates=())
            hit = shortened(as_given(hit), share)
            who, day = say(f"block.{hit.by}", language), hit.at.date()
            rows.append(
                (say("block.project_line", language, text=hit.text, day=day, who=who), [hit])
            )
    return [(say("block.project", language, number=project.number), []), *rows] if rows else []
