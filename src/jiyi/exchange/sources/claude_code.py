"""Claude Code's transcripts: what the user typed, and the last words of each reply."""

from collections.abc import Iterator
from pathlib import Path

from jiyi.exchange.items import Record
from jiyi.exchange.sources.dsh import text_of
from jiyi.exchange.sources.files import finished_lines, parsed
from jiyi.exchange.sources.reading import Json, Reading
from jiyi.exchange.sources.times import local_time
from jiyi.hosts.hooks.transcripts.claude_code import own_words
from jiyi.store.messages import Role

_NOT_SPEECH = ("isMeta", "isSidechain", "isCompactSummary", "isApiErrorMessage")


def transcripts_in(path: Path) -> list[Path]:
    folder = path / "projects" if (path / "projects").is_dir() else path
    return [path] if path.is_file() else sorted(folder.rglob("*.jsonl"))


def is_entry(line: Json) -> bool:
    return {"sessionId", "uuid", "type"} <= line.keys()


def read(path: Path, reading: Reading) -> Iterator[Record]:
    first_sessions: dict[str, str] = {}
    for transcript in transcripts_in(path):
        session = _Session(reading, first_sessions)
        with transcript.open("rb") as file:
            lines = finished_lines(file)
            yield from reading.each(transcript.name, "exchange.line", lines, session.read)
        yield from session.end_turn()


class _Session:
    def __init__(self, reading: Reading, first_sessions: dict[str, str]) -> None:
        self._reading = reading
        #: By entry, where it was first read: a session that is resumed or forked repeats entries.
        self._first_sessions = first_sessions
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
            text = own_words(text_of(blocks))
            if _is_typed(entry) and (record := self._record(entry, "user", text)):
                yield record

    def end_turn(self) -> Iterator[Record]:
        reply, self._reply = self._reply, None
        return iter([reply] if reply else [])

    def _record(self, entry: Json, role: Role, text: str) -> Record | None:
        if not text.strip():
            return None
        session = self._first_sessions.setdefault(entry["uuid"], entry["sessionId"])
        return Record(
            id=self._reading.id_for(session, entry["uuid"]),  # as the hooks store it
            at=local_time(entry["timestamp"]),
            role=role,
            session=entry["sessionId"],
            workspace=self._folder,
            ref=entry["uuid"],
            text=text,
        )


def _is_typed(entry: Json) -> bool:
    by_person = (entry.get("origin") or {}).get("kind", "human") == "human"
    return by_person and entry.get("promptSource") != "system"
