"""Projects and the persona."""

from typing import Annotated

from pydantic import Field

from jiyi.arguments import OWNER, Agent, Folder, Limit, Name, ProjectLine, Text
from jiyi.context.profile.project import history_here
from jiyi.curation import series
from jiyi.curation.caller import Caller
from jiyi.mind.projects import revisions_by_workspace, snapshots
from jiyi.operations.core import Core
from jiyi.operations.registry import operation
from jiyi.results.records import Changed
from jiyi.results.review import Persona, Projects

Base = Annotated[int, Field(ge=0)]


class SeriesOperations(Core):
    @operation
    def projects(
        self,
        *,
        user: Name = OWNER,
        workspace: Folder | None = None,
        limit: Limit = 50,
        agent: Agent | None = None,
    ) -> Projects:
        """Newest first: every project's latest revision, or all those of one workspace's."""
        with self._looking(user, agent, workspace) as caller:
            if agent or workspace:
                found = history_here(caller.viewpoint)
            else:
                histories = revisions_by_workspace(caller.mind).values()
                found = [snapshots(revisions)[-1] for revisions in histories]
            found.sort(key=lambda snapshot: snapshot.revision.at, reverse=True)
            return Projects([series.describe_project(each) for each in found[:limit]])

    @operation
    def update_project(
        self,
        *,
        workspace: Folder | None = None,
        task: ProjectLine | None = None,
        progress: ProjectLine | None = None,
        next: ProjectLine | None = None,
        blockers: ProjectLine | None = None,
        revision: Base | None = None,
        user: Name = OWNER,
        agent: Agent | None = None,
        request_id: Name | None = None,
    ) -> Changed:
        """Add a revision. A field that is left out carries over, and an empty one is cleared.

        `revision` is the one that the update is based on. If it is not the latest, it is refused.
        """
        changes = {"task": task, "progress": progress, "next": next, "blockers": blockers}

        def update(caller: Caller) -> list[str]:
            return [series.update_project(caller, changes, revision)]

        return Changed(self._commit(user, ("update_project", request_id), update, agent, workspace))

    @operation
    def persona(self, *, user: Name = OWNER, limit: Limit = 20) -> Persona:
        """The persona's versions, newest first."""
        with self._looking(user) as owner:
            return Persona(series.persona_versions(owner)[::-1][:limit])

    @operation
    def set_persona(
        self,
        text: Annotated[Text, Field(max_length=20_000)],
        *,
        version: Base | None = None,
        user: Name = OWNER,
        request_id: Name | None = None,
    ) -> Changed:
        """Save Markdown as the next version. With `version`, only if that is still the latest."""

        def save(owner: Caller) -> list[str]:
            return [series.save_persona(owner, text, version)]

        return Changed(self._commit(user, ("set_persona", request_id), save))
