"""The times at which a conversation is not to be kept."""

import math

from jiyi.store.decisions import Decision, session_key

PAUSED, RESUMED = "on", "off"


class Silences:
    def __init__(self) -> None:
        self._muted: dict[str, list[int]] = {}
        self._pauses: dict[str, list[tuple[int, float]]] = {}

    def add(self, decision: Decision) -> None:
        if decision.kind == "muted":
            self.mute(decision.subject, decision.at)
            return
        pauses = self._pauses.setdefault(decision.subject, [])
        is_paused = bool(pauses) and pauses[-1][1] == math.inf
        if decision.choice == PAUSED and not is_paused:
            pauses.append((decision.at, math.inf))
        elif decision.choice == RESUMED and is_paused:
            pauses[-1] = (pauses[-1][0], decision.at)

    def mute(self, key: str, at: int) -> None:
        self._muted.setdefault(key, []).append(at)

    def muted(self, session: str) -> list[int]:
        """When the user said something whose reply must not be kept."""
        return self._muted.get(session_key(session), []) if self._muted else []

    def is_paused(self, session: str | None, at: int | None = None) -> bool:
        """Whether it is paused now, or was `at` a time: a replay brings old turns."""
        pauses = self._pauses.get(session_key(session), ()) if self._pauses and session else ()
        return any(
            end == math.inf or (at is not None and start <= at < end) for start, end in pauses
        )
