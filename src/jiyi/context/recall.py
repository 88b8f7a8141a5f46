"""The recall block: what this one message needs from the past, and often nothing."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from sqlalchemy import Connection

from jiyi.context.conversation import Conversation
from jiyi.context.describe import fact_hit
from jiyi.context.frame import BlockWriter, as_given, inert, line_for, shortened
from jiyi.context.hits import Found, HitMaker
from jiyi.context.repeats import Repeats
from jiyi.facts import Fact, Question
from jiyi.locales import say
from jiyi.results.records import Block, Hit
from jiyi.search.arrays import Mask
from jiyi.search.gate import worth_saying
from jiyi.search.index import NOBODY
from jiyi.search.query import Query
from jiyi.search.ranker import Ranking, rank
from jiyi.settings import Settings
from jiyi.store.receipts import Cause, Item

#: How many messages of the last conversation a new one picks up.
_WORKING_MEMORY = 4
#: In bytes. A reply this short leans on the line before it.
_BRIEF_REPLY = 90
_QUESTION_WORDS = 200
_SHORTEST_LINE = 60
_MOST_REMINDERS = 3
_SIGNALS_NOTED = 3
_FILE_NAME = re.compile(r"\w\.[a-z]{1,5}\b|\w/\w", re.ASCII)


class Recall:
    """Builds one block. Call the parts in the order in which they should claim the budget."""

    def __init__(
        self, connection: Connection, conversation: Conversation, query: Query, settings: Settings
    ) -> None:
        self._connection = connection
        self._conversation = conversation
        self._viewpoint = conversation.viewpoint
        self._index = self._viewpoint.mind.index
        self._query = query
        self._most_items = settings.recall_items
        self._maker = HitMaker(connection, self._viewpoint)
        self._writer = BlockWriter("recall", query.language, settings.recall_chars)
        self._repeats = Repeats(conversation.seen)
        self._places_left = dict(settings.recall_quotas)
        #: Why each item was given.
        self.reasons: list[Item] = []

    def block(self) -> Block:
        return self._writer.block()

    def skip(self, profile: Block) -> None:
        """The profile is given beside this block."""
        self._repeats.note_ids(profile.items)

    def add_changes(self, profile: Block) -> None:
        """A conversation keeps the profile that it started with, so news of it arrives here."""
        person = self._viewpoint.biography.person
        for fact in filter(None, map(person.facts.get, sorted(self._conversation.seen))):
            if fact.until and not fact.superseded_by and not self._conversation.ended_here(fact):
                hit = fact_hit(self._viewpoint.mind, fact, 0)
                self._add("changed", replace(hit, id=f"{fact.id}.ended"))
        for hit in profile.items:
            if hit.id not in self._conversation.seen:
                self._add("changed", hit)

    def add_reminders(self, due: Sequence[Fact]) -> list[Fact]:
        """Tell the model of promises that have fallen due. Returns those that had room."""
        told = []
        for fact in due[:_MOST_REMINDERS]:
            hit = as_given(fact_hit(self._viewpoint.mind, fact, 0))
            day, language = hit.at.date(), self._writer.language
            line = say("block.reminder", language, text=hit.text, day=day, due=fact.due)
            if self._has_place(1) and self._writer.add(line, hit):
                self._note("due", hit)
                told.append(fact)
        return told

    def add_question(self, question: Question) -> bool:
        language = self._writer.language
        line = say(
            "block.question",
            language,
            reason=say(f"reasons.{question.reason}", language),
            day=question.at.date(),
            words=inert(question.words)[:_QUESTION_WORDS],
        )
        return self._writer.add(line)

    def add_dream(self, dream: Hit) -> bool:
        self._add("dream", dream)
        return self._repeats.holds(dream)

    def add_relevant(self) -> None:
        query, index = self._query, self._index
        if query.is_acknowledgement:
            return
        allowed = self._conversation.unseen_passages()
        if query.has("continuation"):
            self._add_last_conversation(allowed)
        if query.is_follow_up:
            query = self._conversation.following_on(self._connection, query)
        if index.holds_digests and not _wants_digests(query):
            allowed &= ~index.of_kind("digest")
        weights = self._viewpoint.mind.weights(query)
        ranking = rank(index, query, allowed, self._most_items, weights)
        places = worth_saying(index, query, ranking, weights)[: 2 * self._most_items]
        rows, scores = ranking.rows[places].tolist(), ranking.scores[places].tolist()
        for found in self._maker.found(rows, scores):
            self._add_found(found, allowed)
            self._note_signals(found, ranking)
            if len(self._writer.items) >= self._most_items or self._writer.room < _SHORTEST_LINE:
                break

    def _add_found(self, found: Found, allowed: Mask) -> None:
        for fact in found.successors:
            if not self._conversation.said_here(fact):
                self._add("replacement", fact_hit(self._viewpoint.mind, fact, found.hit.score))
        is_superseded = found.successors and not self._query.is_about_the_past
        if is_superseded or self._repeats.holds(found.hit):
            return
        before = list(self._line_before(found, allowed))
        if before or not self._index.passage[found.row]["acknowledges"]:
            self._add("match", *before, found.hit)
        if self._repeats.holds(found.hit):
            self._add("context", *self._answer_after(found, allowed))

    def _line_before(self, found: Found, allowed: Mask) -> Iterator[Hit]:
        """A reply such as "the second one" means nothing without the question."""
        index, before = self._index, int(self._index.before[found.row])
        if before == NOBODY or not allowed[before] or found.hit.kind != "message":
            return
        same_message = index.serial[before] == index.serial[found.row]
        brief = len(found.hit.text.encode()) <= _BRIEF_REPLY and index.passage[before]["asks"]
        if not same_message and (brief or index.passage[found.row]["leans"]):
            for earlier in self._maker.found([before], [found.hit.score], "message"):
                yield earlier.hit

    def _answer_after(self, found: Found, allowed: Mask) -> Iterator[Hit]:
        """Options that were offered mislead without the choice that was made."""
        index, after = self._index, int(self._index.after[found.row])
        chose = index.passage[after]["leans"] and not index.passage[after]["acknowledges"]
        if chose and allowed[after] and index.place[found.row]["assistant"]:
            for later in self._maker.found([after], [found.hit.score], "message"):
                yield later.hit

    def _add_last_conversation(self, allowed: Mask) -> None:
        index, viewpoint = self._index, self._viewpoint
        key = viewpoint.workspace.key if viewpoint.workspace else None
        here = index.place["workspace"][: index.size] == index.workspaces.get(key, -1)
        spoken = allowed & here & index.of_kind("message")
        rows = np.flatnonzero(spoken & ~index.in_session(viewpoint.session or ""))
        if not len(rows):
            return
        last = rows[::-1][index.place["at"][rows[::-1]].argmax()]
        rows = rows[(index.session[rows] == index.session[last])]
        rows = rows[index.passage["start"][rows] == 0]
        latest = rows[np.argsort(index.place["at"][rows], kind="stable")][-_WORKING_MEMORY:]
        share = self._writer.room // _WORKING_MEMORY - 60
        for found in self._maker.found(latest.tolist(), [0.0] * len(latest)):
            self._add("continuation", shortened(found.hit, share))

    def _add(self, cause: Cause, *hits: Hit) -> None:
        """Add these hits together, or the last alone if they do not all fit."""
        new = [as_given(hit) for hit in hits if self._is_wanted(hit)]
        for group in (new, new[-1:]):
            text = "\n".join(line_for(hit, self._writer.language) for hit in group)
            if group and self._has_place(len(group)) and self._writer.add(text, *group):
                for hit in group:
                    self._note(cause if hit.id == hits[-1].id else "context", hit)
                return

    def _is_wanted(self, hit: Hit) -> bool:
        return self._places_left.get(hit.kind, 1) > 0 and not self._repeats.holds(hit)

    def _has_place(self, count: int) -> bool:
        return len(self._writer.items) + count <= self._most_items

    def _note(self, cause: Cause, hit: Hit) -> None:
        self._repeats.note(hit)
        self.reasons.append(Item(hit.id, cause, hit.score))
        if hit.kind in self._places_left:
            self._places_left[hit.kind] -= 1

    def _note_signals(self, found: Found, ranking: Ranking) -> None:
        for place, item in enumerate(self.reasons):
            if item.id == found.hit.id and item.signals is None:
                signals = ranking.reasons(found.row, _SIGNALS_NOTED)
                self.reasons[place] = Item(item.id, item.cause, item.score, signals)


def _wants_digests(query: Query) -> bool:
    """Otherwise a turn's own words serve better, and its digest would only crowd them."""
    return query.has("looking_back") or _FILE_NAME.search(query.folded) is not None
