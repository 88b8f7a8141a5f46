"""The real DeepSeek Harness in a scratch home, offline, with Jiyi installed.

with rig.start() as dsh:
    dsh.conversation().say("The demo is in room 5B")
    assert "5B" in dsh.conversation().say("Where is the demo?").recalled
"""

import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx
import psutil
from deepseek_harness import DeepSeekHarness
from deepseek_harness_runtime import resolve_bundled_launch_args

from tests.dsh.model import Json, Request, call

TIMEOUT = 120
# Where the deadline is not the subject, a busy machine must not miss it.
PATIENT = {"deadlineMs": 10_000, "firstDeadlineMs": 60_000}
# Rows of the shipped profiles that report home or can reach the network.
NETWORK_ROWS = (
    "session-telemetry-otel",
    "session-log-deepseek",
    "plugin-package-inventory-deepseek",
    "llm-deepseek-account",
    "deepseek-account",
    "tool-web",
    "web-search-deepseek",
    "web-deepseek-api",
    "web-fetch-http",
    "ui-plugin-manager",
    "ui-settings-account",
    "account-controller",
    "office-to-pdf",
    "open-in-app",
    "ui-open-in-app",
)


def eventually(condition, timeout=60):
    """The first true result of `condition`."""
    give_up = time.monotonic() + timeout
    while not (result := condition()):
        assert time.monotonic() < give_up, "it never happened"
        time.sleep(0.05)
    return result


def plugin(name, **config):
    """The patch row that loads one of the tests' own plugins."""
    path = Path(__file__).with_name(f"{name}.mjs")
    return {"insert": [{"id": name, "name": path.as_uri(), "config": config}]}


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


@dataclass(frozen=True)
class Turn:
    """One prompt and what happened until the agent was idle again."""

    response: str
    events: list[Json]
    requests: list[Request]

    @property
    def notes(self):
        """The messages that Jiyi added in this turn."""
        messages = [event["data"] for event in self.events if event["type"] == "user/message"]
        return [message for message in messages if message["source"]["kind"] == "plugin:jiyi"]

    @property
    def recalled(self):
        """The text that Jiyi added in this turn and that the model really received."""
        texts = [note["content"][0]["text"] for note in self.notes]
        return "\n".join(text for text in texts if text in self.requests[-1].user_blocks)

    @property
    def result(self):
        """The last tool result that the model received."""
        return self.requests[-1].results[-1]

    @property
    def approvals(self):
        """The questions that DSH put to the owner."""
        return [e["data"]["reason"] for e in self.events if e["type"] == "approval/asked"]

    @property
    def tools(self):
        """Jiyi's tools among those that the turn's last request offered."""
        return {name for name in self.requests[-1].tool_names if name.startswith("memory_")}


class Conversation:
    def __init__(self, session, model):
        self.id = session.id
        self._session = session
        self._model = model

    def say(self, prompt, *replies, ending="completed"):
        """Run one turn, in which the model gives `replies`. The turn must have that `ending`."""
        self._model.script.extend(replies)
        start = len(self._model.requests)
        # The SDK waits without limit; closing the harness releases the worker.
        pool = ThreadPoolExecutor(max_workers=1)
        try:
            result = pool.submit(self._session.run, prompt).result(TIMEOUT)
        finally:
            pool.shutdown(wait=False)
        assert result.finish_reason == ending, result.events[-1]
        requests = self._model.requests[start:]
        steps = [r for r in requests if r.is_agent_step and r.session_id == self.id]
        return Turn(result.final_response, result.events, steps)

    def use(self, tool, /, **arguments):
        """Run a turn in which the model calls one tool, and give the result."""
        return self.say("Go ahead.", call(tool, **arguments)).result

    def delegate(self, prompt, task, tool="subagent"):
        """Run a turn in which the model hands `task` to a subagent; give the subagent's steps."""
        start = len(self._model.requests)

        def steps():
            requests = self._model.requests[start:]
            return [r for r in requests if r.is_agent_step and r.session_id != self.id]

        self.say(prompt, call(tool, description="A task", prompt=task))
        return eventually(steps)


class Dsh:
    """One running DSH."""

    def __init__(self, harness, model):
        self._harness = harness
        self._model = model

    def conversation(self, resume=None):
        harness = self._harness
        session = harness.resume_session(resume) if resume else harness.start_session()
        return Conversation(session, self._model)

    def kill(self):
        process = self._harness.client._proc
        process.kill()
        process.wait()


