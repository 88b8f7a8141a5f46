"""Time the owner's operations and the model's tools, through Python and over HTTP.

python -m benchmarks.operations DATA [--stores FOLDER] [--sizes 1000 100000] [--rounds 40]
"""

import argparse
import os
import shutil
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from itertools import islice
from pathlib import Path

import numpy as np

from benchmarks.sets import Json, read_people
from benchmarks.speed import filled_store, kernel_on_copy
from benchmarks.workload import START, Workload
from jiyi import Memory, tools
from jiyi.operations.registry import OPERATIONS
from jiyi.store.batches import in_batches

_TARGET_MS, _FORGETTING_TARGET_MS = 50, 1000
#: What a store of 100,000 memories is given beside them. A smaller one gets its share.
_FULL_SIZE = 100_000
_PROPOSALS, _JUDGEMENTS, _REVISIONS, _PERSONAS, _TURNS = 1000, 300, 1000, 20, 3000
#: Each of these workspaces holds a hundredth as many messages as the store, and is then forgotten.
_DOOMED_WORKSPACES = 5
_AGENT = {"session": "chat", "workspace": "shop"}


class Clock:
    """Runs operations, and keeps the seconds that each took under its label."""

    def __init__(self, run: Callable[[str, Json], tuple[Json, float]]) -> None:
        self._run = run
        self.seconds: dict[str, list[float]] = defaultdict(list)

    def untimed(self, operation: str, /, **arguments: object) -> Json:
        return self._run(operation, arguments)[0]

    def call(self, label: str, /, **arguments: object) -> Json:
        """`label` is the operation's name, and after a comma anything else."""
        reply, seconds = self._run(label.partition(",")[0], arguments)
        self.seconds[label].append(seconds)
        return reply

    def tool(self, label: str, /, **arguments: object) -> str:
        request = {"name": label.partition(",")[0], "arguments": arguments, "agent": _AGENT}
        reply, seconds = self._run("tool", request)
        if reply["error"]:
            raise SystemExit(f"{label} failed: {reply['text']}")
        self.seconds[label].append(seconds)
        return reply["text"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--stores", type=Path, help="keep the filled stores here between runs")
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, _FULL_SIZE])
    parser.add_argument("--rounds", type=int, default=40, choices=range(1, 101), metavar="1..100")
    options = parser.parse_args()
    workload = Workload(options.data)
    with tempfile.TemporaryDirectory() as scratch:
        exports = Path(scratch) / "exports"
        exports.mkdir()
        os.environ["JIYI_EXPORTS_FOLDER"] = str(exports)
        for size in options.sizes:
            store = lived_in_store(options.stores or Path(scratch), options.data, workload, size)
            clocks = []
            for opened in (through_python, over_http):
                with opened(store) as clock:
                    time_everything(clock, workload, exports, options.rounds)
                clocks.append(clock)
            report(size, *clocks)


