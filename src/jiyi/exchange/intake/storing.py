"""The one transaction of an import."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import Connection

from jiyi.capture.drafts import Draft
from jiyi.capture.intake import take_in
from jiyi.clock import now, to_micros
from jiyi.exchange.hindsight import holdings
from jiyi.exchange.intake.drafting import Drafted
from jiyi.exchange.intake.merging import new_decisions, new_uses, renamed
from jiyi.exchange.intake.sifting import Replacing, Verdicts
from jiyi.exchange.intake.staging import Staged
from jiyi.exchange.jobs import Job
from jiyi.ids import holder_of
from jiyi.mind.erasure import erase
from jiyi.mind.footprint import Footprint, footprint_of
from jiyi.mind.mind import Mind
from jiyi.mind.minds import decide
from jiyi.mind.strays import echoes_of
from jiyi.store import citations, decisions, exchange, fingerprints, messages, uses
from jiyi.store.batches import in_batches
from jiyi.store.citations import Citation, Span
from jiyi.store.decisions import Decision
from jiyi.store.messages import Message

#: These tell of this machine and its conversations, rather than of a record's standing.
_NEVER_REPLACED = ("workspace", "moved", "paused", "muted", "pushed")


class Outcome(NamedTuple):
    #: How many of the records that were here had to go.
    removed: int
    #: The kinds of the new records that turned out to hold forgotten words, and were erased again.
    taken_back: Counter[str]


@dataclass(frozen=True)
class Plan:
    staged: Staged
    verdicts: Verdicts
    drafted: Drafted
    replacing: Replacing | None

    def foresee(self, connection: Connection, mind: Mind) -> Outcome:
        erased = {each.id for each in self._footprint(connection, mind, []).records}
        dropped = {each.id for each in self._dropped(connection, mind)}
        return Outcome(len(erased | dropped), Counter())

    def carry_out(self, connection: Connection, mind: Mind, job: Job) -> Outcome:
        """Inside `Minds.writing`."""
        job.begin("storing", self.drafted.drafts.size)
        removed = self._clear(connection, mind) if self.replacing else 0
        echoes = self._add_records(connection, mind, job)
        orphans = self._add_citations(connection, mind)
        footprint = self._footprint(connection, mind, echoes + orphans)
        if footprint.records:
            erase(connection, mind, footprint)
        # After the records, so that no reply among them is taken to answer a tombstone.
        for batch in in_batches(self.staged.tombstones.values()):
            take_in(connection, mind, [Draft(row, frozenset()) for row in batch])
        self._add_states(connection, mind)
        new = [
            x for x in footprint.records if x.id in self.staged.ids and self.verdicts.is_new(x.id)
        ]
        return Outcome(removed + len(footprint.records) - len(new), Counter(x.kind for x in new))

    def _covered(self, connection: Connection, mind: Mind) -> Iterator[Message]:
        if replacing := self.replacing:
            for batch in exchange.stream(connection, mind.user, live=True):
                yield from (each for each in batch if replacing.covers(mind.places.placed(each)))

    def _dropped(self, connection: Connection, mind: Mind) -> Iterator[Message]:
        """What the source says was forgotten is not merely dropped: it has to leave a tombstone."""
        staying, erased = self.verdicts.known, self.staged.tombstones
        covered = self._covered(connection, mind)
        return (each for each in covered if each.id not in staying and each.id not in erased)

    def _clear(self, connection: Connection, mind: Mind) -> int:
        user, incoming = mind.user, set(self.staged.decisions)
        covered = {each.id for each in self._covered(connection, mind)}
        dropped = {each.id: each.serial for each in self._dropped(connection, mind)}
        holdings.outdate(connection, mind, dropped)
        for serials in in_batches(dropped.values()):
            exchange.disown(connection, messages.by_serial(connection, serials))
        outdated = {
            each
            for each in decisions.load(connection, user)
            if each.kind not in _NEVER_REPLACED
            if holder_of(each.subject) in covered or each in incoming
        }
        exchange.remove_decisions(connection, user, outdated)
        counted = exchange.all_uses(connection, user)
        uses.remove(connection, user, [key for key in counted if holder_of(key) in covered])
        mind.needs_scrub = True
        mind.append(connection, "rebuilt", [])
        mind.position = None
        mind.catch_up(connection)
        return len(dropped)

    def _add_records(self, connection: Connection, mind: Mind, job: Job) -> list[str]:
        """Returns those that repeat what was forgotten: its erasure could not know of them."""
        newcomers, forgotten = Mind(mind.user, None), self.drafted.forgotten
        secrets = self.staged.secrets
        if unknown := secrets - mind.secrets:
            fingerprints.add(connection, mind.user, unknown)
            mind.append(connection, "stored", [])
            mind.secrets |= unknown
        for batch in self.drafted.drafts:
            for draft in batch:
                draft.screened_for = secrets
            kept = take_in(connection, mind, batch)
            if kept and forgotten:
                newcomers.add_records([(draft.message, draft.analysis) for draft in kept])
            job.advance(len(batch))
        return echoes_of(connection, newcomers, forgotten, with_twins=False) if forgotten else []

    def _add_citations(self, connection: Connection, mind: Mind) -> list[str]:
        """Returns the new records whose source was forgotten while the import was under way."""
        verdicts, orphans = self.verdicts, []
        for keys in in_batches(filter(verdicts.is_new, self.staged.cites)):
            cited = [
                (key, verdicts.aliases.get(source, source), start, end)
                for key in keys
                for source, start, end in self.staged.cites[key]
            ]
            rows = exchange.seen(connection, mind.user, {*keys, *(each[1] for each in cited)})
            cited = [each for each in cited if each[0] in rows and each[1] in rows]
            orphans += [key for key, source, *_ in cited if not rows[source].live]
            made = [
                Citation(rows[key].serial, Span(rows[source].serial, start, end))
                for key, source, start, end in cited
            ]
            citations.add(connection, made)
        return orphans

    def _footprint(self, connection: Connection, mind: Mind, also: list[str]) -> Footprint:
        """What was forgotten there is forgotten here, if its time shows it to be the same."""
        tombstones = self.staged.tombstones
        same = [x.id for x in mind.by_id(connection, tombstones) if x.at == tombstones[x.id].at]
        return footprint_of(connection, mind, same + also, "records")

    def _add_states(self, connection: Connection, mind: Mind) -> None:
        staged, aliases = self.staged, self.verdicts.aliases
        incoming = [
            each._replace(
                subject=renamed(each.subject, aliases), choice=renamed(each.choice, aliases)
            )
            for each in staged.decisions
            if not self.verdicts.is_lost(holder_of(each.subject))
        ]
        made = new_decisions(incoming, decisions.load(connection, mind.user), mind.places)
        if not staged.is_own:  # old as they are, the owner has had no chance to review them
            at = to_micros(now())
            made += [Decision("review", key, "waiting", at) for key in self.drafted.proposals]
        decide(connection, mind, *made)
        counted = {
            renamed(key, aliases): use
            for key, use in staged.uses.items()
            if not self.verdicts.is_lost(holder_of(key))
        }
        if lacking := new_uses(counted, uses.load(connection, mind.user, counted)):
            uses.add(connection, mind.user, lacking)
