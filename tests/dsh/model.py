"""A scripted model on loopback that records what DSH sends it."""

from __future__ import annotations

import json
import threading
import uuid
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]


@dataclass(frozen=True)
class Request:
    """One model request as DSH sent it (Anthropic Messages format)."""

    path: str
    headers: Mapping[str, str]  # names in lower case
    body: Json

    @property
    def session_id(self) -> str | None:
        return self.headers.get("x-deepseek-harness-session-id")

    @property
    def is_compaction(self) -> bool:
        return "x-deepseek-harness-compact" in self.headers

    @property
    def is_agent_step(self) -> bool:
        """False for summaries, titles and a plugin's own tool-less model calls."""
        return bool(self.tool_names) and not self.is_compaction

    @property
    def system(self) -> str:
        return str(self.body.get("system", ""))

    @property
    def messages(self) -> list[Json]:
        return list(self.body.get("messages", []))

    @property
    def tool_names(self) -> list[str]:
        return [tool["name"] for tool in self.body.get("tools", [])]

    @property
    def text(self) -> str:
        """The system prompt and all message text, tool results included."""
        return "\n".join([self.system, *_texts(self.messages)])

    @property
    def new_text(self) -> str:
        """The text that follows the last assistant message."""
        roles = [message["role"] for message in self.messages]
        start = max((i + 1 for i, role in enumerate(roles) if role == "assistant"), default=0)
        return "\n".join(_texts(self.messages[start:]))

    @property
    def user_blocks(self) -> list[str]:
        """Each text block of the user's side, in order."""
        return list(_texts(message for message in self.messages if message["role"] == "user"))

    @property
    def results(self) -> list[str]:
        """The text of each tool result, in order."""
        blocks = [block for message in self.messages for block in message["content"]]
        return ["\n".join(_texts([block])) for block in blocks if block["type"] == "tool_result"]

    def holds(self, text: str) -> bool:
        """Whether `text` is anywhere in the request, the arguments of tool calls included."""
        return text in json.dumps(self.body, ensure_ascii=False)

    def extends(self, earlier: Request) -> bool:
        """Whether `earlier` (system prompt, tools, messages) is an exact prefix of this."""

        def prefix(request: Request) -> str:
            head = request.messages[: len(earlier.messages)]
            return json.dumps([request.system, request.body.get("tools"), head])

        return prefix(self) == prefix(earlier)


@dataclass(frozen=True)
class Reply:
    """One scripted answer. With a `status` other than 200, `text` is the error message."""

    text: str = ""
    tool_calls: tuple[tuple[str, Json], ...] = ()
    status: int = 200
    cut_off: bool = False


def call(tool: str, /, **arguments: Any) -> Reply:
    """A reply that calls one tool."""
    return Reply(tool_calls=((tool, arguments),))


# Makes DSH compact the session and repeat the step.
OVERFLOW = Reply("This model's maximum context length was exceeded.", status=400)


class FakeModel:
    """A recording model server on 127.0.0.1; use it as a context manager.

    Agent steps take their replies from `script`, in order. Every other request, and any
    step after the script has run out, goes to `fallback`, so background calls cannot use
    up a scripted reply. Subagents run alongside their parent: answer those in `fallback`.
    """

    def __init__(
        self,
        script: Iterable[Reply | str] = (),
        fallback: Callable[[Request], Reply | str] = lambda _request: "OK.",
    ) -> None:
        self.script = deque(script)
        self.fallback = fallback
        self._requests: list[Request] = []
        self._lock = threading.Lock()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _handler(self._answer))

    def __enter__(self) -> FakeModel:
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_exc: object) -> None:
        self._server.shutdown()
        self._server.server_close()

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self._server.server_port}"

    @property
    def requests(self) -> list[Request]:
        with self._lock:
            return list(self._requests)

    def _answer(self, request: Request) -> Reply:
        with self._lock:
            self._requests.append(request)
            scripted = self.script.popleft() if self.script and request.is_agent_step else None
        reply = self.fallback(request) if scripted is None else scripted
        return Reply(reply) if isinstance(reply, str) else reply


def _texts(nodes: Iterable[Json]) -> Iterator[str]:
    for node in nodes:
        content = node.get("content", node.get("text"))
        if isinstance(content, str):
            yield content
        elif content:
            yield from _texts(content)


def _stream(reply: Reply, input_tokens: int) -> Iterator[Json]:
    blocks: list[tuple[Json, Json]] = []
    if reply.text:
        blocks.append(({"type": "text", "text": ""}, {"type": "text_delta", "text": reply.text}))
    for name, arguments in reply.tool_calls:
        start = {"type": "tool_use", "id": f"call_{uuid.uuid4().hex}", "name": name, "input": {}}
        blocks.append((start, {"type": "input_json_delta", "partial_json": json.dumps(arguments)}))
    yield {"type": "message_start", "message": {"usage": {"input_tokens": input_tokens}}}
    for index, (block, delta) in enumerate(blocks):
        yield {"type": "content_block_start", "index": index, "content_block": block}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    ending = "tool_use" if reply.tool_calls else "end_turn"
    yield {
        "type": "message_delta",
        "delta": {"stop_reason": "max_tokens" if reply.cut_off else ending},
        "usage": {"output_tokens": len(reply.text) // 4 + 1},
    }
    yield {"type": "message_stop"}


def _handler(answer: Callable[[Request], Reply]) -> type[BaseHTTPRequestHandler]:
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            if not self.path.endswith("/messages"):
                self.send_error(404)
                return
            headers = {name.lower(): value for name, value in self.headers.items()}
            reply = answer(Request(self.path, headers, json.loads(raw)))
            if reply.status == 200:
                frames = (
                    f"event: {event['type']}\ndata: {json.dumps(event)}\n\n"
                    for event in _stream(reply, len(raw) // 4)
                )
                kind, payload = "text/event-stream", "".join(frames).encode()
            else:
                error = {"type": "error", "error": {"type": "error", "message": reply.text}}
                kind, payload = "application/json", json.dumps(error).encode()
            with suppress(ConnectionError):  # DSH may have cancelled the request
                self.send_response(reply.status)
                self.send_header("Content-Type", kind)
                self.send_header("Content-Length", str(len(payload)))
                self.end_headers()
                self.wfile.write(payload)

        def log_message(self, format: str, *args: Any) -> None:
            pass

    return Handler
