"""Distillation and dreams."""

import time
from collections import defaultdict
from functools import cached_property
from typing import Annotated

from pydantic import Field

from jiyi.arguments import OWNER, Agent, Answer, Folder, HostSettings, Limit, Line, Name, Offset
from jiyi.clock import from_micros, now, to_micros
from jiyi.curation.caller import Caller
from jiyi.errors import DisabledError
from jiyi.mind.mind import Mind
from jiyi.mind.states import Review
from jiyi.mind.worker import Chore
from jiyi.operations.core import Core
from jiyi.operations.registry import operation
from jiyi.reflect import dreams
from jiyi.reflect.distillation import pacing
from jiyi.reflect.distillation.desk import Desk
from jiyi.reflect.distillation.runner import Runner
from jiyi.reflect.distillation.waiting import Taker
from jiyi.reflect.dreams import Standing
from jiyi.results.records import Changed
from jiyi.results.reflection import Distillation, Dreams, Job, NextJob
from jiyi.settings import Settings
from jiyi.workspaces import locate

WaitSeconds = Annotated[float, Field(ge=0, le=3000)]

#: How often a host asks for work. It is also how the kernel knows that a host is there.
_POLL_MS, _CAPPED_POLL_MS = 1500, 10_000
_WATCH_SECONDS = 0.1


