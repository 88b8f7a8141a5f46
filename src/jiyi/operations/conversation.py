"""The operations of a live conversation: store what is said, and recall what it needs."""

from datetime import datetime
from typing import Annotated

from pydantic import Field
from sqlalchemy import Connection

from jiyi.arguments import (
    DEFAULT_SESSION,
    MOST_PER_REQUEST,
    OWNER,
    Folder,
    Fork,
    HostSettings,
    Ids,
    Moment,
    Name,
    NewMessage,
    Text,
)
from jiyi.capture.drafts import message_id
from jiyi.capture.preparation import Prepared
from jiyi.clock import now, to_micros
from jiyi.context.briefing import Briefing, brief, opening
from jiyi.context.conversation import Conversation
from jiyi.context.describe import captured_from
from jiyi.context.profile import Wish
from jiyi.context.receipts import receipt_for
from jiyi.context.viewpoint import Viewpoint
from jiyi.mind import chores
from jiyi.mind.mind import Mind
from jiyi.mind.minds import decide
from jiyi.operations.core import Core
from jiyi.operations.registry import operation
from jiyi.reflect.digests import keep_digests, keep_summary
from jiyi.results.conversation import Ingested, Recalled, Turn
from jiyi.results.records import Block
from jiyi.search.query import Query
from jiyi.settings import Settings
from jiyi.store.decisions import Decision
from jiyi.store.messages import Message
from jiyi.store.uses import Use
from jiyi.workspaces import locate

WaitMs = Annotated[int, Field(ge=0, le=60_000)]

#: Uses and receipts are not worth a write each. A crash loses at most this many.
_TALLIES_PER_WRITE = 500


