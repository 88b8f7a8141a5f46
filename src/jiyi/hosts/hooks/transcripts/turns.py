"""A turn as a transcript shows it, whichever host wrote that."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

Json = dict[str, Any]


class Turn:
    def __init__(self) -> None:
        #: What the user typed, and the last words to them, each as `ingest` takes a message.
        self.said: list[Json] = []
        self.reply: Json | None = None
        self.tools: list[str] = []
        self.files: list[str] = []
        self.is_over = False
        #: When its last prompt or step was written.
        self.until = 0.0

    def hear(self, entry: Json, ref: str, text: str) -> None:
        self.until = time_of(entry).timestamp()
        if text.strip():
            self.said.append(_message(entry, ref, "user", text.strip()))

    def answer(self, entry: Json, ref: str, text: str) -> None:
        self.until = time_of(entry).timestamp()
        if text.strip():
            self.reply = _message(entry, ref, "assistant", text)

    def act(self, entry: Json, tool: str | None, files: Iterable[object] = ()) -> None:
        """Words before a tool call only led up to the work."""
        self.until = time_of(entry).timestamp()
        self.reply, self.is_over = None, False
        if tool and not tool.startswith("mcp__jiyi"):
            self.tools.append(tool)
            self.files += [each for each in files if isinstance(each, str)]


def time_of(entry: Json) -> datetime:
    """In the user's time zone, which decides what "yesterday" means."""
    return datetime.fromisoformat(entry["timestamp"]).astimezone()


def text_in(content: str | list[Json]) -> str:
    if isinstance(content, str):
        return content
    return "\n".join(each["text"] for each in content if each["type"].lower() == "text")


def _message(entry: Json, ref: str, role: str, text: str) -> Json:
    return {"ref": ref, "role": role, "text": text, "at": time_of(entry).isoformat()}
