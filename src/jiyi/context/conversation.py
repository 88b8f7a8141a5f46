"""What the model already has in front of it, which must not be given to it again."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

import numpy as np
from sqlalchemy import Connection

from jiyi.arguments import DEFAULT_SESSION, Fork
from jiyi.clock import to_micros
from jiyi.context.viewpoint import Viewpoint
from jiyi.facts import Fact
from jiyi.ids import holder_of
from jiyi.results.records import Hit
from jiyi.search.arrays import Mask
from jiyi.search.index import KINDS
from jiyi.search.query import Query
from jiyi.search.terms import everyday_terms, terms_of
from jiyi.search.vectors import as_floats, quantize
from jiyi.store import messages
from jiyi.store.messages import Message

_FOLLOW_UP_SPAN = timedelta(hours=1)
_TURNS_FOLLOWED = 2
#: In bytes. A shorter message, such as "ok thanks", has no subject to follow.
_SHORTEST_SUBJECT = 12
_WORDS_FOLLOWED = 200


@dataclass(frozen=True)
class Conversation:
    viewpoint: Viewpoint
    #: The ids of the items in blocks that the model can still see.
    seen: frozenset[str]
    #: The model sees this session's messages from this time on. None if the client does not say.
    visible_since: datetime | None
    forked_from: Fork | None
    #: The message that this turn has just stored.
    current: Message | None

    @property
    def _history_is_visible(self) -> bool:
        if self.visible_since is not None:
            return True
        # A confined session has nothing else to recall, and an unnamed one is no conversation.
        return not self.viewpoint.confined and self.viewpoint.session != DEFAULT_SESSION

    def unseen_passages(self) -> Mask:
        allowed, index = self.viewpoint.passages(), self.viewpoint.mind.index
        if self._history_is_visible:
            allowed &= ~self._said_in(self.viewpoint.session, self.visible_since)
        if self.visible_since:  # after a compaction the model has the summary, whatever its time
            here = np.flatnonzero(index.in_session(self.viewpoint.session or ""))
            allowed[here[index.kind[here] == KINDS["summary"]]] = False
        if fork := self.forked_from:
            allowed &= ~self._said_in(fork.session, self.visible_since, fork.until)
        if self.current:
            allowed[index.rows_of([self.current.serial])] = False
        return allowed

    def following_on(self, connection: Connection, query: Query) -> Query:
        """A follow-up such as "and on Fridays?" is about what the user said before it."""
        index = self.viewpoint.mind.index
        recent = self._said_in(self.viewpoint.session, query.at - _FOLLOW_UP_SPAN)
        rows = np.flatnonzero(recent & index.live())
        current = self.current.serial if self.current else 0
        rows = rows[~index.place["assistant"][rows] & (index.serial[rows] != current)]
        rows = rows[index.passage["bytes"][rows] >= _SHORTEST_SUBJECT][-_TURNS_FOLLOWED:]
        if not len(rows):
            return query
        earlier = messages.by_serial(connection, index.serial[rows].tolist())
        asides = " ".join([query.asides, *(each.text[-_WORDS_FOLLOWED:] for each in earlier)])
        vector = query.vector
        if vector is not None:
            # The last turn counts nearly as much as the follow-up, and the one before it less.
            shares = np.float32(0.8) ** np.arange(2 * len(rows) - 1, 0, -2, dtype=np.float32)
            vector = quantize(as_floats(vector) + shares @ as_floats(index.vectors.values[rows]))
        # One that has hardly any words of its own is about little else.
        words = query.words if terms_of(query.words) - everyday_terms() else asides
        return replace(query, words=words, asides=asides, vector=vector)

    def said_here(self, fact: Fact) -> bool:
        """Whether the model can see the message that last stated the fact."""
        source = self.viewpoint.mind.biographies.sources[fact.sources[-1].message_id]
        fork = self.forked_from
        inherited = fork and source.session == fork.session and source.moment <= fork.until
        is_own = source.session == self.viewpoint.session and self._history_is_visible
        if not (inherited or is_own):
            return False
        return self.visible_since is None or source.at >= to_micros(self.visible_since)

    def ended_here(self, fact: Fact) -> bool:
        """Whether it was in this session that the user took the fact back."""
        ids = self.viewpoint.biography.by_session.get(self.viewpoint.session or "", ())
        said = map(self.viewpoint.mind.biographies.sources.get, ids)
        return any(message and message.moment == fact.until for message in said)

    def wrote(self, hit: Hit) -> bool:
        """Whether this is a project's state that the conversation's own model set."""
        revision = self.viewpoint.mind.shelf.get("project", holder_of(hit.id))
        return revision is not None and revision.session == self.viewpoint.session

    def facts_said_here(self) -> frozenset[str]:
        biography = self.viewpoint.biography
        return frozenset(
            fact.id
            for message_id in biography.by_session.get(self.viewpoint.session or "", ())
            for fact in biography.person.by_message.get(message_id, ())
            if self.said_here(fact)
        )

    def _said_in(
        self, session: str | None, since: datetime | None, until: datetime | None = None
    ) -> Mask:
        index = self.viewpoint.mind.index
        mask = index.in_session(session or "")
        rows = np.flatnonzero(mask)
        if since:
            mask[rows] = index.place["at"][rows] >= to_micros(since)
        if until:
            mask[rows] &= index.place["at"][rows] <= to_micros(until)
        return mask