def lived_in_store(stores: Path, data: Path, workload: Workload, size: int) -> Path:
    home, draft = stores / f"{size}-lived-in", stores / "living"
    if not home.exists():
        shutil.rmtree(draft, ignore_errors=True)
        shutil.copytree(filled_store(stores, workload, size), draft)
        with Memory(draft) as memory:
            memory.wait_for_encoder()
            _add_workspaces(memory, data, size // 100)
            _add_history(memory, workload, size / _FULL_SIZE)
            _settle(memory)
        draft.rename(home)
    return home


def _add_workspaces(memory: Memory, data: Path, size: int) -> None:
    people = (person for name in ("locomo", "lifebench-zh") for person in read_people(data, name))
    texts = (message["text"] for person in people for message in person.messages)
    for place in range(_DOOMED_WORKSPACES):
        messages = [
            {
                "text": text,
                "role": ("user", "assistant")[number % 2],
                "session": f"w{place}-{number // 20}",
                "workspace": f"doomed-{place}",
            }
            for number, text in enumerate(islice(texts, size))
        ]
        if len(messages) < size:
            raise SystemExit("The sets are too small for a store of this size")
        for batch in in_batches(messages):
            memory.ingest(batch)


def _add_history(memory: Memory, workload: Workload, share: float) -> None:
    """A fifth of the proposals still wait. Each turn leaves a receipt."""
    lines = (text[:200] for text in workload.prompts)
    for number in range(round(_TURNS * share)):
        text = workload.turns[number % len(workload.turns)]
        memory.turn(text, session=f"t{number // 20}", workspace="shop", profile=number % 20 == 0)
    for number in range(round(_PROPOSALS * share)):
        proposal = memory.propose(f"{next(lines)} ({number})", agent=_AGENT).proposal
        if proposal and number % 5:
            (memory.approve if number % 2 else memory.reject)([proposal])
    for number in range(round(_JUDGEMENTS * share)):
        (made,) = memory.judge(next(lines), "the logs", "a clean run", agent=_AGENT).ids
        if number % 2:
            memory.verdict(made, "right")
    for number in range(round(_REVISIONS * share)):
        memory.update_project(workspace=("shop", f"p{number % 20}")[number % 2], task=str(number))
    for number in range(_PERSONAS):
        memory.set_persona(f"# Version {number}\n" + "Answer first, and explain afterwards.\n" * 40)


def _settle(memory: Memory) -> None:
    while (health := memory.health()).unembedded or health.encoder == "loading":
        time.sleep(0.2)


@contextmanager
def through_python(store: Path) -> Iterator[Clock]:
    def run(operation: str, arguments: Json) -> tuple[Json, float]:
        start = time.perf_counter()
        result = getattr(memory, operation)(**arguments)
        seconds = time.perf_counter() - start
        return OPERATIONS[operation].reply.dump_python(result, mode="json"), seconds

    with (
        tempfile.TemporaryDirectory() as scratch,
        Memory(shutil.copytree(store, Path(scratch) / "home")) as memory,
    ):
        _settle(memory)
        yield Clock(run)


@contextmanager
def over_http(store: Path) -> Iterator[Clock]:
    def run(operation: str, arguments: Json) -> tuple[Json, float]:
        start = time.perf_counter()
        return kernel.call(operation, **arguments), time.perf_counter() - start

    with kernel_on_copy(store, "default") as kernel:
        kernel.settle()
        yield Clock(run)


def time_everything(clock: Clock, workload: Workload, exports: Path, rounds: int) -> None:
    """Each round does everything once, so that reads follow writes and meet no warm result."""
    for number in range(rounds + 1):
        if number == 1:  # the first round loads the memory and the language rules
            clock.seconds.clear()
        question = workload.turns[-number]
        fact = _converse(clock, number, question)
        _use_tools(clock, number, question, fact, exports)
        _reflect(clock, number, question, fact)
        _review(clock, number)
        _inspect(clock, fact)
        _arrange(clock, number)
        _forget(clock, number, workload)
    for place in range(min(_DOOMED_WORKSPACES, rounds)):
        clock.call("preview, a workspace", workspace=f"doomed-{place}")
        clock.call("forget, a workspace", workspace=f"doomed-{place}")


def _converse(clock: Clock, number: int, question: str) -> str:
    """Returns the id of a new fact."""
    turn = clock.call("turn, after forgetting", text=question, ref=f"q{number}", **_AGENT)
    clock.call("delivered", receipts=[turn["receipt"]])
    seen = [hit["id"] for block in ("profile", "recall") for hit in turn[block]["items"]]
    said = [{"session": "chat", "ref": f"q{earlier}"} for earlier in range(number + 1)]
    clock.call("withdrawn", messages=said, ids=seen)
    clock.call("last_turn", session="chat")
    for words in ("", "recalled", "review"):
        clock.call(f"command, /memory {words}", text=words, agent=_AGENT)
    note = clock.call("turn", text=f"Remember that crate {number} is in bay B{number}", **_AGENT)
    return note["captured"][0]["id"]


def _use_tools(clock: Clock, number: int, question: str, fact: str, exports: Path) -> None:
    clock.tool("memory_search", query=question)
    clock.tool("memory_recall", query=question)
    clock.tool("memory_get", ids=[fact])
    clock.tool("memory_lineage", id=fact)
    for kind in ("fact", "protected", "message", "concern", "proposal", "judgement"):
        clock.tool(f"memory_list, {kind}", kind=kind)
    for name in ("memory_stats", "memory_audit", "memory_export"):
        clock.tool(name)
    quote = f"The van for route {number} leaves at dawn"
    clock.untimed("turn", text=quote, **_AGENT)
    clock.tool("memory_remember, with a quote", text=quote, quote=quote)
    clock.tool("memory_remember, without", text=f"Prefers supplier {number}")
    clock.tool("memory_update", id=fact, text=f"Crate {number} is on the roof")
    clock.tool("memory_judge", conclusion=f"Bay {number} is full", basis="a list", disproof="room")
    (latest,) = clock.call("projects, one", workspace="shop", limit=1)["projects"]
    clock.tool("memory_project", progress=f"step {number}", revision=latest["revision"])
    notes = "".join(f"- Shelf {10 * number + line + 100} holds spare parts\n" for line in range(3))
    (exports / "notes.md").write_text(notes, encoding="utf-8")
    clock.tool("memory_import, 3 lines", path="notes.md")


def _reflect(clock: Clock, number: int, question: str, fact: str) -> None:
    reply = {"text": f"The cause is a missing index in table {number}.", "role": "assistant"}
    clock.untimed("turn", text=question, **_AGENT)
    clock.call("ingest, with a digest", messages=[reply | _AGENT | {"ending": {}}])
    clock.tool("memory_distill")
    clock.call("distillation")
    linked = [fact, clock.untimed("facts")["facts"][0]["id"]]
    clock.tool("memory_dream", guess=f"Crate {number} may be a gift", basis="timing", ids=linked)
    clock.call("dreams")
    clock.tool("memory_quiz", mode="pick")
    clock.call("quiz_status")
    clock.call("feed, with no feeds")


def _review(clock: Clock, number: int) -> None:
    waiting = [each["id"] for each in clock.call("proposals")["proposals"]]
    clock.call("approve", ids=waiting[:1])
    clock.call("approve, in other words", ids=waiting[1:2], text=f"Shelf {number} is empty")
    clock.call("reject", ids=waiting[2:5])
    pending = clock.call("propose", text=f"Renew permit {number}", kind="promise", agent=_AGENT)
    (concern,) = clock.call("set_concern, open", id=pending["proposal"], state="open")["ids"]
    clock.call("concerns")
    clock.call("propose_closing", id=concern, state="done", agent=_AGENT)
    clock.call("set_concern, done", id=concern, state="done")
    clock.call("verdict", id=clock.call("judgements")["judgements"][0]["id"], verdict="wrong")


def _inspect(clock: Clock, fact: str) -> None:
    for kind in ("fact", "message"):
        cursor = clock.call(f"records, {kind}s", kind=kind)["cursor"]
        clock.call(f"records, next page of {kind}s", kind=kind, cursor=cursor)
    (edited,) = clock.call("edit", id=fact, text=f"The crate {fact} has been sold")["ids"]
    clock.call("get", ids=[edited])
    clock.call("lineage", id=edited)
    clock.call("archive", ids=[edited])
    clock.call("records, archived", state="archived")
    clock.call("unarchive", ids=[edited])
    for name in ("audit", "stats", "status", "receipts", "retry", "configure"):
        clock.call(name)


def _arrange(clock: Clock, number: int) -> None:
    clock.call("update_project", workspace="shop", next=f"review {number}")
    clock.call("projects, all")
    clock.call("set_persona", text=f"Sign as assistant {number}.")
    clock.call("persona")
    clock.call("pause", session="aside")
    clock.call("resume", session="aside")
    clock.untimed("turn", text=f"I like site {number}", session="aside", workspace=f"old{number}")
    clock.call("set_workspace, sealed", workspace=f"old{number}", mode="sealed")
    clock.call("set_workspace, open", workspace=f"old{number}", mode="open")
    clock.call("move_workspace", source=f"old{number}", target=f"new{number}")
    clock.call("workspaces")


def _forget(clock: Clock, number: int, workload: Workload) -> None:
    clock.call("undo, after a move", session="aside")
    clock.untimed("turn", text=f"Remember that my locker is K-{number}417", **_AGENT)
    clock.untimed("turn", text=f"Forget my locker K-{number}417", **_AGENT)
    clock.tool("memory_forget", query=f"locker K-{number}417")
    (erasure,) = clock.untimed("proposals", limit=1)["proposals"]
    if erasure["action"] != "forget":
        raise SystemExit("memory_forget left no proposal")
    clock.call("approve, an erasure", ids=[erasure["id"]])
    day = START + timedelta(days=number)
    selections = {
        "an old fact": {"ids": [clock.untimed("facts")["facts"][0]["id"]]},
        "a query": {"query": workload.filler[999 - number]},
        "a day": {"since": day.isoformat(), "until": (day + timedelta(days=1)).isoformat()},
    }
    for name, selection in selections.items():
        clock.call(f"preview, {name}", **selection)
        clock.call(f"forget, {name}", **selection)


def report(size: int, python: Clock, http: Clock) -> None:
    title = f"{size:,} memories, in ms"
    print(f"\n{title:34}{'Python p50':>11}{'p95':>9}{'HTTP p50':>11}{'p95':>9}{'target':>8}")
    for label in sorted(python.seconds):
        own, served = (np.percentile(x.seconds[label], [50, 95]) * 1000 for x in (python, http))
        is_erasing = label.startswith(("forget", "undo", "approve, an erasure"))
        target = _FORGETTING_TARGET_MS if is_erasing else _TARGET_MS
        figures = "".join(f"{median:11.1f}{p95:9.1f}" for median, p95 in (own, served))
        print(f"{label:34}{figures}{target:8}{'  missed' * bool(max(own[1], served[1]) > target)}")
    timed = {label.partition(",")[0] for label in python.seconds}
    if untimed := [each["name"] for each in tools.definitions() if each["name"] not in timed]:
        print("Tools not timed:", ", ".join(untimed), flush=True)


if __name__ == "__main__":
    main()
