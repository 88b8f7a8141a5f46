"""The operations on the store as a whole."""

from collections import Counter
from datetime import datetime, time
from typing import Any

import numpy as np

from jiyi import __version__
from jiyi.arguments import OWNER, Agent, Name
from jiyi.clock import from_micros, now, to_micros
from jiyi.context.describe import kind_of
from jiyi.context.viewpoint import Viewpoint
from jiyi.curation.caller import Caller
from jiyi.curation.review import in_review
from jiyi.mind import chores
from jiyi.mind.built import ON_FACTS
from jiyi.mind.concerns import concern_state
from jiyi.mind.failures import try_again
from jiyi.mind.mind import Mind
from jiyi.mind.rebuild import derive_again
from jiyi.operations.core import Core
from jiyi.operations.registry import operation
from jiyi.paths import as_typed
from jiyi.results.records import Changed
from jiyi.results.upkeep import Configuration, Health, Integrity, Rebuilt, SetAside, Stats, Status
from jiyi.search.index import KINDS
from jiyi.settings import load_settings, save_settings
from jiyi.store import receipts
from jiyi.store.database import FILE_NAME


class UpkeepOperations(Core):
    @operation
    def health(self) -> Health:
        """The state of the encoder and of background work."""
        waiting = self._backlog.sizes()
        for user in waiting:
            self._backlog.note(user)
        return Health(
            version=__version__,
            home=as_typed(str(self.home)),
            encoder=self._loader.state,
            encoder_detail=self._loader.detail,
            unembedded=waiting.total(),
            background_error=self._backlog.worker.error,
        )

    @operation
    def status(self, *, user: Name = OWNER) -> Status:
        """`health`, and how much is remembered. A failed encoder is tried again."""
        self._loader.retry()
        self.wait_for_encoder(5)
        health = self.health()
        chores.save_receipts(self._minds, user)
        midnight = to_micros(datetime.combine(now().date(), time.min).astimezone())
        with self._looking(user) as caller:
            stats, mind = _count(caller), caller.mind
            return Status(
                **{name: getattr(health, name) for name in Health.__dataclass_fields__},
                messages=stats.kinds.get("message", 0),
                facts=sum(fact.until is None for fact in Viewpoint.of(mind, None).facts()),
                open_questions=stats.open_questions,
                store_bytes=sum(x.stat().st_size for x in self.home.glob(f"{FILE_NAME}*")),
                proposals=stats.proposals,
                tokens_added=receipts.tokens(caller.connection, user),
                tokens_added_today=receipts.tokens(caller.connection, user, midnight),
                tokens_spent_today=mind.spending.tokens[now().date().isoformat()],
                daily_tokens=self.settings.llm_daily_tokens,
                set_aside=_set_aside(mind),
                switched_off=self.settings.switched_off,
            )

    @operation
    def stats(self, *, user: Name = OWNER, agent: Agent | None = None) -> Stats:
        """How many records there are of each kind, and what awaits the owner."""
        with self._looking(user, agent) as caller:
            return _count(caller)

    @operation
    def retry(self, *, user: Name = OWNER, request_id: Name | None = None) -> Changed:
        """Have the items that were set aside tried again."""
        request = ("retry", request_id)
        return Changed(self._commit(user, request, lambda x: try_again(x.connection, x.mind)))

    @operation
    def configure(self, changes: dict[str, Any] | None = None) -> Configuration:
        """Save `changes` to the settings file, and read it again. A null restores a default."""
        if changes:
            save_settings(self.home, changes)
        self.settings = load_settings(self.home, **self._chosen_settings)
        self._backlog.worker.wake()  # what waited for a setting can now go on
        return Configuration(self.settings.model_dump(mode="json"))

    @operation
    def check(self) -> Integrity:
        """Read the whole database, looking for damage."""
        return Integrity(self._database.damage())

    @operation
    def rebuild(self, *, user: Name = OWNER) -> Rebuilt:
        """Derive facts and search terms again from the messages, by today's rules.

        Every decision and erasure is kept. Vectors are too, as the text has not changed.
        """
        with self._minds.writing(user) as (connection, mind):
            derive_again(connection, mind)
        self._database.compact()
        status = self.status(user=user)
        return Rebuilt(status.messages, status.facts)


def _count(caller: Caller) -> Stats:
    mind, index, viewpoint = caller.mind, caller.mind.index, caller.viewpoint
    openings, archived = index.openings(), index.archived[: index.size]
    found = np.bincount(index.kind[: index.size][openings & viewpoint.passages() & ~archived])
    kinds = Counter(dict(zip(KINDS, found.tolist(), strict=False)))
    del kinds["statement"]
    holding = (fact for fact in viewpoint.facts() if fact.until is None)
    facts = [fact for fact in holding if not mind.states.is_archived(fact)]
    kinds.update(kind_of(mind, fact) for fact in facts)
    kinds["digest"] += kinds.pop("summary", 0)
    kinds["judgement"] = len(caller.shelved("judgement"))
    for kind in ON_FACTS:
        kinds[kind] = len(caller.hits.standing(caller.shelved(kind)))
    today = viewpoint.at.date()
    concerns = [concern_state(mind.states, x, today) for x in facts if x.kind == "promise"]
    is_owner = caller.agent is None
    questions = mind.biographies.questions() if is_owner else viewpoint.biography.person.questions
    return Stats(
        kinds=dict(+kinds),
        archived=int(np.count_nonzero(openings & archived)) if is_owner else 0,
        proposals=len(in_review(caller, "unconfirmed")),
        open_questions=len(list(questions)),
        open_concerns=concerns.count("open"),
    )


def _set_aside(mind: Mind) -> list[SetAside]:
    """A message that could not even be stored is shown at once, as only its host can retry it."""
    items = []
    for key, failures in mind.states.failures.items():
        stage, _, cause = failures[-1].choice.partition(":")
        if stage == "storing" or mind.states.is_set_aside(key):
            items.append(SetAside(key, stage, cause, len(failures), from_micros(failures[-1].at)))
    return items