class ConversationOperations(Core):
    @operation
    def turn(
        self,
        text: Text,
        *,
        user: Name = OWNER,
        session: Name = DEFAULT_SESSION,
        at: Moment | None = None,
        workspace: Folder | None = None,
        ref: Name | None = None,
        partial: bool = False,
        seen: Ids | None = None,
        visible_since: Moment | None = None,
        forked_from: Fork | None = None,
        profile: bool = True,
        store: bool = True,
        wait_ms: WaitMs = 5000,
        settings: HostSettings = None,
    ) -> Turn:
        """Store the user's message, draw facts from it, and recall what it needs.

        The message is on the disk when this returns. `seen`, `visible_since` and `profile` say
        what the model has already, so that nothing is given twice. A host that will `ingest` the
        message later turns `store` off.
        """
        at, seen_ids = at or now(), frozenset(seen or ())
        chosen = self.settings.for_host(settings)
        said = NewMessage(
            text=text, ref=ref, session=session, at=at, workspace=workspace, partial=partial
        )
        query, stored = self._hear(user, said, at, chosen, wait_ms, store=store)

        with self._minds.reading(user, just_wrote=stored is not None) as (connection, mind):
            viewpoint = _viewpoint(mind, at, session, workspace, chosen)
            conversation = Conversation(viewpoint, seen_ids, visible_since, forked_from, stored)
            given = brief(
                connection, conversation, query, chosen, wants_profile=profile, may_ask=True
            )
            captured, stored_id = captured_from(mind, stored, at), stored and stored.id
            receipt = None if viewpoint.is_silenced else stored_id or message_id(user, session, ref)
            if receipt:
                noted = receipt_for(receipt, "turn", session, at, given, stored_id)
                mind.unsaved_receipts.append(noted)
            _count_uses(mind, given, at)
        self._note_given(mind, given, session, at)
        blocks, level = (given.profile.block, given.recall), given.profile.level
        return Turn(*blocks, captured, stored_id, level, receipt, chosen.switched_off)

    @operation
    def recall(
        self,
        text: Text,
        *,
        user: Name = OWNER,
        session: Name | None = None,
        at: Moment | None = None,
        workspace: Folder | None = None,
        ref: Name | None = None,
        partial: bool = False,
        seen: Ids | None = None,
        visible_since: Moment | None = None,
        forked_from: Fork | None = None,
        profile: bool = True,
        wait_ms: WaitMs = 5000,
        settings: HostSettings = None,
    ) -> Recalled:
        """What `turn` would give the model for this message. Nothing is stored or counted."""
        at, seen_ids = at or now(), frozenset(seen or ())
        chosen = self.settings.for_host(settings)
        self.wait_for_encoder(wait_ms / 1000)
        query = self._query(user, text, at)
        with self._minds.reading(user) as (connection, mind):
            viewpoint = _viewpoint(mind, at, session, workspace, chosen)
            conversation = Conversation(viewpoint, seen_ids, visible_since, forked_from, None)
            given = brief(
                connection, conversation, query, chosen, wants_profile=profile, may_ask=False
            )
            return Recalled(given.profile.block, given.recall)

    @operation
    def profile(
        self,
        *,
        user: Name = OWNER,
        session: Name | None = None,
        at: Moment | None = None,
        workspace: Folder | None = None,
        subagent: bool = False,
        receipt: Name | None = None,
        settings: HostSettings = None,
    ) -> Block:
        """The block that starts a conversation. A subagent gets the project's rules only.

        With `receipt`, an id of the caller's choosing, it is noted as given.
        """
        chosen, at = self.settings.for_host(settings), at or now()
        with self._minds.reading(user) as (connection, mind):
            viewpoint = _viewpoint(mind, at, session, workspace, chosen)
            given = Briefing(opening(connection, viewpoint, chosen, Wish(subagent)))
            if receipt and given.profile.block.text:
                noted = receipt_for(receipt, "profile", session or DEFAULT_SESSION, at, given)
                mind.unsaved_receipts.append(noted)
                self._backlog.note(user)
            return given.profile.block

    @operation
    def ingest(
        self,
        messages: Annotated[list[NewMessage], Field(max_length=MOST_PER_REQUEST)],
        *,
        user: Name = OWNER,
        settings: HostSettings = None,
    ) -> Ingested:
        """Store messages in one transaction. Keywords find them at once.

        For a large batch, facts and vectors follow in the background. Messages that were stored
        before, forgotten, blank or off the record are counted as skipped.
        """
        chosen = self.settings.for_host(settings)
        said = [each for each in messages if each.compaction is None]
        prepared = self._capture(user, said, chosen)
        stored = self._store(user, prepared)
        summaries, digests = self._digest(user, messages, prepared, chosen)
        self._follow_up(user, stored + summaries + digests)
        failed = [message.ref or "" for message, _ in prepared.failed]
        count = len(stored) + len(summaries)
        return Ingested(count, len(messages) - count - len(failed), failed)

    def _digest(
        self, user: str, messages: list[NewMessage], prepared: Prepared, settings: Settings
    ) -> tuple[list[Message], list[Message]]:
        """Keep the batch's summaries, and digest its turns: those stored before as well, as a
        crash may have come between."""
        endings = {draft.message.id: draft.ending for draft in prepared.drafts if draft.ending}
        compactions = [(each, each.compaction) for each in messages if each.compaction]

        def keep(connection: Connection, mind: Mind) -> tuple[list[Message], list[Message]]:
            kept = [x for pair in compactions for x in keep_summary(connection, mind, *pair)]
            return kept, keep_digests(connection, mind, endings, settings.digest_min_chars)

        return (
            self._write(user, keep) if settings.capture and (endings or compactions) else ([], [])
        )

    def _capture(self, user: str, messages: list[NewMessage], settings: Settings) -> Prepared:
        wanted = messages if settings.capture else []
        return self._prepare(user, wanted, confined=settings.scope == "session")

    def _hear(
        self,
        user: str,
        said: NewMessage,
        at: datetime,
        settings: Settings,
        wait_ms: int,
        *,
        store: bool,
    ) -> tuple[Query, Message | None]:
        """Store a message while it is encoded: one vector serves to ask with and to keep."""
        self._minds.of(user)  # loads beside the encoder, on a first turn
        self.wait_for_encoder(wait_ms / 1000)
        with self._encoding(user, said.text, at) as query:
            stored = self._store(user, self._capture(user, [said] if store else [], settings))
        if not stored:
            return query, None
        if query.vector is not None and stored[0].text == query.gist:
            self._minds.of(user).add_vectors([(stored[0], query.vector[None])])
        return query, stored[0]

    def _note_given(self, mind: Mind, given: Briefing, session: str, at: datetime) -> None:
        """Record what is given only once, and leave the tallies to the background."""
        surfaced = filter(None, [given.dream, *(fact.id for fact in given.reminders)])
        once = [Decision("surfaced", key, "", to_micros(at)) for key in surfaced]
        if given.question:
            once.append(Decision("asked", given.question.id, session, to_micros(at)))
        if once:
            self._write(mind.user, lambda connection, mind: decide(connection, mind, *once))
        if len(mind.unsaved_uses) >= _TALLIES_PER_WRITE:
            chores.save_uses(self._minds, mind.user)
        if len(mind.unsaved_receipts) >= _TALLIES_PER_WRITE:
            chores.save_receipts(self._minds, mind.user)
        self._backlog.note(mind.user)


def _viewpoint(
    mind: Mind, at: datetime, session: str | None, folder: str | None, settings: Settings
) -> Viewpoint:
    confined = settings.scope == "session"
    session = session or (DEFAULT_SESSION if confined else None)
    return Viewpoint(mind, at, session, locate(folder), confined=confined)


def _count_uses(mind: Mind, given: Briefing, at: datetime) -> None:
    for hit in given.recall.items:
        mind.unsaved_uses[hit.id] = Use(1, to_micros(at)).plus(mind.unsaved_uses.get(hit.id))