class ReflectionOperations(Core):
    @operation
    def distill(
        self, *, user: Name = OWNER, wait_s: WaitSeconds = 0, agent: Agent | None = None
    ) -> Distillation:
        """Have a model read the digests that wait, now. `wait_s` is how long to wait for it."""
        if not self.settings.distill:
            raise DisabledError("errors.switched_off", switch="distill")
        with self._minds.reading(user) as (_, mind):
            self._desks[user].urge(mind, by_owner=agent is None)
        return self._awaited(user, wait_s)

    @operation
    def distillation(self, *, user: Name = OWNER) -> Distillation:
        """How distillation stands, and what it has cost today."""
        with self._minds.reading(user) as (_, mind):
            return _standing(mind, self._desks[user], self.settings)

    @operation
    def next_job(
        self,
        *,
        user: Name = OWNER,
        workspaces: Annotated[list[Folder], Field(max_length=100)] | None = None,
        settings: HostSettings = None,
    ) -> NextJob:
        """A call for the host to make to its model. `workspaces` are those of its conversations."""
        places = self._minds.of(user).places
        located = filter(None, map(locate, workspaces or ())) if places.seals else ()
        taker = Taker(False, {places.key_for(each) for each in located})
        job = self._take_job(user, self.settings.for_host(settings), taker)
        return NextJob(job, _poll_ms(self._desks[user]))

    @operation
    def finish_job(self, id: Name, answer: Answer, *, user: Name = OWNER) -> Changed:
        """Report how a job went. Only what its sources bear out is kept."""
        desk = self._desks[user]
        was_of_use = self._write(user, lambda store, mind: desk.take_in(store, mind, id, answer))
        desk.forget_job(id)
        self._backlog.note(user)
        return Changed([id] if was_of_use else [])

    @operation
    def ask_for_dream(self, *, user: Name = OWNER, wait_s: WaitSeconds = 0) -> Distillation:
        """Have a model guess at links between distant facts."""
        if not self.settings.dream:
            raise DisabledError("errors.switched_off", switch="dream")
        with self._minds.reading(user) as (_, mind):
            self._desks[user].want_dream(mind)
        return self._awaited(user, wait_s)

    @operation
    def add_dream(
        self,
        guess: Line,
        basis: Line,
        links: Annotated[list[Name], Field(max_length=20)],
        *,
        agent: Agent,
        user: Name = OWNER,
        request_id: Name | None = None,
    ) -> Changed:
        """Keep a model's guess that links two or more records. It is no fact."""

        def keep(caller: Caller) -> list[str]:
            return [dreams.add_dream(caller, guess, basis, links)]

        return Changed(self._commit(user, ("add_dream", request_id), keep, agent))

    @operation
    def dreams(
        self,
        *,
        user: Name = OWNER,
        state: Review | None = None,
        limit: Limit = 50,
        offset: Offset = 0,
        agent: Agent | None = None,
    ) -> Dreams:
        """Dreams, newest first: all, or those in one state."""
        with self._looking(user, agent) as caller:
            states, at = caller.mind.states, caller.viewpoint.at
            records = caller.shelved("dream")[::-1]
            chosen = [each for each in records if state in (None, states.review_of(each, at))]
            page = chosen[offset : offset + limit]
            return Dreams([dreams.describe_dream(caller, each) for each in page], len(chosen))

    @operation
    def set_dream(
        self, id: Name, state: Standing, *, user: Name = OWNER, request_id: Name | None = None
    ) -> Changed:
        """`approved` makes a fact of a dream. `unconfirmed` or `rejected` takes that back."""
        request = ("set_dream", request_id)
        return Changed(self._commit(user, request, lambda x: dreams.settle_dream(x, id, state)))

    def close(self) -> None:
        self._runner.stop()
        super().close()

    @cached_property
    def _desks(self) -> dict[str, Desk]:
        return defaultdict(Desk)

    @cached_property
    def _runner(self) -> Runner:
        return Runner(self._serve_endpoint)

    def _chores(self) -> list[Chore]:
        return [*super()._chores(), self._look_for_jobs]

    def _look_for_jobs(self) -> bool:
        for mind in self._minds.loaded():
            if mind.spending.undistilled or self._desks[mind.user].dream_wanted:
                self._wake_endpoint(mind.user)
        return False

    def _wake_endpoint(self, user: str) -> None:
        if self.settings.llm_url:
            self._runner.note(user)

    def _serve_endpoint(self, user: str) -> float | None:
        from jiyi.reflect.distillation import endpoint  # httpx is slow to import, and seldom needed

        runner, settings = self._runner, self.settings
        with runner.turn:
            job = None if runner.is_stopped else self._take_job(user, settings, Taker(True))
        if job is None:
            desk = self._desks[user]
            return _poll_ms(desk) / 1000 if desk.has_work and settings.llm_url else None
        answer = endpoint.ask(settings, job)
        with runner.turn:
            if not runner.is_stopped:
                self.finish_job(job.id, answer, user=user)
        return 0

    def _take_job(self, user: str, settings: Settings, taker: Taker) -> Job | None:
        desk = self._desks[user]
        with self._minds.reading(user) as (connection, mind):
            batch = desk.choose(connection, mind, settings, taker)
            position = mind.position
        if batch is None:
            return None
        # Anything that happened meanwhile, such as a forgetting or another taker, comes first.
        return self._write(
            user,
            lambda store, mind: (
                desk.hand_out(store, mind, settings, batch) if mind.position == position else None
            ),
        )

    def _awaited(self, user: str, seconds: float) -> Distillation:
        self._wake_endpoint(user)
        deadline = time.monotonic() + seconds
        standing = self.distillation(user=user)
        while standing.state in ("due", "running") and time.monotonic() < deadline:
            time.sleep(_WATCH_SECONDS)
            standing = self.distillation(user=user)
        return standing


def _poll_ms(desk: Desk) -> int:
    return _CAPPED_POLL_MS if desk.is_capped else _POLL_MS


def _standing(mind: Mind, desk: Desk, settings: Settings) -> Distillation:
    spending, day = mind.spending, now().date().isoformat()
    failure = spending.failures[-1] if spending.failures else None
    next_try = pacing.next_try(spending, settings.llm_timeout_s)
    state = desk.state(mind, settings)
    return Distillation(
        state=state,
        waiting=len(spending.undistilled),
        dream_wanted=desk.dream_wanted,
        tokens_today=spending.tokens[day],
        daily_tokens=settings.llm_daily_tokens,
        calls_today=spending.calls[day],
        last_failure=pacing.cause_of(failure.choice) if failure and state != "running" else None,
        next_try=from_micros(next_try).astimezone() if next_try > to_micros(now()) else None,
    )
