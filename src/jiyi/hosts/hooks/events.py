"""What each event of a conversation calls for. The answer is text for the model, if any."""

import os
import time
from collections.abc import Callable
from pathlib import Path

from jiyi.hosts.hooks import giving
from jiyi.hosts.hooks.link import Link
from jiyi.hosts.hooks.outbox import Marker, Outbox
from jiyi.hosts.hooks.state import Session, calls
from jiyi.hosts.hooks.transcripts import claude_code, codex, is_delegated, size_of
from jiyi.hosts.hooks.transcripts.turns import Json
from jiyi.kernel.client import Kernel
from jiyi.paths import as_typed

_OWN_WORDS = {"claude-code": claude_code.own_words, "codex": codex.own_words}


class _Hook:
    def __init__(self, host: str, home: Path, event: Json) -> None:
        self._home, self._event = home, event
        self._link, self._outbox = Link(home), Outbox(home)
        known = Session.load(home, event["session_id"])
        self._session = known or Session(event["session_id"], host, _folder(host, event))

    def start_session(self) -> str:
        session, source = self._follow_transcript(), self._event.get("source")
        if source in ("compact", "clear"):
            session.seen, session.has_profile, session.receipts = [], False, []
            session.visible_since = time.time()
        if source != "compact":
            session.folder = _folder(session.host, self._event)
            session.turn, session.began = None, 0
        if source in ("fork", "resume"):
            session.since = time.time()
            self._outbox.close(session.id)
        session.save(self._home)
        if source == "compact":
            return self._noted(giving.profile(self._link, session))
        self._link.send_courier()
        return ""

    def take_prompt(self) -> str:
        session = self._follow_transcript()
        if session.transcript and is_delegated(session.host, Path(session.transcript)):
            return ""
        turn = self._event.get("prompt_id") or self._event.get("turn_id")
        is_first = not session.began
        if turn is None or turn != session.turn:  # otherwise it was typed during the turn
            session.is_silenced = False
            self._begin(turn)
        self._outbox.mark(session)
        if text := _OWN_WORDS[session.host](self._event["prompt"]):
            return self._noted(giving.recall(self._link, session, text, is_first=is_first))
        lacks_profile = is_first and not session.has_profile
        return self._noted(giving.profile(self._link, session)) if lacks_profile else ""

    def start_subagent(self) -> str:
        return giving.rules(self._link, self._session)

    def note_call(self) -> str:
        """The MCP server outlives `/clear` and `/resume`, and is told only the id of a call."""
        caller = {"session": self._session.id, "subagent": "agent_id" in self._event}
        calls(self._home).put(self._event["tool_use_id"], caller)
        return ""

    def end_turn(self) -> str:
        marker, receipts = self._outbox.mark(self._session), self._session.receipts
        if self._session.began:
            self._begin(None)  # another hook may make the model go on
        is_done = False
        try:
            if kernel := self._link.find():
                is_done = self._link.in_time(lambda: self._hand_over(kernel, marker, receipts))
        finally:
            if not is_done:
                self._link.send_courier(self._session.id)
        return ""

    def end_session(self) -> str:
        """A turn that the user interrupted had no Stop."""
        if self._outbox.markers(self._session.id):
            self._link.send_courier(self._session.id)
        return ""

    def _hand_over(self, kernel: Kernel, marker: Marker | None, receipts: list[str]) -> bool:
        """Returns whether the conversation owes nothing more."""
        if receipts:
            kernel.call("delivered", {"receipts": receipts})
        if marker is None:
            return True
        owed = self._outbox.markers(marker.session)
        self._outbox.catch_up(kernel, [each for each in owed if each.began < marker.began])
        turn, last_words = marker.turn(), self._event.get("last_assistant_message") or ""
        turn.is_over |= bool(turn.reply and turn.reply["text"].strip() == last_words.strip())
        self._outbox.deliver(kernel, marker, turn)
        return turn.is_over

    def _begin(self, turn: str | None) -> None:
        session = self._session
        session.turn, session.began, session.receipts = turn, time.time(), []
        session.offset = size_of(Path(session.transcript)) if session.transcript else 0
        session.save(self._home)

    def _follow_transcript(self) -> Session:
        self._session.transcript = self._event.get("transcript_path")
        return self._session

    def _noted(self, context: str) -> str:
        self._session.save(self._home)
        return context


#: These hooks are the conversation's own. A subagent's prompts and replies are not the user's.
_IN_CONVERSATION: dict[str, Callable[[_Hook], str]] = {
    "SessionStart": _Hook.start_session,
    "UserPromptSubmit": _Hook.take_prompt,
    "Stop": _Hook.end_turn,
    "SessionEnd": _Hook.end_session,
}
_ANYWHERE: dict[str, Callable[[_Hook], str]] = {
    "SubagentStart": _Hook.start_subagent,
    "PreToolUse": _Hook.note_call,
}


def answer(host: str, home: Path, event: Json) -> str:
    handlers = _ANYWHERE if event.get("agent_id") else _ANYWHERE | _IN_CONVERSATION
    handler = handlers.get(event["hook_event_name"])
    return handler(_Hook(host, home, event)) if handler else ""


def _folder(host: str, event: Json) -> str:
    """Where the host was started. Claude Code's `cwd` follows its shell's `cd`."""
    project = os.environ.get("CLAUDE_PROJECT_DIR") if host == "claude-code" else None
    return as_typed(project) if project else str(event["cwd"])
