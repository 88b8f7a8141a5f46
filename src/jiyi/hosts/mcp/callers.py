"""Which conversation a request comes from. Only the client says so, never the model."""

import secrets
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jiyi.hosts.hooks.outbox import UNREADABLE, Marker, Outbox
from jiyi.hosts.hooks.state import Session, calls
from jiyi.hosts.hooks.transcripts.turns import Turn
from jiyi.kernel.client import Kernel

#: A host writes its transcript a moment after the model has answered.
_TRANSCRIPT_SECONDS = 2
_POLL_SECONDS = 0.03
#: A model makes several calls at once, and they would all write the same marker.
_DELIVERING = threading.Lock()


@dataclass(frozen=True)
class Caller:
    session: str
    folder: str
    #: As its hooks know it. None for a subagent, which has not heard the user.
    followed: Session | None = None

    def introduce(self, home: Path, kernel: Kernel) -> dict[str, Any]:
        """The kernel's `agent`, once the kernel has the messages that a quote may come from."""
        agent = {"session": self.session, "workspace": self.folder, "said": []}
        if self.followed:
            # If the transcript cannot be read, the call goes on with nothing to quote.
            with _DELIVERING, suppress(*UNREADABLE):
                said = _deliver_turn(Outbox(home), kernel, self.followed)
                return agent | {"said": said, "seen": self.followed.seen}
        return agent


class Callers:
    def __init__(self, home: Path, folder: str) -> None:
        self._home = home
        #: Without hooks, all that is known is this connection and where it was opened.
        self._latest = Caller(f"mcp-{secrets.token_hex(8)}", folder)

    def of(self, meta: Mapping[str, Any]) -> Caller:
        """A request that names no conversation counts as the last one's, but can quote nothing."""
        session_id, is_subagent = self._named_by(meta)
        if not (session_id and isinstance(session_id, str)):
            return self._latest
        session = Session.load(self._home, session_id)
        self._latest = Caller(session_id, session.folder if session else self._latest.folder)
        return Caller(session_id, self._latest.folder, None if is_subagent else session)

    def _named_by(self, meta: Mapping[str, Any]) -> tuple[str | None, bool]:
        if isinstance(turn := meta.get("x-codex-turn-metadata"), dict):
            session_id = turn.get("session_id")
            return session_id, turn.get("thread_id", session_id) != session_id
        call_id, notes = str(meta.get("claudecode/toolUseId")), calls(self._home)
        note = notes.get(call_id) or {}
        notes.discard(call_id)
        return note.get("session"), note.get("subagent", False)


def _deliver_turn(outbox: Outbox, kernel: Kernel, session: Session) -> list[str]:
    """Returns the refs of the user's messages in the turn under way."""
    marker = outbox.mark(session)
    if marker is None:
        return []
    outbox.catch_up(kernel, [each for each in outbox.markers() if each.began < marker.began])
    turn = _once_written(marker) if session.turn else marker.turn()
    outbox.deliver(kernel, marker, turn)
    return [each["ref"] for each in turn.said]


def _once_written(marker: Marker) -> Turn:
    give_up = time.monotonic() + _TRANSCRIPT_SECONDS
    while not (turn := marker.turn()).until and time.monotonic() < give_up:
        time.sleep(_POLL_SECONDS)
    return turn
