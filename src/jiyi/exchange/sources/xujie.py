"""The store of xujie-memory 0.5 to 0.7, which holds every message of the user's."""

import json
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from jiyi.capture.claims import LONGEST_FACT
from jiyi.errors import InvalidInputError
from jiyi.exchange.items import Cite, Item, Record, Ruling, Tombstone, Usage
from jiyi.exchange.sources.files import Tables, tables_of
from jiyi.exchange.sources.reading import Json, Reading
from jiyi.exchange.sources.times import local_time
from jiyi.exchange.sources.written import written
from jiyi.facts import extract
from jiyi.locales import say
from jiyi.mind.importance import ANCHOR
from jiyi.store.details import Proposed

NAME = "xujie-memory"
FILE, REWRITE_FILE = "memory.db", "mem.db"
_DEFAULT_USER = "user"


def is_rewrite(tables: Tables) -> bool:
    """From 1.0 on it is another program, with another database."""
    return "traces" not in tables.names and {"events", "facts"} <= tables.names


def read(path: Path, reading: Reading) -> Iterator[Item]:
    file = path / FILE if path.is_dir() else path
    with tables_of(file) as tables:
        if "traces" not in tables.names:
            key = "exchange.xujie_rewrite" if is_rewrite(tables) else "exchange.unrecognised"
            raise InvalidInputError(key, path=file)
        store = _Store(tables, reading)
        traces = tables.numbered("traces", "recorded_at, rowid")
        yield from reading.each("traces", "exchange.row", traces, store.read_trace)
        lifecycle = tables.numbered("lifecycle")
        yield from reading.each("lifecycle", "exchange.row", lifecycle, store.read_lifecycle)
    reading.remark(say("exchange.xujie_derived"))


class _Store:
    def __init__(self, tables: Tables, reading: Reading) -> None:
        self._reading = reading
        self._scopes = _scopes_of_one_user(tables, reading)
        self._edited = {row["old_trace_id"] for row in tables.rows("memory_edits")}
        known = {row["state_key"] for row in tables.rows("states") if row["status"] == "known"}
        events = {
            row["event_id"]
            for row in tables.rows("events")
            if row["state_key"] in known and not row["void"]
        }
        self._evidence = {
            row["trace_id"] for row in tables.rows("event_evidence") if row["event_id"] in events
        }
        self._marked = {
            row["ref_id"]: row["occurred_at"]
            for row in tables.rows("weight_events", "occurred_at")
            if row["kind"] == "anchor" or _is_manual(row)
        }
        self._kept: dict[str, datetime] = {}

    def read_trace(self, trace: Json) -> Iterator[Item]:
        if trace["scope_id"] not in self._scopes:
            return
        ref, text, at = trace["trace_id"], trace["content"], local_time(trace["recorded_at"])
        key = self._reading.id_for(NAME, ref)
        if trace["erased_at"] or ref in self._edited:
            self._reading.count("exchange.dead")
            yield Tombstone(id=key, at=at)
        elif text.strip():
            self._kept[ref] = at
            said = Record(id=key, at=at, session=f"{NAME}:{trace['scope_id']}", ref=ref, text=text)
            yield said
            # It drew a fact from these words. If Jiyi's rules draw none, the owner gets to choose.
            if ref in self._evidence and len(text) <= LONGEST_FACT and not extract(text, said.at):
                offer = self._reading.id_for(NAME, f"fact of {ref}")
                detail, cites = (
                    Proposed(reason="imported", personal=True),
                    [Cite(key, 0, len(text))],
                )
                yield written(offer, "proposal", at, [text], detail, cites=cites)

    def read_lifecycle(self, row: Json) -> Iterator[Item]:
        ref = row["ref_id"]
        if ref not in self._kept:
            return
        key = self._reading.id_for(NAME, ref)
        importance = ANCHOR if row["anchor"] else min(round(row["base"]), ANCHOR - 1)
        # Its automatic importance is left to Jiyi's own, and 1 is what unmarking leaves.
        if row["anchor"] or (ref in self._marked and importance > 1):
            at = local_time(self._marked[ref]) if ref in self._marked else self._kept[ref]
            yield Ruling(kind="mark", subject=key, choice=str(importance), at=at)
        if row["use_count"]:
            at = local_time(row["last_used_at"]) if row["last_used_at"] else self._kept[ref]
            yield Usage(record=key, times=row["use_count"], at=at)


def _is_manual(event: Json) -> bool:
    detail = json.loads(event["detail_json"] or "{}")
    return bool(event["kind"] == "importance" and detail.get("source") == "manual")


def _scopes_of_one_user(tables: Tables, reading: Reading) -> set[str]:
    """A scope belongs to a user or to a session. One person must not get another's memory."""
    agents = {row["scope_id"]: row["agent_id"] for row in tables.rows("scopes")}
    users = {agent.removeprefix("user:") for agent in agents.values() if agent.startswith("user:")}
    chosen = reading.mapping.get("user") or (min(users) if len(users) == 1 else _DEFAULT_USER)
    if users and chosen not in users:
        raise InvalidInputError("exchange.which_user", names=", ".join(sorted(users)))
    if others := users - {chosen}:
        reading.remark(say("exchange.other_users", names=", ".join(sorted(others))))
    return {key for key, agent in agents.items() if agent.removeprefix("user:") not in others}
