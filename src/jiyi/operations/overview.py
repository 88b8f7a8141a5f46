"""What a person needs to look through memory: one list, its growth, and what has changed."""

from collections import Counter
from datetime import date
from typing import Annotated

import numpy as np
from pydantic import Field

from jiyi.arguments import OWNER, Folder, Limit, Moment, Name, Offset, Text
from jiyi.clock import now
from jiyi.context.browsing import pages, words
from jiyi.context.browsing.scope import MEMORIES, Browsed, Status, scope_of
from jiyi.context.describe import days_between, newest_source, weight_of
from jiyi.curation.caller import Caller
from jiyi.curation.concerns import list_concerns
from jiyi.curation.judgements import describe_judgement
from jiyi.curation.review import in_review
from jiyi.mind.importance import weight
from jiyi.operations.core import Core
from jiyi.operations.registry import operation
from jiyi.results.overview import Activity, Card, Cards, Day, EncoderState, Pulse
from jiyi.results.records import Hit
from jiyi.search.filters import Filters
from jiyi.search.query import Query
from jiyi.workspaces import locate


class OverviewOperations(Core):
    @operation
    def browse(
        self,
        query: Text = "",
        *,
        user: Name = OWNER,
        kinds: list[Browsed] | None = None,
        status: Status = "active",
        workspace: Folder | None = None,
        since: Moment | None = None,
        until: Moment | None = None,
        limit: Limit = 30,
        offset: Offset = 0,
    ) -> Cards:
        """Memories of several kinds with their weights: newest first, or the best matches.

        The query's last word may be unfinished. `workspace` goes by where something was said.
        """
        asked = self._as_typed_so_far(user, query) if query.strip() else None
        folder = place.folder if (place := locate(workspace)) else None
        with self._looking(user) as owner:
            mind, period = owner.mind, Filters(since, until)
            mind.index_facts()
            scope = scope_of(mind, kinds or MEMORIES, status, folder, period)
            if asked:
                hits = pages.best(mind, owner.hits, scope, asked, offset + limit)
                return Cards([_card(owner, hit, asked.words) for hit in hits[offset:]], None)
            hits, total = pages.newest(mind, owner.hits, scope, offset, limit)
            return Cards([_card(owner, hit, "") for hit in hits], total)

    @operation
    def activity(
        self, *, user: Name = OWNER, days: Annotated[int, Field(ge=1, le=3660)] = 30
    ) -> Activity:
        """How many messages were said, and facts first stated, on each of the last `days`."""
        today = now().date().toordinal()
        first = today - days + 1
        with self._looking(user) as owner:
            index = owner.mind.index
            said = index.day[: index.size][index.openings() & index.of_kind("message")]
            messages = np.bincount(said[said >= first] - first, minlength=days).tolist()
            facts = Counter(fact.since.date() for fact in owner.viewpoint.facts())
        dates = map(date.fromordinal, range(first, today + 1))
        return Activity([Day(day, n, facts[day]) for day, n in zip(dates, messages, strict=False)])

    @operation
    def pulse(self, *, user: Name = OWNER) -> Pulse:
        """Whether anything has changed or awaits the owner. It is cheap, and changes nothing."""
        with self._looking(user) as owner:
            revision, awaiting = owner.mind.position or 0, _awaiting(owner)
        return Pulse(revision, awaiting, self._encoder_state(), self._backlog.worker.error)

    @operation
    def retry_encoder(self) -> EncoderState:
        """Try now to download or load an encoder that has failed."""
        self._loader.retry()
        return self._encoder_state()

    def _encoder_state(self) -> EncoderState:
        loader = self._loader
        return EncoderState(loader.state, loader.detail, loader.downloaded, bool(loader.model))

    def _as_typed_so_far(self, user: str, text: str) -> Query:
        with self._looking(user) as owner:
            text = words.completed(owner.connection, owner.mind, text)
        return self._query(user, text, now())


def _card(owner: Caller, hit: Hit, query: str) -> Card:
    marks, at = owner.mind.marks, owner.viewpoint.at
    if fact := owner.viewpoint.fact(hit.id) if "." in hit.id else None:
        importance = marks.importance(fact)
        left = weight_of(fact, importance, at)
        said_in = newest_source(owner.mind, fact).workspace
    else:
        importance = marks.chosen(hit.id) or 1
        left = weight(importance, days_between(hit.at, at))
        said_in = hit.workspace
    found = words.highlights(hit.text, query) if query else []
    return Card(hit, importance, round(left, 3), found, owner.mind.places.seal_of(said_in))


def _awaiting(owner: Caller) -> int:
    mind, today = owner.mind, owner.viewpoint.at.date()
    archived = mind.states.archived
    questions = [x for x in mind.biographies.questions() if x.message_id not in archived]
    due = [x for x in list_concerns(owner) if x.state == "open" and x.due and x.due <= today]
    rulings = (describe_judgement(owner, each).ruling for each in owner.shelved("judgement"))
    unruled = [each for each in rulings if each is None or each.by != "user"]
    dreams = owner.shelved("dream")
    guesses = [x for x in dreams if mind.states.review_of(x, owner.viewpoint.at) == "unconfirmed"]
    return len([*in_review(owner, "unconfirmed"), *questions, *due, *unruled, *guesses])
