"""Whose words a session is carrying: the owner's, a guest's, or a character's."""

from bisect import bisect_right
from dataclasses import dataclass
from datetime import datetime, timedelta

from jiyi.facts.claims import Statement

GUEST_SPAN = timedelta(minutes=30)
#: How long an announced quotation, or a role-play, is waited out.
_QUOTE_SPAN = timedelta(minutes=3)
_PLAY_SPAN = timedelta(minutes=30)


@dataclass(slots=True)
class _Spell:
    start: datetime
    end: datetime


class _Spells:
    """For each session, the times during which something was so."""

    def __init__(self, longest: timedelta) -> None:
        self._longest = longest
        self._by_session: dict[str, list[_Spell]] = {}

    def begin(self, session: str, at: datetime) -> None:
        self._by_session.setdefault(session, []).append(_Spell(at, at + self._longest))

    def end(self, session: str, at: datetime) -> None:
        if self.holds(session, at):
            self._by_session[session][-1].end = at

    def holds(self, session: str, at: datetime) -> bool:
        spells = self._by_session.get(session, [])
        following = bisect_right(spells, at, key=lambda spell: spell.start)
        return following > 0 and at < spells[following - 1].end


class Voices:
    def __init__(self) -> None:
        self._visits = _Spells(GUEST_SPAN)
        self._quoting = _Spells(_QUOTE_SPAN)
        self._playing = _Spells(_PLAY_SPAN)
        self._unmeant: set[str] = set()

    def is_guest(self, session: str, at: datetime) -> bool:
        return self._visits.holds(session, at)

    def is_owner_in_earnest(self, message_id: str, session: str, at: datetime) -> bool:
        spells = (self._visits, self._quoting, self._playing)
        is_aside = any(each.holds(session, at) for each in spells)
        return not is_aside and message_id not in self._unmeant

    def hear(self, statement: Statement) -> bool:
        """Note any change of voice, and tell whether the statement is meant in earnest."""
        session, at = statement.session, statement.at
        acts = {claim.act for claim in statement.claims}
        if "unplay" in acts:
            self._playing.end(session, at)
        if self._quoting.holds(session, at) or self._playing.holds(session, at):
            self._quoting.end(session, at)
            self._unmeant.add(statement.message_id)
            return False
        if "quote" in acts:
            self._quoting.begin(session, at)
        if "play" in acts:
            self._playing.begin(session, at)
        if "guest" in acts:
            self._visits.begin(session, at)
        elif "owner" in acts:
            self._visits.end(session, at)
        return True
