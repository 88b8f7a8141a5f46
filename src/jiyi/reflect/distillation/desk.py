"""Hand out one user's jobs for a language model, within the cap, and take in the answers."""

import secrets
import time
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection

from jiyi.arguments import Answer
from jiyi.clock import now, to_micros
from jiyi.curation.caller import Caller
from jiyi.errors import InvalidInputError
from jiyi.mind.failures import failure
from jiyi.mind.mind import Mind
from jiyi.mind.minds import decide
from jiyi.mind.spending import UNDER_WAY
from jiyi.reflect.distillation import batches, pacing
from jiyi.reflect.distillation.batches import Batch
from jiyi.reflect.distillation.harvest import harvest
from jiyi.reflect.distillation.replies import read_reply
from jiyi.reflect.distillation.waiting import Route, Taker, Waiting
from jiyi.results.reflection import Job, State
from jiyi.settings import Settings
from jiyi.store.decisions import Decision
from jiyi.text.tokens import estimate_tokens

_MOST_REPLY_TOKENS = 1500
_LARGEST_BATCH = 12
#: A provider may count a third more than the estimate, and the cap has to hold all the same.
_MARGIN = 4 / 3
#: These may be the fault of the turns that were sent, which must then not hold up the rest.
_OF_THE_BATCH = ("cut_off", "empty", "malformed")
_HOST_SILENT_SECONDS = 60


@dataclass(frozen=True)
class _Handed:
    batch: Batch
    day: str
    reserved: int
    depth: int


