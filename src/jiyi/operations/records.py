"""Add, find, read and edit records."""

from datetime import date
from typing import Annotated, Literal

import numpy as np
from pydantic import Field
from sqlalchemy import Connection

from jiyi.arguments import (
    OWNER,
    Agent,
    Folder,
    Limit,
    Line,
    Moment,
    Name,
    NewMessage,
    Offset,
    Tag,
    Text,
)
from jiyi.capture.claims import NOTE_SESSION
from jiyi.capture.subject import TOPICS
from jiyi.clock import now, to_micros
from jiyi.context import finding
from jiyi.context.describe import captured_from
from jiyi.context.hits import HitMaker
from jiyi.context.listing import Listed, Lister, Standing
from jiyi.context.viewpoint import Viewpoint
from jiyi.curation import audit, editing, lineage
from jiyi.errors import InvalidInputError
from jiyi.mind.importance import ANCHOR
from jiyi.mind.mind import Mind
from jiyi.mind.minds import decide
from jiyi.operations.core import Core
from jiyi.operations.registry import operation
from jiyi.results.records import (
    Audit,
    Changed,
    FactKind,
    Hits,
    Kind,
    Lineage,
    Listing,
    Page,
    Remembered,
    Sphere,
)
from jiyi.search.filters import Filters
from jiyi.store.decisions import Decision
from jiyi.workspaces import locate

Topic = Literal[TOPICS]  # type: ignore[valid-type]


class RecordOperations(Core):
    @operation
    def remember(
        self,
        text: Text,
        *,
        user: Name = OWNER,
        at: Moment | None = None,
        workspace: Folder | None = None,
        ref: Name | None = None,
        tags: Annotated[list[Tag], Field(max_length=16)] | None = None,
    ) -> Remembered:
        """Keep the owner's note as an anchor, which never fades and is in the profile."""
        if not text.strip():
            raise InvalidInputError("errors.nothing_to_remember")
        at = at or now()
        # Notes have nothing to do with each other, so each is a session of its own.
        session = f"{NOTE_SESSION}{ref or at.isoformat()}"
        note = NewMessage(
            text=text, ref=ref, session=session, at=at, workspace=workspace, tags=tags or []
        )
        self.wait_for_encoder()
        kept = self._store(user, self._prepare(user, [note], confined=False))
        self._follow_up(user, kept)
        stored = kept[0] if kept else None

        def anchor(connection: Connection, mind: Mind) -> Remembered:
            for fact in captured_from(mind, stored, at):
                if fact.importance < ANCHOR:
                    decide(connection, mind, Decision("mark", fact.id, str(ANCHOR), to_micros(at)))
            return Remembered(stored and stored.id, captured_from(mind, stored, at))

        return self._write(user, anchor)

    @operation
    def search(
        self,
        query: Text,
        *,
        user: Name = OWNER,
        limit: Limit = 10,
        kind: Kind | None = None,
        at: Moment | None = None,
        workspace: Folder | None = None,
        since: Moment | None = None,
        until: Moment | None = None,
        tag: Tag | None = None,
        topic: Topic | None = None,
        sphere: Sphere | None = None,
        explain: bool = False,
        agent: Agent | None = None,
    ) -> Hits:
        """The best matches, first to last: in all workspaces, or in what reaches `workspace`.

        `at` is when the question is asked, which gives "last month" its meaning. `since` and
        `until` bound when something was said.
        """
        at = at or now()
        self.wait_for_encoder(5)
        asked = self._query(user, query, at)
        with self._minds.reading(user) as (connection, mind):
            viewpoint = Viewpoint.of(mind, agent, workspace, at)
            filters = Filters(since, until, tag, topic, sphere)
            return Hits(
                finding.search(connection, viewpoint, asked, filters, kind, limit, explain=explain)
            )

    @operation
    def messages(
        self,
        *,
        user: Name = OWNER,
        limit: Limit = 20,
        offset: Offset = 0,
        workspace: Folder | None = None,
        session: Name | None = None,
    ) -> Page:
        """Stored messages, whole and newest first: all, or those said in `workspace`."""
        with self._minds.reading(user) as (connection, mind):
            index = mind.index
            chosen = index.openings() & index.of_kind("message") & ~index.archived[: index.size]
            if session:
                chosen &= index.in_session(session)
            if place := locate(workspace):
                number = index.workspaces.get(place.key, -1)
                chosen &= index.place["workspace"][: index.size] == number
            rows = np.flatnonzero(chosen)
            rows = rows[np.argsort(index.place["at"][rows], kind="stable")][::-1]
            maker = HitMaker(connection, Viewpoint(mind, now(), everywhere=True))
            page = maker.whole_at(rows[offset : offset + limit].tolist())
            return Page([hit for _, hit in page], len(rows))

    @operation
    def records(
        self,
        kind: Listed = "fact",
        *,
        user: Name = OWNER,
        state: Standing = "active",
        workspace: Folder | None = None,
        since: Moment | None = None,
        until: Moment | None = None,
        sphere: Sphere | None = None,
        unseen: bool = False,
        limit: Limit = 20,
        cursor: Name | None = None,
        agent: Agent | None = None,
    ) -> Listing:
        """Records of one kind, newest first. Pages keep to the list as the first one found it.

        With `unseen`, those that the `agent` has been given are left out.
        """
        with self._looking(user, agent, workspace) as caller:
            filters = Filters(since, until, sphere=sphere)
            leave_out = frozenset(agent.seen if agent and unseen else ())
            lister = Lister(caller.connection, caller.viewpoint, kind, state, filters, leave_out)
            return lister.page(limit, cursor)

    @operation
    def get(
        self,
        ids: Annotated[list[Name], Field(max_length=100)],
        *,
        user: Name = OWNER,
        agent: Agent | None = None,
    ) -> Hits:
        """Records by id, whole. Ids that name nothing are left out."""
        with self._looking(user, agent) as caller:
            return Hits(list(caller.hits.by_id(ids).values()))

    @operation
    def lineage(self, id: Name, *, user: Name = OWNER, agent: Agent | None = None) -> Lineage:
        """The exact words behind a record, its versions, and what was derived from it."""
        with self._looking(user, agent) as caller:
            return lineage.trace(caller, id)

    @operation
    def audit(
        self, *, user: Name = OWNER, workspace: Folder | None = None, agent: Agent | None = None
    ) -> Audit:
        """Duplicates, conflicts, stale facts, and records that lead to no source."""
        with self._looking(user, agent, workspace) as caller:
            return audit.audit(caller)

    @operation
    def edit(
        self,
        id: Name,
        text: Line,
        *,
        user: Name = OWNER,
        kind: FactKind | None = None,
        due: date | None = None,
        request_id: Name | None = None,
    ) -> Changed:
        """Put the owner's words in the place of a fact or a message, as a new version."""
        return Changed(
            self._commit(
                user, ("edit", request_id), lambda caller: editing.edit(caller, id, text, kind, due)
            )
        )
