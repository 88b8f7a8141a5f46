"""Time Claude Code's hooks, each as a whole process, and the MCP server's handshake.

python -m benchmarks.hooks [--messages 2000] [--turns 60] [--encoder default]
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from collections import defaultdict
from datetime import UTC, datetime
from pathlib import Path

from benchmarks.kernels import Kernel, running_kernel
from benchmarks.sets import Json

PYTHON = [sys.executable, "-E", "-P"]
SERVICES = ("billing", "search", "login", "orders", "reports", "mail", "images")
HANDSHAKES = 7


class Conversation:
    def __init__(self, home: Path, folder: Path) -> None:
        self._command = [*PYTHON, "-m", "jiyi.hosts.hooks", "claude-code", str(home)]
        self._transcript = folder / "transcript.jsonl"
        self._place = {"transcript_path": str(self._transcript), "cwd": str(folder)}
        self.seconds: dict[str, list[float]] = defaultdict(list)
        self.recalls = 0

    def take_turn(self, prompt: str, reply: str) -> None:
        self.recalls += bool(self._hook("UserPromptSubmit", prompt=prompt))
        self._write("user", prompt)
        self._hook("PreToolUse", tool_use_id=str(uuid.uuid4()))
        self._write("assistant", reply)
        self._hook("Stop", last_assistant_message=reply)
        self._run("Python alone", [*PYTHON, "-c", "pass"], {})

    def _hook(self, name: str, **fields: object) -> bytes:
        event = {"hook_event_name": name, "session_id": "benchmark", **self._place, **fields}
        return self._run(name, self._command, event)

    def _run(self, name: str, command: list[str], event: Json) -> bytes:
        start = time.perf_counter()
        done = subprocess.run(
            command, input=json.dumps(event).encode(), capture_output=True, check=True
        )
        self.seconds[name].append(time.perf_counter() - start)
        if done.stderr:
            raise SystemExit(done.stderr.decode())
        return done.stdout

    def _write(self, kind: str, text: str) -> None:
        entry = {"type": kind, "uuid": str(uuid.uuid4()), "message": {"content": text}}
        with self._transcript.open("a", encoding="utf-8") as file:
            print(json.dumps(entry | {"timestamp": datetime.now(UTC).isoformat()}), file=file)


def fill(kernel: Kernel, count: int) -> None:
    texts = [f"The {SERVICES[n % 7]} job number {n} runs on port {9000 + n}" for n in range(count)]
    for start in range(0, count, 1000):
        kernel.call("ingest", messages=[{"text": text} for text in texts[start : start + 1000]])
    kernel.settle()


def handshake(home: Path) -> float:
    """The seconds from starting the server to having its list of tools."""
    client = {"name": "benchmark", "version": "1"}
    greeting = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client}
    requests = [
        {"id": 1, "method": "initialize", "params": greeting},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/list"},
    ]
    command, variables = [*PYTHON, "-m", "jiyi", "mcp"], os.environ | {"JIYI_HOME": str(home)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    start = time.perf_counter()
    with subprocess.Popen(command, env=variables, **pipes) as server:
        for request in requests:
            print(json.dumps({"jsonrpc": "2.0", **request}), file=server.stdin, flush=True)
            if "id" in request and "result" not in json.loads(server.stdout.readline()):
                raise SystemExit(f"{request['method']} failed")
        return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--messages", type=int, default=2000)
    parser.add_argument("--turns", type=int, default=60)
    parser.add_argument("--encoder", default="default")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch) / "home"
        with running_kernel(home, options.encoder) as kernel:
            fill(kernel, options.messages)
            chat = Conversation(home, Path(scratch))
            for n in range(options.turns):
                question = f"Which port does the {SERVICES[n % 7]} job number {n} run on?"
                chat.take_turn(question, f"It runs on port {9000 + n}, as you said earlier.")
            kept = kernel.call("messages", session="benchmark")["total"]
            timings = chat.seconds | {"MCP handshake": [handshake(home) for _ in range(HANDSHAKES)]}
    print(f"{options.turns} turns: {chat.recalls} had recall, and {kept} messages were stored.\n")
    print("| Process | Median, ms | 95th percentile, ms |\n|---|---|---|")
    for name, seconds in timings.items():
        slow = statistics.quantiles(seconds, n=20, method="inclusive")[-1]
        print(f"| {name} | {statistics.median(seconds) * 1000:.0f} | {slow * 1000:.0f} |")


if __name__ == "__main__":
    main()
