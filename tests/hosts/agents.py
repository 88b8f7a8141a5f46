"""Runs the real Claude Code and Codex in scratch homes, offline, against a scripted model."""

import json
import os
import subprocess
import threading
from collections import deque
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import psutil

from tests.dsh.rig import TIMEOUT, eventually, is_running
from tests.hosts import programs

PATIENT = {"JIYI_DEADLINE_MS": "10000", "JIYI_FIRST_DEADLINE_MS": "60000"}
_CODEX_OFFLINE = """\
model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false
web_search = "disabled"
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"
features.plugins = false
features.apps = false

[model_providers.scripted]
name = "scripted"
base_url = "{url}"
env_key = "MADE_UP_KEY"
"""


def wait_for_couriers(home):
    def is_at_work(process):
        with suppress(psutil.Error):
            wanted = ["jiyi.hosts.hooks.courier", str(home)]
            return process.cmdline()[-3:-1] == wanted and is_running(process)
        return False

    eventually(lambda: not any(map(is_at_work, psutil.process_iter())))


def stored(rig, **filters):
    """The texts of the messages, oldest first, once nothing more is on its way."""
    wait_for_couriers(rig.home)
    return [hit["text"] for hit in reversed(rig.ask("messages", limit=100, **filters)["hits"])]


def _environment(rig):
    """Nothing of the developer's own, such as a key or a proxy."""
    system = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ}
    return system | rig.env | PATIENT | {"TMPDIR": str(rig.folder("tmp"))}


def _run(command, folder, environment):
    done = subprocess.run(
        command,
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=TIMEOUT,
        check=False,
    )
    assert done.returncode == 0, done


class ClaudeCode:
    def __init__(self, rig):
        self._rig = rig
        self.folder = rig.folder("claude 配置")
        self._env = _environment(rig) | {
            "CLAUDE_CONFIG_DIR": str(self.folder),
            "ANTHROPIC_API_KEY": "made-up",
            "ANTHROPIC_BASE_URL": rig.model.url,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_TELEMETRY": "1",
            "DISABLE_ERROR_REPORTING": "1",
            "DISABLE_AUTOUPDATER": "1",
        }

    def say(self, prompt, *replies, options=("--strict-mcp-config",)):
        """Run one turn, by default without MCP servers, and give its last request."""
        self._rig.model.script.extend(replies)
        _run([programs.claude(), "-p", prompt, *options], self._rig.workspace, self._env)
        return self._rig.model.requests[-1]

    def go_on(self, prompt, *replies, options=()):
        return self.say(prompt, *replies, options=("--strict-mcp-config", "--continue", *options))

    @contextmanager
    def running(self):
        """One process for many turns, with Jiyi's tools allowed. Gives a function like `say`."""
        streaming = ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"]
        command = [programs.claude(), "-p", *streaming, "--allowedTools", "mcp__jiyi"]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
        with subprocess.Popen(command, cwd=self._rig.workspace, env=self._env, **pipes) as process:

            def say(prompt, *replies, **fields):
                self._rig.model.script.extend(replies)
                message = {"type": "user", "message": {"role": "user", "content": prompt}}
                print(json.dumps(message | fields), file=process.stdin, flush=True)
                assert any(json.loads(line)["type"] == "result" for line in process.stdout)
                return self._rig.model.requests[-1]

            watchdog = threading.Timer(TIMEOUT, process.kill)
            watchdog.start()
            try:
                yield say
            finally:
                process.communicate()
                watchdog.cancel()


class Codex:
    """With a model of its own, as it speaks the Responses API. Use it as a context manager."""

    def __init__(self, rig):
        self._rig = rig
        self.folder = rig.folder("codex 配置")
        self.requests = []
        self._script = deque()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), self._handler())
        url = f"http://127.0.0.1:{self._server.server_port}/v1"
        (self.folder / "config.toml").write_text(_CODEX_OFFLINE.format(url=url), encoding="utf-8")
        self._env = _environment(rig) | {"CODEX_HOME": str(self.folder), "MADE_UP_KEY": "made-up"}

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def say(self, prompt, *replies, resume=False):
        """Run one turn, and give the input of its last request as text."""
        self._script.extend(replies)
        # Codex's own option for automation stands in for the user's review in /hooks.
        options = ["--skip-git-repo-check", "--dangerously-bypass-hook-trust"]
        for setting in ('default_tools_approval_mode="approve"', "required=true"):
            options += ["-c", f"mcp_servers.jiyi.{setting}"]
        options += ["resume", "--last"] if resume else []
        _run([programs.codex(), "exec", *options, prompt], self._rig.workspace, self._env)
        return json.dumps(self.requests[-1]["input"], ensure_ascii=False)

    @staticmethod
    def call(namespace, name, /, **arguments):
        names = {"namespace": namespace, "name": name, "call_id": os.urandom(4).hex()}
        return {"type": "function_call", "arguments": json.dumps(arguments), **names}

    def _answer(self, request):
        self.requests.append(request)
        item = self._script.popleft() if self._script else "OK."
        if isinstance(item, str):
            content = [{"type": "output_text", "text": item}]
            item = {"type": "message", "role": "assistant", "id": "reply", "content": content}
        events = [
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {"id": "response"}},
        ]
        return "".join(f"data: {json.dumps(event)}\n\n" for event in events).encode()

    def _handler(self):
        answer = self._answer

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = answer(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
                with suppress(ConnectionError):
                    self.send_response(200)
                    self.send_header("Content-Type", "text/event-stream")
                    self.end_headers()
                    self.wfile.write(body)

            def log_message(self, *_):
                pass

        return Handler
