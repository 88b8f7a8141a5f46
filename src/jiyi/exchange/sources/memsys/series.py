"""Judgements with their verdicts, the revisions of projects, and the versions of the persona."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path

from jiyi.exchange.items import Item, Record, Ruling
from jiyi.exchange.sources.files import Tables, text_lines, time_of
from jiyi.exchange.sources.memsys.ledger import NAME, Ledger
from jiyi.exchange.sources.reading import Json, Reading
from jiyi.exchange.sources.times import local_time
from jiyi.exchange.sources.written import written
from jiyi.locales import say
from jiyi.mind.projects import FIELDS
from jiyi.store.details import Form

_JUDGES = {"master": "user", "self": "assistant"}
_JUDGEMENT = {"conclusion": "verdict_text", "basis": "basis", "disproof": "falsifier"}
_PROJECT = dict(zip(FIELDS, ("current_task", "progress", "next_action", "blockers"), strict=True))
_VERSION = re.compile(r"v(\d+)\.md")


def judgements(tables: Tables, ledger: Ledger, reading: Reading) -> Iterator[Item]:
    voided = {each.get("verdictId") for each in ledger.of("verdict-void")}

    def read_judgement(row: Json) -> Iterator[Item]:
        parts, form = [row[x] or "" for x in _JUDGEMENT.values()], Form(fields=tuple(_JUDGEMENT))
        yield written(
            reading.id_for(NAME, row["id"]), "judgement", local_time(row["at"]), parts, form
        )

    def read_verdict(verdict: Json) -> Iterator[Item]:
        relation, judge = verdict["relation"], _JUDGES.get(verdict["by"])
        if judge and verdict["result"] in ("right", "wrong") and relation["id"] not in voided:
            key, choice = (
                reading.id_for(NAME, verdict["judgmentId"]),
                f"{judge}:{verdict['result']}",
            )
            yield Ruling(kind="verdict", subject=key, choice=choice, at=local_time(relation["at"]))

    yield from reading.each(
        "judgments", "exchange.row", tables.numbered("judgments"), read_judgement
    )
    yield from reading.each(
        "verdict", "exchange.row", enumerate(ledger.of("verdict"), 1), read_verdict
    )


def projects(tables: Tables, ledger: Ledger, reading: Reading) -> Iterator[Item]:
    """A project there has a name, and here a folder. The mapping joins the two."""
    names = {row["id"]: row["name"] for row in tables.rows("projects")}
    latest: dict[str, Json] = {}

    def read_update(update: Json) -> Iterator[Item]:
        project = update["projectId"]
        folder = reading.mapping.get(names[project], f"{NAME}/{names[project]}")
        values = {name: update["snapshot"].get(theirs) or "" for name, theirs in _PROJECT.items()}
        before, latest[project] = latest.get(project, {}), values
        if changed := {x: value for x, value in values.items() if value != before.get(x, "")}:
            key = reading.id_for(NAME, f"{project} {update['revision']} {folder}")
            form = Form(number=update["revision"], fields=tuple(changed))
            role = "user" if update.get("semantic_status") == "accepted" else "assistant"
            at, parts = local_time(update["relation"]["at"]), list(changed.values())
            yield written(key, "project", at, parts, form, role=role, workspace=folder)

    updates = enumerate(ledger.of("project-update"), 1)
    yield from reading.each("project-update", "exchange.row", updates, read_update)
    if unplaced := sorted(set(names.values()) - reading.mapping.keys()):
        reading.remark(say("exchange.memsys_projects", names=", ".join(unplaced)))


def personas(folder: Path, reading: Reading) -> Iterator[Item]:
    found = ((_VERSION.fullmatch(file.name), file) for file in folder.glob("v*.md"))
    at: datetime | None = None
    for number, file in sorted((int(name[1]), file) for name, file in found if name):
        # The highest number holds, whatever a copy has done to the files' times.
        at = max(time_of(file), at + timedelta(seconds=1)) if at else time_of(file)
        text = "".join(text_lines(file, reading)).replace("\r\n", "\n")
        key = reading.id_for(NAME, f"persona {number}")
        yield Record(id=key, kind="persona", at=at, detail={"number": number}, text=text)
