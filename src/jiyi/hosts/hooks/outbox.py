"""Turns that the kernel has not had in full. Each is a marker that points into a transcript.

Any process may deliver any marker at any time: the kernel stores a ref only once.
"""

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from jiyi.errors import InvalidInputError
from jiyi.hosts.hooks.state import Session, Shelf
from jiyi.hosts.hooks.transcripts import size_of, turns_in
from jiyi.hosts.hooks.transcripts.turns import Json, Turn
from jiyi.kernel.client import Kernel

#: What a transcript raises that cannot be opened, or has a shape that is not known here.
UNREADABLE = (OSError, LookupError, TypeError, AttributeError, InvalidInputError)

#: A turn whose transcript is silent for so long was abandoned. Its Stop would mark it again.
_ABANDONED_SECONDS = 3600
#: A little over what the kernel keeps, so that it marks the message as partial.
_LONGEST_TEXT = 270_000
#: So many of the longest fit in a request.
_BATCH = 8
#: The limits of an `ending`.
_MOST_NAMES, _LONGEST_NAME = 50, 512


@dataclass
class Marker:
    session: str
    host: str
    folder: str
    transcript: str
    since: float
    offset: int
    began: float
    #: When the conversation was opened again, perhaps in another folder.
    closed: float | None = None
    #: Refs. What the kernel has turned away, as in a folder that is off, is not offered again.
    sent: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, session: Session) -> Self | None:
        """For the turn under way, if there is one to store and the host keeps a transcript."""
        if session.is_silenced or not (session.transcript and session.began):
            return None
        where = (session.transcript, session.since, session.offset, session.began)
        return cls(session.id, session.host, session.folder, *where)

    @property
    def key(self) -> str:
        return f"{self.session} {self.began}"

    def turn(self) -> Turn:
        """As far as it is written. The end of the turn before may have been written late."""
        turns = turns_in(self.host, Path(self.transcript), self.offset, self.since, self.closed)
        turn = next((each for each in turns if each.until >= self.began), Turn())
        turn.is_over |= self.closed is not None
        return turn


class Outbox:
    def __init__(self, home: Path) -> None:
        self._shelf = Shelf(home, "owed")

    def mark(self, session: Session) -> Marker | None:
        marker = Marker.of(session)
        if marker and not self._shelf.get(marker.key):
            self._shelf.put(marker.key, asdict(marker))
        return marker

    def close(self, session: str) -> None:
        """Nothing that is written from now on belongs to the turns that are marked."""
        for marker in self.markers(session):
            self._shelf.put(marker.key, asdict(marker) | {"closed": marker.closed or time.time()})

    def waive(self, session: str) -> None:
        """Give up the turns that what is written from now on could still become part of."""
        for marker in self.markers(session):
            if marker.closed is None:
                self._shelf.discard(marker.key)

    def markers(self, session: str | None = None) -> list[Marker]:
        """One conversation's or all, oldest first."""
        chosen = (each for each in self._readable() if session in (None, each.session))
        return sorted(chosen, key=lambda marker: marker.began)

    def deliver(self, kernel: Kernel, marker: Marker, turn: Turn) -> None:
        """Send what is new of the marker's turn, and drop the marker once that is over."""
        sent = (self._shelf.get(marker.key) or {}).get("sent", [])
        fresh = [each for each in _messages(marker, turn) if each["ref"] not in sent]
        for start in range(0, len(fresh), _BATCH):
            kernel.call("ingest", {"messages": fresh[start : start + _BATCH]})
        if turn.is_over or _is_abandoned(marker):
            self._shelf.discard(marker.key)
        elif fresh and (latest := self._shelf.get(marker.key)):
            refs = [*sent, *(each["ref"] for each in fresh)]
            self._shelf.put(marker.key, latest | {"sent": refs})

    def catch_up(self, kernel: Kernel, markers: list[Marker]) -> None:
        for marker in markers:
            # A transcript that cannot be read must not hold up the others.
            with suppress(*UNREADABLE):
                self.deliver(kernel, marker, marker.turn())

    def _readable(self) -> Iterator[Marker]:
        for values in self._shelf.all():
            with suppress(TypeError):
                yield Marker(**values)


def unread_bytes(marker: Marker) -> int:
    return size_of(Path(marker.transcript)) - marker.offset


def _is_abandoned(marker: Marker) -> bool:
    path = Path(marker.transcript)
    last_sign = max(marker.began, path.stat().st_mtime if path.exists() else 0)
    return last_sign < time.time() - _ABANDONED_SECONDS


def _messages(marker: Marker, turn: Turn) -> list[Json]:
    messages = list(turn.said)
    if turn.is_over and turn.reply:
        files = [each.removeprefix(marker.folder + os.sep) for each in turn.files]
        # No model is named: hooks cannot lend theirs, and DSH would be asked to call it.
        ending = {"tools": _listed(turn.tools), "files": _listed(files)}
        messages.append(turn.reply | {"ending": ending})
    place = {"session": marker.session, "workspace": marker.folder}
    return [each | place | {"text": each["text"][:_LONGEST_TEXT]} for each in messages]


def _listed(names: list[str]) -> list[str]:
    return [each for each in dict.fromkeys(names) if 0 < len(each) <= _LONGEST_NAME][:_MOST_NAMES]