class Desk:
    """Hold the mind's lock for every use."""

    def __init__(self) -> None:
        #: Digests up to this serial are due, however few they are.
        self._due_through = 0
        self._is_urged = False
        #: Something was due when last looked at.
        self.has_work = False
        self.dream_wanted = False
        self.is_capped = False
        self._host_seen = -float("inf")
        self._waiting = Waiting()
        #: A host's model that has turned a call away. The pause for that need not hold up others.
        self._refusing: Route | None = None
        self._handed: dict[str, _Handed] = {}

    def state(self, mind: Mind, settings: Settings) -> State:
        at, spending = to_micros(now()), mind.spending
        has_host = time.monotonic() - self._host_seen < _HOST_SILENT_SECONDS
        is_paused = pacing.next_try(spending, settings.llm_timeout_s) > at
        states: list[tuple[object, State]] = [
            (pacing.is_under_way(spending, at, settings.llm_timeout_s), "running"),
            (not (settings.distill or self.dream_wanted), "off"),
            (not (settings.llm_url or has_host), "no_model"),
            (is_paused and pacing.is_round_over(spending) and not self._is_urged, "backing_off"),
            (self.is_capped, "capped"),
            (self.has_work, "due"),
        ]
        return next((state for holds, state in states if holds), "idle")

    def urge(self, mind: Mind, *, by_owner: bool) -> None:
        """Make all that waits due. The owner's wish also ends a pause after failures."""
        self._due_through = max(mind.spending.undistilled.values(), default=0)
        self.has_work = self.has_work or bool(self._due_through)
        self._is_urged = self._is_urged or (by_owner and self.has_work)
        self.is_capped = self.is_capped and not by_owner

    def want_dream(self, mind: Mind) -> None:
        if batches.dream_batch(mind, Route()) is None:
            raise InvalidInputError("errors.too_few_facts")
        self.dream_wanted = self.has_work = self._is_urged = True
        self.is_capped = False

    def choose(
        self, connection: Connection, mind: Mind, settings: Settings, taker: Taker
    ) -> Batch | None:
        """The batch that is due and affordable, if any. Nothing is written."""
        at, spending = to_micros(now()), mind.spending
        if not taker.is_endpoint:
            self._host_seen = time.monotonic()
        is_paused = at < pacing.next_try(spending, settings.llm_timeout_s) and not self._is_urged
        has_other_routes = self._refusing and not (settings.llm_url or settings.llm_model)
        is_busy = pacing.is_under_way(spending, at, settings.llm_timeout_s)
        batch = None
        if self.dream_wanted and not (is_busy or is_paused):
            batch = self._dream(connection, mind, settings, taker)
        if not batch and settings.distill and not is_busy and (has_other_routes or not is_paused):
            batch = self._turns(connection, mind, settings, taker, is_paused=is_paused)
        if batch is None and (is_busy or is_paused):
            self.has_work = self.has_work or bool(spending.undistilled)
            return None
        left = settings.llm_daily_tokens - spending.tokens[_day(now())]
        is_too_dear = batch is not None and _reserve(batch) > left
        if batch or taker.is_endpoint == bool(settings.llm_url):  # the other taker has the rest
            self.has_work, self.is_capped = batch is not None, is_too_dear
            self._is_urged = self._is_urged and batch is not None
        return None if is_too_dear else batch

    def hand_out(self, connection: Connection, mind: Mind, settings: Settings, batch: Batch) -> Job:
        """The call is paid for and counted as failed first, in case nobody ever reports on it."""
        day, at, reserved = _day(now()), to_micros(now()), _reserve(batch)
        spent = Decision("spent", day, str(reserved), at)
        decide(connection, mind, spent, Decision("called", day, UNDER_WAY, at))
        job_id = secrets.token_hex(8)
        self._handed = {job_id: _Handed(batch, day, reserved, settings.distill_depth)}
        self._is_urged = False
        provider, model = batch.origin.route
        if settings.llm_model and not settings.llm_url and not batch.origin.is_sealed(mind):
            provider, model = settings.llm_provider or provider, settings.llm_model
        limits = (_MOST_REPLY_TOKENS, settings.llm_timeout_s)
        return Job(job_id, batch.system, batch.prompt, provider, model, *limits)

    def take_in(self, connection: Connection, mind: Mind, job_id: str, answer: Answer) -> bool:
        """Returns whether the answer was of use. One for an unknown job is too late to be."""
        handed = self._handed.get(job_id)
        if handed is None:
            return False
        batch, at = handed.batch, to_micros(now())
        reply = None if answer.failure else read_reply(answer.text)
        cause = answer.failure or ("" if reply else "malformed" if answer.text.strip() else "empty")
        outcome = f"{cause}:{answer.retry_after_s}" if cause and answer.retry_after_s else cause
        refund = Decision("spent", handed.day, str(_cost(handed, answer) - handed.reserved), at)
        decide(connection, mind, refund, Decision("called", handed.day, outcome, at))
        is_first_refusal = cause == "refused" and len(mind.spending.failures) == 1
        is_same_again = cause == "refused" and self._refusing == batch.origin.route
        self._refusing = batch.origin.route if is_first_refusal or is_same_again else None
        is_round_over = pacing.is_round_over(mind.spending)
        if reply:
            harvest(Caller.of(connection, mind, batch.origin.agent), batch, reply, handed.depth)
        if reply and batch.digests:
            done = Decision("distilled", batch.digests[-1], " ".join(batch.digests), at)
            decide(connection, mind, done)
        elif cause in _OF_THE_BATCH and is_round_over:
            decide(connection, mind, *(failure(key, "distilling", cause) for key in batch.digests))
        if not batch.digests and (reply or is_round_over):
            self.dream_wanted = False
        return reply is not None

    def forget_job(self, job_id: str) -> None:
        self._handed.pop(job_id, None)

    def _turns(
        self,
        connection: Connection,
        mind: Mind,
        settings: Settings,
        taker: Taker,
        *,
        is_paused: bool,
    ) -> Batch | None:
        # After a restore, serials that were due can be given out again.
        self._due_through = min(self._due_through, int(mind.index.serial[mind.index.size - 1]))
        groups = self._waiting.takeable(connection, mind, settings, taker)
        waiting = [serial for serials in groups.values() for serial in serials]
        if sum(serial > self._due_through for serial in waiting) >= settings.distill_every:
            self.urge(mind, by_owner=False)
        for origin in sorted(groups, key=lambda each: each.route == self._refusing):
            due = [serial for serial in groups[origin] if serial <= self._due_through]
            if due and not (is_paused and origin.route == self._refusing):
                # A reply that was cut off may fit if it has less to tell.
                cuts = sum(x.choice == "cut_off" for x in mind.spending.failures[-2:])
                digests = mind.by_serial(
                    connection, due[: max(min(len(due), _LARGEST_BATCH) >> cuts, 1)]
                )
                return batches.batch_of(connection, mind, origin, digests, settings)
        return None

    def _dream(
        self, connection: Connection, mind: Mind, settings: Settings, taker: Taker
    ) -> Batch | None:
        if taker.is_endpoint != bool(settings.llm_url):
            return None
        batch = batches.dream_batch(mind, batches.last_route(connection, mind))
        self.dream_wanted = batch is not None
        return batch


def _reserve(batch: Batch) -> int:
    return round(estimate_tokens(batch.system + batch.prompt) * _MARGIN) + _MOST_REPLY_TOKENS


def _cost(handed: _Handed, answer: Answer) -> int:
    """What the provider counted. A call that it turned away is free, and a silent one is not."""
    if answer.tokens:
        return answer.tokens
    if answer.failure in ("refused", "rate_limited", "unreachable"):
        return 0
    sent = handed.batch.system + handed.batch.prompt
    return handed.reserved if answer.failure == "timeout" else estimate_tokens(sent + answer.text)


def _day(moment: datetime) -> str:
    return moment.date().isoformat()
