"""Archive, which can be undone, and forget, which cannot."""

from typing import Annotated, cast

from pydantic import Field

from jiyi.arguments import OWNER, Agent, Folder, Ids, Moment, Name, Text
from jiyi.clock import now
from jiyi.context.describe import fact_hit
from jiyi.curation import erasing, forgetting
from jiyi.curation.caller import Caller
from jiyi.curation.selection import Selection, last_turn_of, preview_of
from jiyi.errors import DisabledError, InvalidInputError, StaleError
from jiyi.mind import erasure
from jiyi.operations.core import Core
from jiyi.operations.registry import operation
from jiyi.results.records import Changed, Erased, Hits, Preview
from jiyi.results.review import Proposed
from jiyi.search.query import Query
from jiyi.store.details import Proposed as Detail


class ForgettingOperations(Core):
    @operation
    def preview(
        self,
        ids: Ids | None = None,
        *,
        user: Name = OWNER,
        query: Text | None = None,
        workspace: Folder | None = None,
        since: Moment | None = None,
        until: Moment | None = None,
    ) -> Preview:
        """What `forget` or `archive` would take, given the same arguments.

        They take `ids`, and what meets all of the other conditions. A `query` selects every record
        that has all of its words.
        """
        selection = Selection(ids, self._sought(user, query), workspace, since, until)
        with self._looking(user) as caller:
            return preview_of(caller, selection.footprint(caller))

    @operation
    def forget(
        self,
        ids: Ids | None = None,
        *,
        user: Name = OWNER,
        query: Text | None = None,
        workspace: Folder | None = None,
        since: Moment | None = None,
        until: Moment | None = None,
        expect: Name | None = None,
        request_id: Name | None = None,
    ) -> Erased:
        """Erase records for good: from answers, from what was derived, and from the disk.

        A fact goes with the messages that said it. Ids that name nothing are not counted.
        """
        selection = Selection(ids, self._sought(user, query), workspace, since, until)

        def erase(caller: Caller) -> list[str]:
            footprint = selection.footprint(caller)
            if expect not in (None, footprint.checksum):
                raise StaleError("errors.changed_since_preview")
            erasing.erase(caller, footprint)
            return [str(len(footprint.named))]

        self._minds.of(user).needs_scrub = True  # also on a repeat: the first may have been blocked
        return Erased(int(self._commit(user, ("forget", request_id), erase)[0]))

    @operation
    def archive(
        self,
        ids: Ids | None = None,
        *,
        user: Name = OWNER,
        query: Text | None = None,
        workspace: Folder | None = None,
        since: Moment | None = None,
        until: Moment | None = None,
        request_id: Name | None = None,
    ) -> Changed:
        """Put out of reach what `forget` would erase, until `unarchive`."""
        selection = Selection(ids, self._sought(user, query), workspace, since, until)

        def put_away(caller: Caller) -> list[str]:
            footprint = selection.footprint(caller)
            erasure.archive(caller.connection, caller.mind, footprint)
            return footprint.named

        return Changed(self._commit(user, ("archive", request_id), put_away))

    @operation
    def unarchive(
        self,
        ids: Ids | None = None,
        *,
        user: Name = OWNER,
        workspace: Folder | None = None,
        since: Moment | None = None,
        until: Moment | None = None,
        request_id: Name | None = None,
    ) -> Changed:
        """Bring records back, each with what was archived along with it."""
        selection = Selection(ids, None, workspace, since, until)

        def bring_back(caller: Caller) -> list[str]:
            return erasure.unarchive(caller.connection, caller.mind, selection.resolve(caller))

        return Changed(self._commit(user, ("unarchive", request_id), bring_back))

    @operation
    def last_turn(self, session: Name, *, user: Name = OWNER) -> Hits:
        """What a conversation's last turn saved: its facts first, then its other records."""
        with self._looking(user) as owner:
            footprint = last_turn_of(owner, session)
            facts = [fact_hit(owner.mind, fact, 0) for fact in footprint.facts]
            others = owner.hits.whole(x for x in footprint.records if x.kind != "statement")
            return Hits(facts + [hit for hit in others if hit.text and hit.state != "approved"])

    @operation
    def undo(self, session: Name, *, user: Name = OWNER, request_id: Name | None = None) -> Erased:
        """Erase a conversation's last turn alone. What it had replaced holds again."""

        def erase(owner: Caller) -> list[str]:
            if owner.mind.silences.is_paused(session):  # its last turn is not the last one stored
                raise DisabledError("errors.paused")
            footprint = last_turn_of(owner, session)
            erasure.erase(owner.connection, owner.mind, footprint)
            return footprint.named

        return Erased(len(self._commit(user, ("undo", request_id), erase)))

    @operation
    def propose_forgetting(
        self,
        ids: Annotated[list[Name], Field(max_length=20)] | None = None,
        *,
        agent: Agent,
        query: Text | None = None,
        user: Name = OWNER,
        request_id: Name | None = None,
    ) -> Proposed:
        """A model's request. It archives at once if the user's current message asks for it.

        Either way it leaves a proposal, whose approval erases.
        """
        sought = self._sought(user, query)
        if not ids and not sought:
            raise InvalidInputError("errors.nothing_to_update", fields="ids, query")

        def request(caller: Caller) -> list[str]:
            result, proposal, targets = forgetting.request_forgetting(
                caller, ids or [], sought, lambda words: self._query(user, words, now())
            )
            return [result, proposal, *targets]

        key = ("propose_forgetting", request_id)
        result, proposal, *targets = self._commit(user, key, request, agent)
        with self._looking(user) as owner:  # they were the agent's to see until just now
            record = owner.mind.shelf.get("proposal", proposal)
            reason = Detail.read(record.detail).reason if record else None
            records = list(owner.hits.by_id(targets).values())
        return Proposed(cast("forgetting.Result", result), proposal or None, reason, records)

    def _sought(self, user: str, query: str | None) -> Query | None:
        if query is None:
            return None
        if not query.strip():
            raise InvalidInputError("errors.no_selection")
        self.wait_for_encoder(5)
        return self._query(user, query, now())
