"""Settle what becomes of each staged record. Nothing is written, so this is also the dry run."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import chain

from sqlalchemy import Connection

from jiyi.exchange.intake.hushing import Hushing
from jiyi.exchange.intake.staging import Entry, Staged
from jiyi.exchange.intake.twins import SAME_TIME, Twins
from jiyi.mind.places import Places
from jiyi.mind.silences import Silences
from jiyi.store import exchange
from jiyi.store.messages import Message
from jiyi.workspaces import is_within


@dataclass(frozen=True)
class Replacing:
    """The import takes the place of everything, or of one workspace and those below it."""

    workspace: str | None

    def covers(self, record: Message) -> bool:
        return self.workspace is None or is_within(record.workspace or "", self.workspace)


@dataclass
class Verdicts:
    """Ids of staged records. All the others are to be stored."""

    known: set[str] = field(default_factory=set)
    forgotten: set[str] = field(default_factory=set)
    withheld: set[str] = field(default_factory=set)
    #: Known records that are here under another id, with that id.
    aliases: dict[str, str] = field(default_factory=dict)
    #: Known records whose words here are not the source's.
    reworded: set[str] = field(default_factory=set)
    hushing: Hushing = field(default_factory=Hushing)

    def is_lost(self, key: str) -> bool:
        return key in self.forgotten or key in self.withheld

    def is_new(self, key: str) -> bool:
        return not (key in self.known or self.is_lost(key))


@dataclass
class Sieve:
    connection: Connection
    places: Places
    silences: Silences
    staged: Staged
    replacing: Replacing | None
    verdicts: Verdicts = field(default_factory=Verdicts)

    def sift(self) -> Verdicts:
        staged, verdicts = self.staged, self.verdicts
        twins = Twins(self._contemporaries(), staged.ids | staged.tombstones.keys())
        for batch in staged.entries:
            ids = [entry.message.id for entry in batch]
            wholes = [staged.wholes[key] for key in ids if key in staged.wholes]
            here = exchange.seen(self.connection, staged.user, ids + wholes)
            for entry in batch:
                self._judge(entry, here, twins)
        hushing = verdicts.hushing
        verdicts.forgotten |= hushing.echoes - verdicts.known
        silenced = hushing.requests | hushing.off_record
        verdicts.withheld |= silenced - verdicts.known - verdicts.forgotten
        self._follow_citations(verdicts.forgotten, self._erased_sources())
        self._follow_citations(verdicts.withheld, ())
        return verdicts

    def _judge(self, entry: Entry, here: dict[str, Message], twins: Twins) -> None:
        message, verdicts = entry.message, self.verdicts
        key, is_said = message.id, message.kind == "message"
        row = here.get(key) or here.get(self.staged.wholes.get(key, ""))
        if row and not row.live:
            (verdicts.forgotten if row.text else verdicts.withheld).add(key)
        elif key in self.staged.tombstones:
            verdicts.forgotten.add(key)
        elif twin := (row and self._staying(row, message)) or (is_said and twins.take(message)):
            verdicts.known.add(key)
            if twin != key:
                verdicts.aliases[key] = twin
            elif row and self.staged.is_own and row.text != message.text:
                verdicts.reworded.add(key)
        elif is_said and twins.was_forgotten(message):
            verdicts.forgotten.add(key)
        elif self._is_silenced(entry):
            verdicts.withheld.add(key)
        if is_said:
            is_new = not (self.staged.is_own or key in verdicts.known)
            verdicts.hushing.hear(message, is_forgotten=key in verdicts.forgotten, is_new=is_new)

    def _staying(self, row: Message, incoming: Message) -> str | None:
        """A record that would be replaced by its like stays, and keeps its vectors."""
        is_same = (row.id, row.text, row.at) == (incoming.id, incoming.text, incoming.at)
        return row.id if is_same or not self._is_replaced(row) else None

    def _is_replaced(self, row: Message) -> bool:
        return bool(row.live and self.replacing and self.replacing.covers(self.places.placed(row)))

    def _is_silenced(self, entry: Entry) -> bool:
        is_paused = self.silences.is_paused(entry.message.session, entry.message.at)
        was_off = not self.staged.is_own and self.places.was_off(entry.workspace, entry.message.at)
        return is_paused or was_off or self.places.has_mode(entry.workspace, "off")

    def _contemporaries(self) -> Iterator[Message]:
        """The records and tombstones from the time that the import covers."""
        times = ([x.message.at for x in batch] for batch in self.staged.entries if batch)
        ends = [end(each) for each in times for end in (min, max)]
        between = (min(ends, default=0) - SAME_TIME, max(ends, default=0) + SAME_TIME)
        for live in (True, False):
            batches = exchange.stream(self.connection, self.staged.user, live=live, between=between)
            yield from (row for row in chain.from_iterable(batches) if not self._is_replaced(row))

    def _erased_sources(self) -> set[str]:
        """Tombstones that records cite, whether or not the import has what they stand for."""
        staged = self.staged
        cited = {cite.id for cites in staged.cites.values() for cite in cites} - staged.ids
        here = exchange.seen(self.connection, staged.user, cited)
        return {key for key, row in here.items() if not row.live} | staged.tombstones.keys()

    def _follow_citations(self, lost: set[str], others: Collection[str]) -> None:
        """Add to `lost` every new record that rests on one of them, or on `others`."""
        citing: dict[str, list[str]] = {}
        for key, cites in self.staged.cites.items():
            for cite in cites:
                citing.setdefault(cite.id, []).append(key)
        fresh = [*lost, *others]
        while fresh:
            for key in citing.pop(fresh.pop(), ()):
                if self.verdicts.is_new(key):
                    lost.add(key)
                    fresh.append(key)
