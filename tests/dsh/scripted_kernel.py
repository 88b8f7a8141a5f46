"""A server that plays the kernel, for the shell's side of cases that a real one cannot stage."""

import json
import os
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from jiyi import __version__

EMPTY = {"text": "", "items": []}


def block(text, *ids):
    return {"text": text, "items": [{"id": item} for item in ids]}


def result(text, error=None, approval=None):
    return {"text": text, "error": error, "approval": approval}


class ScriptedKernel:
    """Answers from its attributes, or with the status that `status(path, body)` gives.

    A status of None drops the connection.
    """

    def __init__(self, home):
        self.profile = EMPTY
        self.recall = EMPTY
        self.switched_off = []
        self.gone = set()
        self.failing = set()
        self.tool = lambda body: result("DONE")
        self.status = lambda path, body: 200
        self.accepted = []
        self.sizes = []
        self.closed = threading.Event()
        self._home = home
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _handler(self))

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        url = f"http://127.0.0.1:{self._server.server_port}"
        self._home.mkdir(exist_ok=True)
        address = {"url": url, "token": "scripted", "pid": os.getpid(), "version": __version__}
        (self._home / "kernel.json").write_text(json.dumps(address), encoding="utf-8")
        return self

    def __exit__(self, *_exc):
        (self._home / "kernel.json").unlink()
        self.closed.set()
        self._server.shutdown()
        self._server.server_close()

    def bodies(self, path):
        return [body for called, body in self.accepted if called == path]

    @property
    def stored(self):
        """The texts that a kernel would now hold, in the order of their arrival."""
        texts = {}
        for path, body in self.accepted:
            for message in {"/v1/turn": [body], "/v1/ingest": body.get("messages")}.get(path, []):
                texts.setdefault(message["ref"], message["text"])
        return list(texts.values())

    @property
    def ingested(self):
        return [message for body in self.bodies("/v1/ingest") for message in body["messages"]]

    @property
    def delivered(self):
        return [receipt for body in self.bodies("/v1/delivered") for receipt in body["receipts"]]

    def forget(self, text):
        """Report the messages that hold `text` as gone from now on."""
        self.gone |= {(m["session"], m["ref"]) for m in self.ingested if text in m["text"]}

    def answer(self, path, raw):
        body = json.loads(raw)
        if path == "/v1/next_job":
            return 200, {"job": None, "wait_ms": 60_000}
        self.sizes.append(len(raw))
        status = self.status(path, body)
        if status != 200:
            return status, {"error": "scripted"}
        self.accepted.append((path, body))
        replies = {
            "/v1/turn": self._turn,
            "/v1/profile": lambda body: self.profile,
            "/v1/ingest": self._ingest,
            "/v1/withdrawn": self._withdrawn,
            "/v1/delivered": lambda body: {},
            "/v1/tool": self.tool,
            "/v1/command": lambda body: {"text": f"RAN{body['text']}"},
        }
        return 200, replies[path](body)

    def _turn(self, body):
        return {
            "profile": self.profile if body["profile"] else EMPTY,
            "recall": self.recall,
            "receipt": f"for {body['text'][:20]}",
            "switched_off": self.switched_off,
        }

    def _ingest(self, body):
        return {"failed": [m["ref"] for m in body["messages"] if m["text"] in self.failing]}

    def _withdrawn(self, body):
        refs = [m["ref"] for m in body["messages"] if (m["session"], m["ref"]) in self.gone]
        ids = [item for item in body["ids"] if item in self.gone]
        return {"refs": refs, "ids": ids, "archived": []}


def _handler(kernel):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            kernel.closed.wait()

        def do_POST(self):
            raw = self.rfile.read(int(self.headers["Content-Length"]))
            status, reply = kernel.answer(self.path, raw)
            if status is None:
                return
            with suppress(ConnectionError):  # DSH may be gone by now
                self.send_response(status)
                self.end_headers()
                self.wfile.write(json.dumps(reply).encode())

        def log_message(self, *_arguments):
            pass

    return Handler