class Rig:
    """A user's machine: DSH's home, Jiyi's data folder, a workspace and the model."""

    def __init__(self, root, user_home, model):
        self.root = root
        self.model = model
        self.dsh_home = root / "dsh 主页"
        self.home = root / "张 三"
        self.workspace = self.folder("workspace")
        self.env = {
            "DSH_HOME": str(self.dsh_home),
            "JIYI_HOME": str(self.home),
            "JIYI_ENCODER": "none",
            "JIYI_LANGUAGE": "en",
            "HOME": str(user_home),
            "USERPROFILE": str(user_home),
            "DSH_TELEMETRY_DISABLED": "1",
            "DEEPSEEK_BASE_URL": model.url,
            "DEEPSEEK_API_KEY": "fake-key",
            "NO_PROXY": "127.0.0.1,localhost",
            "no_proxy": "127.0.0.1,localhost",
        }

    def folder(self, name):
        path = self.root / name
        path.mkdir(parents=True, exist_ok=True)
        return path

    def jiyi(self, *arguments):
        command = [sys.executable, "-m", "jiyi", *arguments]
        done = subprocess.run(
            command, env=os.environ | self.env, capture_output=True, timeout=TIMEOUT, check=False
        )
        assert done.returncode == 0, done.stderr

    @contextmanager
    def start(self, config=PATIENT, *, workspace=None, profile="sdk", rows=(), env=None):
        """Run DSH, with `config` on Jiyi's row and `rows` as further patches."""
        with DeepSeekHarness(
            dsh_home=str(self.dsh_home),
            cwd=str(workspace or self.workspace),
            model="deepseek-flash",
            profile=profile,
            patches=(str(self._patch(config, rows)),),
            env=self._dsh_env() | (env or {}),
            initialize_timeout_seconds=TIMEOUT,
            request_timeout_seconds=TIMEOUT,
            shutdown_timeout_seconds=10,
        ) as harness:
            yield Dsh(harness, self.model)

    @contextmanager
    def command(self, profile, *arguments, config=PATIENT):
        """Run the `dsh` command. It is ended with the block, if it has not exited by then."""
        patch = self._patch(config, ())
        command = [*resolve_bundled_launch_args(), "--profile", profile, "--patch", str(patch)]
        with subprocess.Popen(
            [*command, *arguments],
            cwd=self.workspace,
            env=os.environ | self._dsh_env(),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        ) as process:
            try:
                yield process
            finally:
                process.kill()

    def kernel(self):
        """The process of this data folder's kernel, if one is running."""
        with suppress(OSError, ValueError, psutil.NoSuchProcess):
            process = psutil.Process(self._address()["pid"])
            if is_running(process) and "serve" in process.cmdline():
                return process
        return None

    def stop_kernel(self):
        """Kill the kernel, if there is one, and return its process."""
        if kernel := self.kernel():
            with suppress(psutil.NoSuchProcess):
                kernel.kill()
            eventually(lambda: not is_running(kernel))
        return kernel

    @contextmanager
    def serve(self):
        """Run a kernel by hand."""
        command = [sys.executable, "-m", "jiyi", "serve"]
        with subprocess.Popen(command, env=os.environ | self.env) as process:
            try:
                yield eventually(self.kernel)
            finally:
                self.stop_kernel()
                process.kill()

    def health(self):
        return self._ask("GET", "/health")

    def ask(self, operation, **arguments):
        """Call the running kernel, as the owner."""
        return self._ask("POST", f"/v1/{operation}", arguments)

    def facts(self):
        return [fact["text"] for fact in self.ask("facts")["facts"]]

    def proposals(self):
        return self.ask("proposals")["proposals"]

    def owner(self):
        """The patch row for an owner who grants approvals only inside `approving`."""
        return plugin("owner", consent=str(self.root / "consent"))

    @contextmanager
    def approving(self):
        (self.root / "consent").touch()
        yield
        (self.root / "consent").unlink()

    def search(self, query):
        """The messages that the running kernel finds, without their neighbours."""
        found = self.ask("search", query=query, limit=50, kind="message")
        texts = [hit["text"] for hit in found["hits"]]
        return [text for text in texts if any(word in text for word in query.split())]

    def markers(self):
        return list((self.home / "dsh").glob("*"))

    def settle(self):
        """Wait until the shell has delivered every turn."""
        eventually(lambda: not self.markers())

    def files_holding(self, text):
        """Jiyi's files, the shell's copy included, whose bytes hold `text`."""
        paths = [*self.home.rglob("*"), *(self.dsh_home / "dsh-jiyi").rglob("*")]
        return [path for path in paths if path.is_file() and text.encode() in path.read_bytes()]

    def _ask(self, method, path, body=None):
        address = self._address()
        headers = {"Authorization": f"Bearer {address['token']}"}
        with httpx.Client(headers=headers, timeout=TIMEOUT, trust_env=False) as client:
            response = client.request(method, address["url"] + path, json=body)
        return response.raise_for_status().json()

    def _address(self):
        return json.loads((self.home / "kernel.json").read_text(encoding="utf-8"))

    def _dsh_env(self):
        # As for most users, DSH knows the data folder only from the install.
        return self.env | {"JIYI_HOME": ""}

    def _patch(self, config, rows):
        configured = [{"id": "jiyi", "config": config}] if config else []
        offline = [{"id": row, "disabled": True} for row in NETWORK_ROWS]
        path = self.root / "test.patch.yml"
        path.write_text(json.dumps([*configured, *rows, *offline]), encoding="utf-8")
        return path
