"""Time `jiyi import` until the messages are searchable, and `jiyi export`.

python -m benchmarks.exchange DATA [--messages 100000]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks.kernels import running_kernel
from benchmarks.workload import Workload


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--messages", type=int, default=100_000)
    options = parser.parse_args()
    workload = Workload(options.data)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for count in (options.messages // 10, options.messages):
            time_files(folder / str(count), workload, count)
        history = folder / str(options.messages) / "history.jsonl"
        time_turns(folder / "served", history, workload)


def time_files(folder: Path, workload: Workload, count: int) -> None:
    folder.mkdir()
    with (folder / "history.jsonl").open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(message) + "\n" for message in workload.messages(count))
    steps = {
        "import history, dry run": ("first", "import", folder / "history.jsonl", "--dry-run"),
        "import history": ("first", "import", folder / "history.jsonl"),
        "import it again": ("first", "import", folder / "history.jsonl"),
        "export": ("first", "export", folder / "export.jsonl"),
        "import the export": ("second", "import", folder / "export.jsonl"),
        "search, in a new process": ("second", "search", workload.filler[0]),
    }
    for name, (home, *arguments) in steps.items():
        cost = run_jiyi(folder / home, *arguments)
        figures = f"{cost.seconds:6.1f} s  {cost.cpu_seconds:6.1f} s CPU  {cost.megabytes:5.0f} MB"
        print(f"{f'{name}, {count:,}':42}{figures}", flush=True)


def time_turns(home: Path, history: Path, workload: Workload) -> None:
    """A conversation goes on in the kernel while the command imports."""
    with running_kernel(home, "none") as kernel:
        kernel.call("turn", text="Hello")
        importing = threading.Thread(target=run_jiyi, args=(home, "import", history))
        importing.start()
        waits: list[float] = []
        while importing.is_alive():
            started = time.perf_counter()
            kernel.call("turn", text=workload.turns[len(waits) % len(workload.turns)])
            waits.append(time.perf_counter() - started)
            time.sleep(0.1)
    median = sorted(waits)[len(waits) // 2]
    print(
        f"{len(waits)} turns meanwhile: median {median * 1000:.0f} ms, longest {max(waits):.1f} s"
    )


def run_jiyi(home: Path, *arguments: object) -> Cost:
    command = [sys.executable, "-m", "jiyi", *map(str, arguments)]
    variables = {**os.environ, "JIYI_HOME": str(home), "JIYI_ENCODER": "none"}
    started, cpu, resident = time.perf_counter(), 0.0, 0
    process = psutil.Popen(command, env=variables, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            cpu, resident = sum(process.cpu_times()[:2]), max(resident, process.memory_info().rss)
        time.sleep(0.02)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Cost(time.perf_counter() - started, cpu, resident / 1e6)


if __name__ == "__main__":
    main()
