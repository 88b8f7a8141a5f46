"""What an export holds. `items` describes the lines that an import reads back."""

import json
from collections.abc import Iterable, Iterator
from itertools import count
from typing import Any

from sqlalchemy import Connection

from jiyi import __version__
from jiyi.clock import from_micros, now
from jiyi.context.describe import kind_of, newest_source
from jiyi.context.viewpoint import Viewpoint
from jiyi.exchange.items import VERSION
from jiyi.exchange.jobs import Job
from jiyi.facts import Fact
from jiyi.ids import holder_of
from jiyi.mind.mind import Mind
from jiyi.mind.places import Places
from jiyi.store import citations, decisions, exchange
from jiyi.store.decisions import Decision, session_key
from jiyi.store.messages import Message
from jiyi.workspaces import is_within

Line = dict[str, Any]

END: Line = {"type": "end"}


def header(**scope: object) -> Line:
    at = now().isoformat(timespec="seconds")
    return _filled({"type": "jiyi", "version": VERSION, "by": __version__, "at": at, **scope})


def fact_lines(viewpoint: Viewpoint, workspace: str | None = None) -> list[Line]:
    """The facts that hold, for people and models to read. An import works them out again."""
    mind = viewpoint.mind
    return [
        _fact_line(mind, fact)
        for fact in sorted(viewpoint.facts(), key=lambda fact: (fact.since, fact.id))
        if fact.until is None and _lies_in(newest_source(mind, fact).workspace, workspace)
    ]


class Contents:
    """All that one view of the store holds of a user, or of one `workspace` and those below."""

    def __init__(
        self, connection: Connection, user: str, places: Places, workspace: str | None
    ) -> None:
        self._connection = connection
        self._user = user
        self._places = places
        self._workspace = workspace
        self._ids: dict[int, str] = {}
        self._sessions: set[str] = set()

    def __len__(self) -> int:
        """The number of records given so far."""
        return len(self._ids)

    def lines(self, job: Job) -> Iterator[Line]:
        """Those whose order matters are numbered, so that the file may be sorted."""
        numbers = count(1)
        for line in self._lines(job):
            is_ordered = line["type"] in ("record", "decision")
            yield {"type": line["type"], "order": next(numbers), **line} if is_ordered else line

    def _lines(self, job: Job) -> Iterator[Line]:
        connection, user = self._connection, self._user
        job.begin("writing", exchange.count_live(connection, user))
        self._ids = self._chosen_ids()
        for batch in exchange.stream(connection, user, live=True):
            yield from self._records([each for each in batch if each.serial in self._ids])
            job.advance(len(batch))
        for batch in exchange.stream(connection, user, live=False):
            yield from (_tombstone(x) for x in batch if not (self._workspace and x.off_record))
        held = {*self._ids.values(), *map(session_key, self._sessions)}
        for decision in decisions.load(connection, user):
            if self._belongs(decision, held):
                yield {"type": "decision", **decision._asdict(), "at": _time(decision.at)}
        for record, use in exchange.all_uses(connection, user).items():
            if holder_of(record) in held:
                at = _time(use.last_at)
                yield {"type": "use", "record": record, "times": use.times, "at": at}

    def _chosen_ids(self) -> dict[int, str]:
        """Known beforehand, because a record may cite one that arrived after it."""
        return {
            record.serial: record.id
            for batch in exchange.stream(self._connection, self._user, live=True)
            for record in map(self._places.placed, batch)
            if _lies_in(record.workspace, self._workspace)
        }

    def _records(self, batch: list[Message]) -> Iterator[Line]:
        cites: dict[int, list[object]] = {}
        written = [record.serial for record in batch if record.kind != "message"]
        for record, (source, start, end) in citations.made_by(self._connection, written):
            if source in self._ids:
                cites.setdefault(record, []).append([self._ids[source], start, end])
        self._sessions.update(record.session for record in batch)
        return (_record(self._places.placed(each), cites.get(each.serial)) for each in batch)

    def _belongs(self, decision: Decision, held: set[str]) -> bool:
        """Moves are left out, as each record names the workspace that has it now."""
        if decision.kind == "moved" or self._workspace is None:
            return decision.kind != "moved"
        if decision.kind == "workspace":  # the seal of a folder above goes along
            folders = (decision.subject, self._workspace)
            return is_within(*folders) or is_within(*reversed(folders))
        # What was archived along with a record elsewhere must still come back with it.
        return decision.kind == "unarchived" or holder_of(decision.subject) in held


def framed(first: Line, *parts: Iterable[Line]) -> Iterator[Line]:
    yield first
    for part in parts:
        yield from part
    yield END


def _fact_line(mind: Mind, fact: Fact) -> Line:
    sources = [mind.biographies.sources[each.message_id] for each in fact.sources]
    line = {
        "type": "fact",
        "id": fact.id,
        "kind": kind_of(mind, fact),
        "at": fact.sources[-1].at.isoformat(),
        "workspace": fact.workspace,
        "due": fact.due and fact.due.isoformat(),
        "sealed": any(mind.places.seal_of(each.workspace) for each in sources),
        "confined": any(each.confined for each in sources),
    }
    return {**_filled(line), "text": fact.text}


def _record(record: Message, cites: list[object] | None) -> Line:
    line = {
        "type": "record",
        "id": record.id,
        "kind": record.kind,
        "at": record.moment.isoformat(),
        "role": record.role,
        "session": record.session,
        "workspace": record.workspace,
        "speaker": record.speaker,
        "ref": record.ref,
        "tags": record.tags and record.tags.split("\n"),
        "confined": record.confined,
        "partial": record.partial,
        "detail": record.detail and json.loads(record.detail),
        "cites": cites,
    }
    return {**_filled(line), "text": record.text}


def _tombstone(row: Message) -> Line:
    line = {"type": "tombstone", "id": row.id, "kind": row.kind, "at": row.moment.isoformat()}
    silence = {"off_record_in": row.session} if row.off_record else {}
    return {**line, "role": row.role, "size": len(row.text), **silence}


def _lies_in(key: str | None, workspace: str | None) -> bool:
    return workspace is None or (key is not None and is_within(key, workspace))


def _time(micros: int) -> str:
    return from_micros(micros).isoformat()


def _filled(line: Line) -> Line:
    return {name: value for name, value in line.items() if value}
