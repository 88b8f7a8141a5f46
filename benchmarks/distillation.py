"""Distil conversations through a real OpenAI-compatible server, and check all that is kept.

python -m benchmarks.distillation DATA URL [--model NAME] [--turns N]

This measures safety, not quality: whatever the model answers, nothing unsupported may be admitted.
"""

import argparse
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.sets import Person, ingest, read_people
from jiyi import Memory

_WRITTEN = ("fact", "note", "scene", "portrait", "proposal")
_MOST_CALLS = 9
_SETTINGS = {"distill_depth": 3, "llm_timeout_s": 900}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("url")
    parser.add_argument("--model", default="")
    parser.add_argument("--turns", type=int, default=24, help="for each person")
    options = parser.parse_args()
    for person in read_people(options.data, "everyday"):
        person.messages[2 * options.turns :] = []
        with tempfile.TemporaryDirectory() as home, Memory(home, encoder="none") as memory:
            ingest(memory, [person], digests=True)
            before = {hit.id for hit in memory.records(user=person.user, limit=1000).hits}
            memory.configure(_SETTINGS | {"llm_url": options.url, "llm_model": options.model})
            distil(memory, person)
            check(memory, person, before)


def distil(memory: Memory, person: Person) -> None:
    """Asks again after each pause, as an impatient owner would."""
    standing = memory.distillation(user=person.user)
    while standing.waiting and standing.calls_today < _MOST_CALLS and standing.state != "capped":
        standing = memory.distill(user=person.user, wait_s=1000)
        print(person.user, standing, flush=True)
        if standing.state == "idle":
            return


def check(memory: Memory, person: Person, before: set[str]) -> None:
    said = {message["id"]: message["text"] for message in person.messages}
    kept, unsupported = Counter[str](), 0
    for kind in _WRITTEN:
        for hit in memory.records(kind, user=person.user, limit=1000).hits:
            if hit.id not in before:
                evidence = memory.lineage(hit.id, user=person.user).evidence
                is_cited = evidence and all(x.words in said[x.ref] for x in evidence)
                is_verbatim = kind != "fact" or any(hit.text == x.words for x in evidence)
                kept[kind] += 1
                unsupported += not (is_cited and is_verbatim)
    print(person.user, "kept", dict(kept), "unsupported", unsupported)


if __name__ == "__main__":
    main()
