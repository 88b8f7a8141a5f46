"""Measure recall on every set, through the public operations and with default settings.

python -m benchmarks.quality DATA [--encoder none] [--digests] [--peers FOLDER]
"""

import argparse
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import mean

from benchmarks.peers import open_peer
from benchmarks.sets import RECALL_SETS, SEARCH_SETS, Json, Person, ingest, read_lines, read_people
from jiyi import Memory

#: Hindsight's default, with reranking, takes seconds a question.
_PEERS = ("mem0", "mempalace", "hindsight-no-rerank")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--encoder", default="default", choices=["default", "minilm", "none"])
    parser.add_argument("--store", type=Path, help="keep the encoded sets here between runs")
    parser.add_argument("--peers", type=Path, help="also score the peers, on locomo and prefeval")
    parser.add_argument("--digests", action="store_true", help="digest every turn, as in DSH")
    options = parser.parse_args()
    sets = {name: read_people(options.data, name) for name in (*SEARCH_SETS, *RECALL_SETS)}
    with (
        tempfile.TemporaryDirectory() as scratch,
        Memory(options.store or scratch, encoder=options.encoder) as memory,
    ):
        everyone = [person for people in sets.values() for person in people]
        ingest(memory, everyone, digests=options.digests)
        memory.wait_for_encoder()
        for name in SEARCH_SETS:
            print(f"{name:14} recall@10 {search_recall(memory, sets[name]):.3f}")
        for name in RECALL_SETS:
            report_delivery(memory, name, sets[name])
        report_added_text(memory, sets["everyday"], read_lines(options.data, "coding-session"))
    for peer in _PEERS if options.peers else ():
        for name in ("locomo", "prefeval"):
            score = peer_recall(peer, options.peers, sets[name])
            print(f"{name:14} recall@10 {score:.3f}  {peer}", flush=True)


def share_found(question: Json, refs: list[str | None]) -> float:
    evidence = set(question["evidence"])
    return len(evidence.intersection(refs)) / len(evidence)


def search_recall(memory: Memory, people: list[Person]) -> float:
    shares = []
    for person in people:
        for question in person.questions:
            found = memory.search(question["text"], user=person.user, at=person.asked_at(question))
            shares.append(share_found(question, [hit.ref for hit in found.hits]))
    return mean(shares)


def peer_recall(name: str, environments: Path, people: list[Person]) -> float:
    shares = []
    for person in people:
        with (
            tempfile.TemporaryDirectory() as scratch,
            open_peer(name, environments, Path(scratch)) as peer,
        ):
            peer.load(person.messages)
            for question in person.questions:
                refs, _ = peer.search(question["text"], 10, person.asked_at(question))
                shares.append(share_found(question, refs))
    return mean(shares)


def report_delivery(memory: Memory, name: str, people: list[Person]) -> None:
    by_category, silent, sizes = defaultdict(list), [], []
    for person in people:
        for question in person.questions:
            given = memory.recall(question["text"], user=person.user, at=question["at"])
            if not question["evidence"]:
                silent.append(not given.recall.text)
                continue
            refs = [hit.ref for hit in given.profile.items + given.recall.items]
            by_category[question["category"]].append(share_found(question, refs))
            sizes.append(len(given.recall.items))
    delivered = mean(share for shares in by_category.values() for share in shares)
    print(
        f"{name:14} delivered {delivered:.3f}  silent {mean(silent):.3f}  items {mean(sizes):.1f}"
    )
    print(" " * 14, *(f"{key} {mean(shares):.2f} " for key, shares in sorted(by_category.items())))


def report_added_text(memory: Memory, people: list[Person], session: list[Json]) -> None:
    """What a long coding conversation gains, when nothing is given twice."""
    for person in people:
        seen: list[str] = []
        blocks = []
        for line in session:
            at = person.questions[0]["at"]
            given = memory.recall(
                line["text"], user=person.user, at=at, seen=seen, profile=not seen
            )
            blocks += [block.text for block in (given.profile, given.recall) if block.text]
            seen += [hit.id for hit in given.profile.items + given.recall.items]
        text = "".join(blocks)
        # DeepSeek's published rule of thumb.
        tokens = sum(0.3 if character.isascii() else 0.6 for character in text)
        print(f"{person.user:14} {len(session)} coding turns: {len(blocks)} blocks,", end=" ")
        print(f"{len(text)} characters, about {tokens:.0f} tokens")


if __name__ == "__main__":
    main()
