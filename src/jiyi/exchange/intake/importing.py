"""The steps of an import, in order."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import Connection

from jiyi.errors import InvalidInputError
from jiyi.exchange.intake.drafting import Drafted, draft_new
from jiyi.exchange.intake.sifting import Replacing, Sieve, Verdicts
from jiyi.exchange.intake.spool import spool_in
from jiyi.exchange.intake.staging import Staged, stage
from jiyi.exchange.intake.storing import Outcome, Plan
from jiyi.exchange.jobs import Job
from jiyi.exchange.sources import Source
from jiyi.locales import say
from jiyi.mind.mind import Mind
from jiyi.mind.minds import Minds
from jiyi.paths import as_typed
from jiyi.results.exchange import Imported
from jiyi.store.database import Database
from jiyi.workspaces import locate


@dataclass(frozen=True)
class Importer:
    home: Path
    database: Database
    minds: Minds
    #: Runs a change in one transaction.
    write: Callable[[str, Callable[[Connection, Mind], Outcome]], Outcome]
    confined: bool
    job: Job

    def run(self, source: Source, folder: str | None, *, dry_run: bool, replace: bool) -> Imported:
        user, job = source.reading.user, self.job
        with self.minds.reading(user) as (_, mind):
            secrets = mind.secrets
        with spool_in(self.home) as entries, spool_in(self.home) as drafts:
            staged = Staged(user, entries, secrets, source.format == "jiyi", self.confined)
            stage(staged, source.items(), folder, job)
            replacing = _scope(source, staged, folder) if replace else None
            plan = Plan(staged, self._sift(staged, replacing), Drafted(drafts), replacing)
            draft_new(plan.drafted, staged, plan.verdicts, job)
            if dry_run:
                with self.minds.reading(user) as opened:
                    outcome = plan.foresee(*opened)
            else:
                outcome = self.write(user, lambda store, mind: plan.carry_out(store, mind, job))
        return _report(source, plan, outcome, dry_run)

    def _sift(self, staged: Staged, replacing: Replacing | None) -> Verdicts:
        """With copies of what it needs of the mind, which is thus free for turns."""
        self.job.begin("checking", staged.entries.size)
        with self.minds.reading(staged.user) as (_, mind):
            places, silences = deepcopy((mind.places, mind.silences))
        with self.database.reading() as connection:
            return Sieve(connection, places, silences, staged, replacing).sift()


def _scope(source: Source, staged: Staged, folder: str | None) -> Replacing:
    if not staged.ids or source.reading.skipped or source.reading.is_excerpt:
        raise InvalidInputError("exchange.cannot_replace", path=source.path)
    place = None if staged.is_own else locate(folder)
    return Replacing(place.key if place else source.reading.workspace)


def _report(source: Source, plan: Plan, outcome: Outcome, dry_run: bool) -> Imported:
    verdicts, notes = plan.verdicts, source.reading.notes()
    if not plan.staged.ids:
        notes.append(say("exchange.no_records"))
    if plan.drafted.proposals and not plan.staged.is_own:
        notes.append(say("exchange.await_review", count=len(plan.drafted.proposals)))
    if verdicts.reworded:
        notes.append(say("exchange.reworded", count=len(verdicts.reworded)))
    return Imported(
        path=as_typed(str(source.path)),
        format=source.format,
        dry_run=dry_run,
        added=dict(plan.drafted.kinds - outcome.taken_back),
        known=len(verdicts.known) + plan.staged.repeats,
        forgotten=len(verdicts.forgotten) + outcome.taken_back.total(),
        withheld=len(verdicts.withheld),
        masked=plan.drafted.masked,
        removed=outcome.removed,
        notes=notes,
    )
