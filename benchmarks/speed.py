"""Time Jiyi over HTTP, and the yardsticks beside it in the same run.

python -m benchmarks.speed DATA [--peers FOLDER] [--million] [--stores FOLDER] [--plot FILE]
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks import yardsticks
from benchmarks.kernels import Kernel, running_kernel
from benchmarks.reflection import reflecting
from benchmarks.report import Timings, plot, report
from benchmarks.workload import Workload, blend_vectors
from jiyi.store.batches import in_batches

WARM_UP, TURNS = 100, 1000
_LONG_PROMPT = 5000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--peers", type=Path, help="the folder of the peers' environments")
    parser.add_argument("--million", action="store_true", help="also time 1,000,000 memories")
    parser.add_argument("--stores", type=Path, help="keep the filled stores here between runs")
    parser.add_argument("--plot", type=Path, help="draw the result to this SVG file")
    options = parser.parse_args()
    workload, timings = Workload(options.data), Timings()
    with tempfile.TemporaryDirectory() as scratch:
        stores = options.stores or Path(scratch)
        time_commands(timings)
        time_ingest(workload, timings)
        for size in (10_000, 100_000, 1_000_000)[: 3 if options.million else 2]:
            time_turns(filled_store(stores, workload, size), size, workload, timings)
    timings.add("FTS5 query, 100,000", yardsticks.time_fts5(workload))
    for name in yardsticks.PEERS if options.peers else ():
        timings.add(f"{name}, 10,000", yardsticks.time_peer(name, options.peers, workload))
    report(timings)
    if options.plot:
        plot(timings, options.plot)


def filled_store(stores: Path, workload: Workload, size: int) -> Path:
    home, draft = stores / str(size), stores / "filling"
    if not home.exists():
        shutil.rmtree(draft, ignore_errors=True)
        is_blended = size > len(workload.filler)
        with running_kernel(draft, "none" if is_blended else "default") as kernel:
            for batch in in_batches(workload.messages(size)):
                kernel.call("ingest", messages=batch)
            kernel.settle()
        if is_blended:
            blend_vectors(draft, workload, stores / str(len(workload.filler)))
        draft.rename(home)
    return home


def time_turns(store: Path, size: int, workload: Workload, timings: Timings) -> None:
    for encoder, label in (("default", "turn"), ("none", "keyword turn")):
        with kernel_on_copy(store, encoder) as kernel:
            kernel.call("turn", text=workload.turns[-1], at=workload.turn_time(0), wait_ms=0)
            timings.note(f"start to first answer, {label}, {size:,}", kernel.age, "s")
            kernel.settle()
            timings.add(f"{label}, {size:,}", turns(kernel, workload, workload.turns))
            timings.note(f"resident, {label}, {size:,}", kernel.megabytes, "MB")
            if encoder == "default" and size == 100_000:
                time_other_calls(kernel, workload, timings)
    if size <= 100_000:
        with kernel_on_copy(store, "default") as kernel, reflecting(kernel, workload, size):
            timings.add(
                f"turn with digests and distillation, {size:,}",
                turns(kernel, workload, workload.turns),
            )
            timings.note(
                "calls to the model meanwhile", kernel.call("distillation")["calls_today"], ""
            )


def time_other_calls(kernel: Kernel, workload: Workload, timings: Timings) -> None:
    kernel.settle()
    texts = workload.turns[-200:]
    timings.add("search, 100,000", [kernel.timed("search", query=text) for text in texts])
    timings.add("facts, 100,000", [kernel.timed("facts") for _ in range(20)])
    timings.add("messages, 100,000", [kernel.timed("messages") for _ in range(20)])
    doomed = kernel.call("messages", offset=50_000)["hits"]
    timings.add("forget, 100,000", [kernel.timed("forget", ids=[hit["id"]]) for hit in doomed])
    joined = "\n".join(workload.prompts)
    pastes = [joined[start : start + _LONG_PROMPT] for start in range(0, 200_000, 4000)]
    timings.add("5,000-character turn, 100,000", [kernel.timed("turn", text=t) for t in pastes])
    kernel.settle()
    before = sum(kernel.process.cpu_times()[:2])
    time.sleep(10)
    timings.note("idle CPU", 10 * (sum(kernel.process.cpu_times()[:2]) - before), "%")


def time_ingest(workload: Workload, timings: Timings) -> None:
    batches = list(in_batches(workload.messages(100_000)))
    with tempfile.TemporaryDirectory() as home, running_kernel(Path(home)) as kernel:
        kernel.settle()
        seconds = sum(kernel.timed("ingest", messages=batch) for batch in batches)
        timings.note("ingest until searchable by keyword", 100_000 / seconds, "messages/s")
        # The first stretch runs beside extraction, which comes first; the second beside encoding.
        timings.add(
            "turn just after an import, 100,000", turns(kernel, workload, workload.turns[:400])
        )
        waiting = kernel.call("health")["unembedded"]
        while kernel.call("health")["unembedded"] > waiting - 5000:
            time.sleep(1)
        timings.add(
            "turn while vectors follow, 100,000",
            turns(kernel, workload, workload.turns[400:], first=400),
        )


def time_commands(timings: Timings) -> None:
    seconds = []
    for _ in range(20):
        start = time.perf_counter()
        subprocess.run([sys.executable, "-m", "jiyi", "--help"], capture_output=True, check=True)
        seconds.append(time.perf_counter() - start)
    timings.add("jiyi --help", seconds)


def turns(kernel: Kernel, workload: Workload, texts: list[str], first: int = 0) -> list[float]:
    """Back to back, in conversations of 20. The first few are not counted."""
    seconds = [
        kernel.timed("turn", text=text, session=f"t{number // 20}", at=workload.turn_time(number))
        for number, text in enumerate(texts[: WARM_UP + TURNS], first)
    ]
    return seconds[WARM_UP:]


@contextmanager
def kernel_on_copy(store: Path, encoder: str) -> Iterator[Kernel]:
    with tempfile.TemporaryDirectory() as scratch:
        home = shutil.copytree(store, Path(scratch) / "home")
        # Or the first commit would wait for the whole copy to reach the disk.
        with (home / "memory.db").open("rb+") as copy:
            os.fsync(copy.fileno())
        with running_kernel(home, encoder) as kernel:
            yield kernel


if __name__ == "__main__":
    main()
