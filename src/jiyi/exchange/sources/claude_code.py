"""Claude Code's transcripts: what the user typed, and the last words of each reply."""

import re
from collections.abc import Iterator
from pathlib import Path

from jiyi.exchange.items import Record
from jiyi.exchange.sources.dsh import text_of
from jiyi.exchange.sources.files import finished_lines, parsed
from jiyi.exchange.sources.reading import Json, Reading
from jiyi.exchange.sources.times import local_time
from jiyi.store.messages import Role

_NOT_SPEECH = ("isMeta", "isSidechain", "isCompactSummary", "isApiErrorMessage")
#: What the program adds to the user's words.
_INJECTED = re.compile(r"<(system-reminder|ide_opened_file|ide_selection)>.*?</\1>", re.DOTALL)
#: What it writes in the user's name.
_PLUMBING = re.compile(
    r"<(?:command-|local-command-|bash-|task-notification|teammate-message|user-prompt-submit-hook)"
    r"|\[Request interrupted"
)


def transcripts_in(path: Path) -> list[Path]:
    folder = path / "projects" if (path / "projects").is_dir() else path
    return [path] if path.is_file() else sorted(folder.rglob("*.jsonl"))


def is_entry(line: Json) -> bool:
    return {"sessionId", "uuid", "type"} <= line.keys()


def read(path: Path, reading: Reading) -> Iterator[Record]:
    for transcript in transcripts_in(path):
        session = _Session(reading)
        with transcript.open("rb") as file:
            lines = finished_lines(file)
            yield from reading.each(transcript.name, "exchange.line", lines, session.read)
        yield from session.end_turn()


class _Session:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        #: The folder in which it started. Later entries follow the shell's `cd`.
        self._folder: str | None = None
        self._reply: Record | None = None

    def read(self, line: bytes) -> Iterator[Record]:
        entry = parsed(line)
        if entry.get("type") not in ("user", "assistant") or any(map(entry.get, _NOT_SPEECH)):
            return
        self._folder = self._folder or entry.get("cwd")
        content = entry["message"]["content"]
        blocks = [{"type": "text", "text": content}] if isinstance(content, str) else content
        if any(block["type"] in ("tool_use", "tool_result") for block in blocks):
            self._reply = None  # it only led up to the work
        elif entry["type"] == "assistant":
            self._reply = self._record(entry, "assistant", text_of(blocks)) or self._reply
        else:
            yield from self.end_turn()
            text = _INJECTED.sub("", text_of(blocks)).strip()
            if _is_typed(entry, text) and (record := self._record(entry, "user", text)):
                yield record

    def end_turn(self) -> Iterator[Record]:
        reply, self._reply = self._reply, None
        return iter([reply] if reply else [])

    def _record(self, entry: Json, role: Role, text: str) -> Record | None:
        if not text.strip():
            return None
        return Record(
            # Without the session, as one that is resumed or forked repeats the entries.
            id=self._reading.id_for("claude-code", entry["uuid"]),
            at=local_time(entry["timestamp"]),
            role=role,
            session=entry["sessionId"],
            workspace=self._folder,
            ref=entry["uuid"],
            text=text,
        )


def _is_typed(entry: Json, text: str) -> bool:
    by_person = (entry.get("origin") or {}).get("kind", "human") == "human"
    return by_person and entry.get("promptSource") != "system" and not _PLUMBING.match(text)
