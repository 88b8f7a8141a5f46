"""Ask the kernel what the model should be given, and note it so that it is given once."""

import os
import time
from contextlib import suppress
from datetime import UTC, datetime

from jiyi.hosts.hooks.link import Link, within
from jiyi.hosts.hooks.outbox import Outbox, unread_bytes
from jiyi.hosts.hooks.state import Session
from jiyi.hosts.hooks.transcripts.turns import Json
from jiyi.kernel.client import Kernel

#: Claude Code replaces more by a preview. It counts in UTF-16, as JavaScript does.
_MOST_CHARS = {"claude-code": 10_000}
#: The persona takes the rest.
_LARGEST = {"claude-code": {"profile_chars": 4000, "recall_chars": 3000}}
#: Of a cold start's deadline, this much is kept for the search that follows the encoder's load.
_SEARCH_RESERVE_SECONDS = 1
#: A longer turn that is still under way is left to its own end.
_QUICKLY_READ_BYTES = 500_000
_MOST_SEEN = 5000
_PERSONA_END = "\n</jiyi-persona>"


def recall(link: Link, session: Session, text: str, *, is_first: bool) -> str:
    """The profile, if the model lacks it, and what the prompt calls to mind."""
    began, kernel = time.monotonic(), link.find()
    is_cold = is_first or kernel is None
    until = began + link.setting("first_deadline_ms" if is_cold else "deadline_ms") / 1000
    kernel = kernel or within(until - time.monotonic(), lambda: link.start(until))
    if kernel is None:
        return ""
    with suppress(TimeoutError):
        within((until - time.monotonic()) / 2, lambda: _catch_up(link, kernel, session))
    spare = until - time.monotonic() - _SEARCH_RESERVE_SECONDS if is_cold else 0
    asked = {
        "text": text,
        "ref": _new_id(),
        "store": False,  # until the transcript has shown whose the prompt is
        "seen": session.seen,
        "visible_since": datetime.fromtimestamp(session.visible_since, UTC).isoformat(),
        "profile": not session.has_profile,
        "wait_ms": max(0, int(spare * 1000)),
        **_place(link, session),
    }
    reply = within(until - time.monotonic(), lambda: kernel.call("turn", asked))
    is_paused_or_off = reply["receipt"] is None
    if is_paused_or_off or "capture" in reply["switched_off"]:
        session.is_silenced = True
        Outbox(link.home).waive(session.id)
    return _given(session, reply["receipt"], reply["profile"], reply["recall"])


def profile(link: Link, session: Session) -> str:
    """For a turn with no words of the user's to bring the profile, as after a compaction."""
    receipt = _new_id()
    return _given(session, receipt, _profile(link, session, receipt=receipt))


def rules(link: Link, session: Session) -> str:
    """A subagent gets the project's rules, and nothing about the user."""
    return str(_profile(link, session, subagent=True)["text"])


def _profile(link: Link, session: Session, **options: object) -> Json:
    kernel = link.find()
    if kernel is None:
        link.send_courier()
        return {"text": "", "items": []}
    asked = _place(link, session) | options
    return link.in_time(lambda: kernel.call("profile", asked))


def _catch_up(link: Link, kernel: Kernel, session: Session) -> None:
    """What other turns still owe may be just what this one asks about."""
    outbox = Outbox(link.home)
    earlier = [each for each in outbox.markers() if each.began != session.began]
    outbox.catch_up(kernel, [x for x in earlier if unread_bytes(x) <= _QUICKLY_READ_BYTES])


def _place(link: Link, session: Session) -> Json:
    largest = _LARGEST.get(session.host, {})
    sizes = {name: most for name, most in largest.items() if link.setting(name) > most}
    return {"session": session.id, "workspace": session.folder, "settings": sizes}


def _given(session: Session, receipt: str | None, opening: Json, *others: Json) -> str:
    blocks = [block for block in (opening, *others) if block["text"]]
    ids = [item["id"] for block in blocks for item in block["items"]]
    session.seen = list(dict.fromkeys(session.seen + ids))[-_MOST_SEEN:]
    session.has_profile |= bool(opening["text"])
    session.receipts += [receipt] if receipt else []
    return _fitted("\n\n".join(block["text"] for block in blocks), _MOST_CHARS.get(session.host))


def _fitted(text: str, most: int | None) -> str:
    """The persona loses its end, rather than the model all that follows it."""
    excess = len(text.encode("utf-16-le", errors="replace")) // 2 - most if most else 0
    persona, end, rest = text.partition(_PERSONA_END)
    return f"{persona[: -excess - 1]}…{end}{rest}" if end and excess > 0 else text


def _new_id() -> str:
    return os.urandom(8).hex()
