"""What the owner said or accepted becomes a fact. What only the model thought has to wait."""

import json
from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta

from jiyi.curation.quotes import follows_the_person
from jiyi.exchange.items import Cite, Item, Record, Ruling, Usage
from jiyi.exchange.sources.files import Tables
from jiyi.exchange.sources.memsys.ledger import NAME
from jiyi.exchange.sources.reading import Json, Reading
from jiyi.exchange.sources.tables import tags_of
from jiyi.exchange.sources.times import local_time, read_time
from jiyi.exchange.sources.written import written
from jiyi.facts import Kind, asserts
from jiyi.mind.importance import ANCHOR
from jiyi.reflect.quiz.schedule import Answer
from jiyi.store.details import Framing, Proposed

_KINDS: dict[str, Kind] = {"identity": "identity", "preference": "preference", "promise": "promise"}
_WAITING = ("pending", "conflicted", "shelved")
#: Only the owner can bring a concern into one of these states.
_OPENED = ("open", "pending-done", "cooled-due", "done")
_USUAL_WEIGHT = 5
_MOMENT = timedelta(microseconds=1)


class Memories:
    def __init__(
        self, tables: Tables, reading: Reading, dead: set[str], dreams: Mapping[str, str]
    ) -> None:
        """`dreams` has, for each memory that a confirmation made, its proposition."""
        self.dead = dead
        #: For each memory that came across: the id of its fact or proposal, and its record.
        self.kept: dict[str, tuple[str, Record]] = {}
        self._tables, self._reading, self._dreams = tables, reading, dreams
        self._candidates = {row["id"]: row for row in tables.rows("candidates")}
        self._said = {row["id"]: row for row in tables.rows("observations") if _is_speech(row)}
        # The rules would draw a dead memory from its words again.
        ended = {row["promoted_from"] for row in tables.rows("memories") if row["id"] in dead}
        self._tainted = {
            row["observation_id"]
            for key, row in self._candidates.items()
            if key in ended or row["status"] in ("rejected", "demoted")
        }

    def read(self) -> Iterator[Item]:
        readers = {
            "observations": self._read_observation,
            "memories": self._read_memory,
            "candidates": self._read_candidate,
            "uses": self._read_use,
            "quiz_attempts": self._read_attempt,
        }
        for table, reader in readers.items():
            yield from self._reading.each(
                table, "exchange.row", self._tables.numbered(table), reader
            )

    def _id(self, ref: str) -> str:
        return self._reading.id_for(NAME, ref)

    def _read_observation(self, row: Json) -> Iterator[Item]:
        if row["id"] in self._said and row["id"] not in self._tainted:
            at, ref = local_time(row["recorded_at"]), row["id"]
            yield Record(
                id=self._id(ref), at=at, session=f"{NAME}:{ref}", ref=ref, text=row["text"]
            )

    def _read_memory(self, row: Json) -> Iterator[Item]:
        candidate = self._candidates.get(row["promoted_from"], {})
        is_vouched = self._is_vouched(row, candidate)
        if row["id"] in self.dead or (row["due_state"] == "dropped" and not is_vouched):
            self._reading.count("exchange.dead")
            return
        record = self._record(row, candidate, is_vouched=is_vouched)
        key = f"{record.id}.0" if is_vouched else str(record.id)
        self.kept[row["id"]] = (key, record)
        yield record
        if is_vouched:
            yield from _states(row, key, record.at)

    def _read_candidate(self, row: Json) -> Iterator[Item]:
        if row["status"] in _WAITING:
            yield self._record(row, row, is_vouched=False)

    def _read_use(self, row: Json) -> Iterator[Item]:
        if row["count"] and (kept := self.kept.get(row["memory_id"])):
            at = local_time(row["last_used_at"]) if row["last_used_at"] else kept[1].at
            yield Usage(record=kept[0], times=row["count"], at=at)

    def _read_attempt(self, row: Json) -> Iterator[Item]:
        if kept := self.kept.get(row["memory_id"]):
            answer = Answer("change" if row["mode"] == "challenge" else "recall", row["score"], 0)
            choice = answer.decision(kept[0]).choice
            yield Ruling(kind="quizzed", subject=kept[0], choice=choice, at=local_time(row["at"]))

    def _is_vouched(self, row: Json, candidate: Json) -> bool:
        if row["semantic_status"] == "accepted" or row["due_state"] in _OPENED:
            return True
        said = self._said.get(candidate.get("observation_id"))
        start = said["text"].find(row["text"]) if said else -1
        if said is None or start < 0 or row["semantic_status"] != "quoted":
            return False
        # A model may have picked the quote, and "I don't like tea" holds "like tea".
        at, end = local_time(said["recorded_at"]), start + len(row["text"])
        return candidate["source_path"] == "capture" or asserts(said["text"], at, start, end)

    def _record(self, row: Json, candidate: Json, *, is_vouched: bool) -> Record:
        due = (
            read_time(candidate["due_at"]).astimezone().date() if candidate.get("due_at") else None
        )
        is_concern = due or row.get("due_state", "none") != "none"
        kind = "promise" if is_concern else _KINDS.get(row["type"], "note")
        is_personal = row["scene"] != "work" or follows_the_person(row["text"], kind)
        framing = Framing(kind=kind, due=due, personal=is_personal)
        detail = framing if is_vouched else Proposed(reason="imported", **dict(framing))
        return written(
            self._id(row["id"]),
            "statement" if is_vouched else "proposal",
            local_time(row["recorded_at"]) + _MOMENT,
            [row["text"]],
            detail,
            tags=tags_of(json.loads(row["tags"] or "[]")),
            cites=self._cites(row, candidate.get("observation_id", "")),
        )

    def _cites(self, row: Json, observation: str) -> list[Cite]:
        if dream := self._dreams.get(row["id"]):
            return [Cite(self._id(dream), 0, len(row["text"]))]
        said = self._said.get(observation)
        return [Cite(self._id(observation), 0, len(said["text"]))] if said else []


def _is_speech(observation: Json) -> bool:
    text = observation["text"].strip()
    return observation["author_kind"] == "owner" and bool(text) and not text.startswith("/mem")


def _states(memory: Json, fact: str, at: datetime) -> Iterator[Ruling]:
    if memory["weight"] != _USUAL_WEIGHT:
        importance = min(max(round(memory["weight"] / 2), 1), ANCHOR - 1)
        yield Ruling(kind="mark", subject=fact, choice=str(importance), at=at)
    if memory["due_state"] in ("done", "dropped"):
        ended = max(local_time(memory["due_done_at"] or memory["last_touched_at"]), at + _MOMENT)
        yield Ruling(kind="concern", subject=fact, choice=memory["due_state"], at=ended)
