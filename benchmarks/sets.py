"""The evaluation sets, and a store that holds them."""

import gzip
import json
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jiyi import Memory
from jiyi.store.batches import in_batches

Json = dict[str, Any]

#: Scored by evidence recall@10 through `search`. The last ships with the project.
SEARCH_SETS = ("locomo", "prefeval", "madial-zh", "lifebench-zh", "informal")
#: Scored through `recall`. The second ships with the project.
RECALL_SETS = ("everyday", "everyday-more")

_SHIPPED = Path(__file__).parent / "data"


@dataclass(frozen=True)
class Person:
    set_name: str
    user: str
    messages: list[Json]
    questions: list[Json]

    def asked_at(self, question: Json) -> str:
        return question.get("at") or max(message["at"] for message in self.messages)


def read_lines(folder: Path, name: str) -> list[Json]:
    """The records of `name.jsonl` or `name.jsonl.gz`, from `folder` or shipped here."""
    for path in (*folder.glob(f"{name}.jsonl*"), *_SHIPPED.glob(f"{name}.jsonl")):
        opener = gzip.open if path.suffix == ".gz" else open
        with opener(path, "rt", encoding="utf-8") as lines:
            return [json.loads(line) for line in lines if line.strip()]
    raise SystemExit(f"{folder} has no {name}.jsonl or {name}.jsonl.gz")


def read_people(folder: Path, name: str) -> list[Person]:
    return [
        Person(name, f"{name}/{record['id']}", record["messages"], record["questions"])
        for record in read_lines(folder, name)
    ]


def ingest(memory: Memory, people: list[Person], *, digests: bool = False) -> None:
    """Store everyone's messages, and wait for their facts and vectors."""
    for person in people:
        for batch in in_batches(map(_as_message, person.messages)):
            memory.ingest(with_endings(batch) if digests else batch, user=person.user)
    settle(memory)


def with_endings(messages: list[Json]) -> list[Json]:
    """As a host sends them: each reply ends a turn, which is then digested."""
    ending = {"ending": {"provider": "scripted", "model": "scripted"}}
    return [each | ending if each.get("role") == "assistant" else each for each in messages]


def settle(memory: Memory) -> None:
    while (health := memory.health()).unembedded:
        if health.encoder == "unavailable" and memory.settings.encoder != "none":
            raise SystemExit(health.encoder_detail)
        time.sleep(0.5)


def _as_message(record: Json) -> Json:
    is_role = record["speaker"] in ("user", "assistant")
    return {
        "ref": record["id"],
        "session": record["session"],
        "at": record["at"],
        "text": record["text"],
        "role" if is_role else "speaker": record["speaker"],
    }
