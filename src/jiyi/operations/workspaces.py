"""Where and when memory works: the modes of folders, moving them, and pausing a conversation."""

from typing import Annotated

from pydantic import Field

from jiyi.arguments import OWNER, Folder, Name
from jiyi.clock import now, to_micros
from jiyi.curation import workspaces
from jiyi.curation.caller import Caller
from jiyi.mind.minds import decide
from jiyi.mind.places import Mode
from jiyi.mind.silences import PAUSED, RESUMED
from jiyi.operations.core import Core
from jiyi.operations.registry import operation
from jiyi.results.review import Pause, WorkspaceMode, Workspaces
from jiyi.store.decisions import Decision, session_key
from jiyi.workspaces import Workspace, locate

NamedFolder = Annotated[Folder, Field(min_length=1)]


class WorkspaceOperations(Core):
    @operation
    def workspaces(self, *, user: Name = OWNER) -> Workspaces:
        """The workspaces that have memory or a mode, last used first."""
        with self._looking(user) as owner:
            return Workspaces(workspaces.summarise(owner.mind))

    @operation
    def set_workspace(
        self,
        workspace: NamedFolder,
        mode: Mode,
        *,
        user: Name = OWNER,
        request_id: Name | None = None,
    ) -> WorkspaceMode:
        """Set the mode of a workspace and the folders below it, even before its first use.

        `work_only` keeps the user's life out. Nothing leaves one that is `sealed`. In one that is
        `off`, nothing is stored or recalled.
        """
        place = _located(workspace)

        def set_mode(owner: Caller) -> list[str]:
            key = owner.mind.places.key_named(place)
            decide(owner.connection, owner.mind, Decision("workspace", key, mode, to_micros(now())))
            return []

        self._commit(user, ("set_workspace", request_id), set_mode)
        return self._mode_of(user, place)

    @operation
    def move_workspace(
        self,
        source: NamedFolder,
        target: NamedFolder,
        *,
        user: Name = OWNER,
        request_id: Name | None = None,
    ) -> WorkspaceMode:
        """Give `target` all that `source` holds, and its mode. What it has already is kept."""
        old, new = _located(source), _located(target)

        def move(owner: Caller) -> list[str]:
            workspaces.move(owner, old, new)
            return []

        self._commit(user, ("move_workspace", request_id), move)
        return self._mode_of(user, new)

    @operation
    def pause(self, session: Name, *, user: Name = OWNER, request_id: Name | None = None) -> Pause:
        """Store and recall nothing in one conversation, until `resume`."""
        return self._set_pause(user, session, PAUSED, request_id)

    @operation
    def resume(self, session: Name, *, user: Name = OWNER, request_id: Name | None = None) -> Pause:
        """End a pause. What was said during it stays out, even if it is sent again."""
        return self._set_pause(user, session, RESUMED, request_id)

    def _set_pause(self, user: str, session: str, choice: str, request_id: str | None) -> Pause:
        def switch(owner: Caller) -> list[str]:
            pause = Decision("paused", session_key(session), choice, to_micros(now()))
            decide(owner.connection, owner.mind, pause)
            return []

        self._commit(user, (f"pause {choice}", request_id), switch)
        with self._looking(user) as owner:
            return Pause(session, owner.mind.silences.is_paused(session))

    def _mode_of(self, user: str, place: Workspace) -> WorkspaceMode:
        with self._looking(user) as owner:
            key = owner.mind.places.key_named(place)
            return WorkspaceMode(key, owner.mind.places.mode_of(key))


def _located(folder: str) -> Workspace:
    place = locate(folder)
    assert place is not None
    return place
