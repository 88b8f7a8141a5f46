"""Who is making a change, from where, and in answer to what."""

from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from typing import Self

import numpy as np
from sqlalchemy import Connection

from jiyi.arguments import Agent
from jiyi.capture.drafts import message_id
from jiyi.capture.writing import Author, whole
from jiyi.clock import to_micros
from jiyi.context.hits import HitMaker
from jiyi.context.viewpoint import Viewpoint
from jiyi.errors import DisabledError, NotFoundError
from jiyi.mind.mind import Mind
from jiyi.results.records import Hit
from jiyi.store.messages import Message, RecordKind

#: Where a host does not name the user's current message, the last one counts for this long.
_TURN_SPAN = timedelta(minutes=30)


@dataclass(frozen=True)
class Caller:
    """A model if there is an `agent`, and otherwise the owner."""

    connection: Connection
    viewpoint: Viewpoint
    agent: Agent | None

    @classmethod
    def of(
        cls, connection: Connection, mind: Mind, agent: Agent | None, workspace: str | None = None
    ) -> Self:
        return cls(connection, Viewpoint.inspecting(mind, agent, workspace), agent)

    @property
    def mind(self) -> Mind:
        return self.viewpoint.mind

    @cached_property
    def hits(self) -> HitMaker:
        return HitMaker(self.connection, self.viewpoint)

    @cached_property
    def said(self) -> list[Message]:
        """The user's own messages in the turn under way."""
        agent, mind = self.agent, self.mind
        if agent is None:
            return []
        if agent.said is not None:
            ids = [message_id(mind.user, agent.session, ref) for ref in agent.said]
            return [each for each in mind.by_id(self.connection, ids) if each.is_own_words]
        index = mind.index
        rows = np.flatnonzero(index.in_session(agent.session) & index.of_kind("message"))
        last = mind.by_serial(self.connection, index.serial[rows[-1:]].tolist())
        earliest = to_micros(self.viewpoint.at - _TURN_SPAN)
        return [each for each in last if each.is_own_words and each.at >= earliest]

    def shelved(self, kind: RecordKind) -> list[Message]:
        """Those within reach that are not archived, oldest first."""
        archived = self.mind.states.archived
        return self.hits.visible(x for x in self.mind.shelf.all(kind) if x.id not in archived)

    def author(self, *, has_words: bool = True) -> Author:
        viewpoint = self.viewpoint
        if self.agent is None:
            return Author("user", viewpoint.at, viewpoint.home)
        if has_words and self._is_off_the_record(self.agent):
            raise DisabledError("errors.off_the_record")
        cites = [whole(message) for message in self.said]
        session, confined = self.agent.session, self.agent.confined
        return Author("assistant", viewpoint.at, viewpoint.home, session, confined, cites)

    def _is_off_the_record(self, agent: Agent) -> bool:
        """Whether the turn's message was kept out or is being forgotten, as its reply will be."""
        index, muted = self.mind.index, self.mind.silences.muted(agent.session)
        if not muted or agent.said == []:
            return False
        spoken = (
            index.in_session(agent.session) & index.live() & ~index.place["assistant"][: index.size]
        )
        return not (index.place["at"][: index.size][spoken] >= max(muted)).any()

    def hit(self, record_id: str) -> Hit:
        """A record that is out of reach is answered for like one that does not exist."""
        found = self.hits.by_id([record_id])
        if not found:
            raise NotFoundError("errors.no_record", id=record_id)
        return found[record_id]
