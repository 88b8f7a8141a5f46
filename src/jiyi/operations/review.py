"""What a model proposes or concludes, and the owner's word on it."""

from datetime import date
from typing import Literal, cast

from jiyi.arguments import OWNER, Agent, Folder, Ids, Limit, Line, Name, Offset
from jiyi.curation import concerns, judgements, proposals, review
from jiyi.curation.caller import Caller
from jiyi.curation.concerns import Ending
from jiyi.errors import InvalidInputError
from jiyi.mind.concerns import ConcernState
from jiyi.mind.states import Review
from jiyi.operations.core import Core
from jiyi.operations.registry import operation
from jiyi.results.records import Changed
from jiyi.results.review import Concerns, Judgements, Proposals, Proposed, Verdict
from jiyi.store import details

#: An anchor is the user's alone to ask for, and a balance is the ledger's to work out.
ProposedKind = Literal["name", "identity", "preference", "rule", "promise", "note"]


class ReviewOperations(Core):
    @operation
    def propose(
        self,
        text: Line,
        *,
        agent: Agent,
        quote: Line | None = None,
        kind: ProposedKind | None = None,
        due: date | None = None,
        replaces: Name | None = None,
        user: Name = OWNER,
        request_id: Name | None = None,
    ) -> Proposed:
        """A model's fact about the user, which is new or `replaces` another.

        It is admitted if `quote` is a whole clause that the user asserted and that holds the
        value. The quote then is the fact. Anything else waits for the owner.
        """

        def offer(caller: Caller) -> proposals.Outcome:
            old = proposals.fact_to_change(caller, replaces) if replaces else None
            chosen = kind or (old.kind if old else "promise" if due else "note")
            return proposals.propose_fact(caller, text, quote, chosen, due, old)

        return self._outcome(user, agent, self._commit(user, ("propose", request_id), offer, agent))

    @operation
    def proposals(
        self,
        *,
        user: Name = OWNER,
        state: Review = "unconfirmed",
        workspace: Folder | None = None,
        limit: Limit = 50,
        offset: Offset = 0,
        agent: Agent | None = None,
        beside: Agent | None = None,
    ) -> Proposals:
        """Proposals, newest first. One that nobody decides is shelved after 14 days.

        The owner who looks from `beside` a model sees what reaches it, and archived targets too.
        """
        with self._looking(user, agent or beside, workspace) as caller:
            caller.viewpoint.sees_archived = agent is None
            records = review.in_review(caller, state)
            page = records[offset : offset + limit]
            return Proposals([review.describe_proposal(caller, x) for x in page], len(records))

    @operation
    def approve(
        self,
        ids: Ids,
        *,
        text: Line | None = None,
        user: Name = OWNER,
        request_id: Name | None = None,
    ) -> Changed:
        """Carry out proposals: all of them or none. With `text`, one is approved in other words."""
        request = ("approve", request_id)
        return Changed(self._commit(user, request, lambda owner: review.approve(owner, ids, text)))

    @operation
    def reject(self, ids: Ids, *, user: Name = OWNER, request_id: Name | None = None) -> Changed:
        """Turn proposals down for good. What one had archived comes back."""
        request = ("reject", request_id)
        return Changed(self._commit(user, request, lambda owner: review.reject(owner, ids)))

    @operation
    def concerns(
        self,
        *,
        user: Name = OWNER,
        states: list[ConcernState] | None = None,
        workspace: Folder | None = None,
        limit: Limit = 50,
        offset: Offset = 0,
        agent: Agent | None = None,
    ) -> Concerns:
        """Open loops, soonest due first: by default those that are pending or open."""
        wanted = states or ["pending", "open"]
        with self._looking(user, agent, workspace) as caller:
            chosen = [each for each in concerns.list_concerns(caller) if each.state in wanted]
            return Concerns(chosen[offset : offset + limit], len(chosen))

    @operation
    def set_concern(
        self,
        id: Name,
        state: Ending,
        *,
        user: Name = OWNER,
        request_id: Name | None = None,
    ) -> Changed:
        """Open, finish or drop a concern. Opening a pending one approves it."""

        def settle(owner: Caller) -> list[str]:
            if owner.mind.shelf.get("proposal", id) is None:
                return [concerns.set_concern(owner, id, state)]
            return review.settle_pending(owner, id, state)

        return Changed(self._commit(user, ("set_concern", request_id), settle))

    @operation
    def propose_closing(
        self,
        id: Name,
        state: Literal["done", "dropped"],
        *,
        agent: Agent,
        user: Name = OWNER,
        request_id: Name | None = None,
    ) -> Proposed:
        """A model's view that a concern is over. Only the owner closes one."""

        def offer(caller: Caller) -> proposals.Outcome:
            promise = concerns.promise_with(caller, id)
            if promise.until:
                raise InvalidInputError("errors.outdated", id=id)
            action: details.Action = "finish" if state == "done" else "drop"
            detail = details.Proposed(
                action=action, reason="model_suggested", targets=(promise.id,)
            )
            return proposals.propose(caller, "", detail)

        request = ("propose_closing", request_id)
        return self._outcome(user, agent, self._commit(user, request, offer, agent))

    @operation
    def judge(
        self,
        conclusion: Line,
        basis: Line,
        disproof: Line,
        *,
        agent: Agent,
        user: Name = OWNER,
        request_id: Name | None = None,
    ) -> Changed:
        """Keep a model's conclusion, its basis and what would disprove it. It is not recalled."""

        def keep(caller: Caller) -> list[str]:
            return [judgements.judge(caller, conclusion, basis, disproof)]

        return Changed(self._commit(user, ("judge", request_id), keep, agent))

    @operation
    def verdict(
        self,
        id: Name,
        verdict: Verdict,
        *,
        user: Name = OWNER,
        agent: Agent | None = None,
        request_id: Name | None = None,
    ) -> Changed:
        """Rule on a judgement. The owner's verdict outranks the model's."""

        def rule(caller: Caller) -> list[str]:
            return [judgements.rule_on(caller, id, verdict)]

        return Changed(self._commit(user, ("verdict", request_id), rule, agent))

    @operation
    def judgements(
        self,
        *,
        user: Name = OWNER,
        limit: Limit = 50,
        offset: Offset = 0,
        agent: Agent | None = None,
    ) -> Judgements:
        """Judgements with their verdicts, newest first."""
        with self._looking(user, agent) as caller:
            records = caller.shelved("judgement")[::-1]
            page = records[offset : offset + limit]
            return Judgements(
                [judgements.describe_judgement(caller, x) for x in page], len(records)
            )

    def _outcome(self, user: str, agent: Agent, outcome: list[str]) -> Proposed:
        result, record_id, reason = cast("proposals.Outcome", outcome)
        if result in ("waiting", "rejected"):
            return Proposed(result, record_id, reason or None, [])
        with self._looking(user, agent) as caller:
            return Proposed(result, None, None, list(caller.hits.by_id([record_id]).values()))
