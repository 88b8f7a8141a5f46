"""DSH's session logs, read as the shell's `transcript.js` reads them, so that nothing doubles."""

import io
import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

import zstandard
from dateutil import tz

from jiyi.exchange.items import Record
from jiyi.exchange.sources.files import finished_lines, parsed
from jiyi.exchange.sources.reading import Json, Reading
from jiyi.locales import say

_LOG = re.compile(r"session(?:\.v(\d+))?\.jsonl(?:\.zstd)?")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_ANSWERED = ("completed", "max-tokens")
#: These make a turn part of the conversation, unlike a schedule or a goal.
_CONVERSING = ("user", "subagent-settled")
_GOAL_CAPTION = "Reference attachments for the goal objective."


def logs_in(path: Path) -> list[Path]:
    """Of each session the log in the newest format, as DSH leaves the older ones beside it."""
    folder = path / "sessions" if (path / "sessions").is_dir() else path
    found = [path] if path.is_file() else folder.rglob("session*.jsonl*")
    versions = [(int(name[1] or 0), each) for each in found if (name := _LOG.fullmatch(each.name))]
    return sorted({log.parent: log for _, log in sorted(versions)}.values())


def is_conversation(log: Path) -> bool:
    try:
        return _is_the_owners(parsed(next(_lines(log))[1]))
    except (OSError, ValueError, StopIteration, zstandard.ZstdError):
        return False


def read(path: Path, reading: Reading) -> Iterator[Record]:
    for log in logs_in(path) if path.is_dir() else [path]:
        session, name = _Session(reading), f"{log.parent.name}/{log.name}"
        try:
            yield from reading.each(name, "exchange.line", _lines(log), session.read)
        except zstandard.ZstdError:
            reading.complain(name, say("exchange.damaged"))
        yield from session.messages


def text_of(blocks: Iterable[Json]) -> str:
    return "\n".join(block["text"] for block in blocks if block["type"] == "text")


class _Session:
    def __init__(self, reading: Reading) -> None:
        self.messages: list[Record] = []
        self._reading = reading
        self._header: Json | None = None
        self._begin_turn(0)

    def read(self, line: bytes) -> list[Record]:
        """Its messages are known only at the end: a fork begins with those of its parent."""
        if self._header is None:
            self._header = {}
            self._header = parsed(line)
        elif _is_the_owners(self._header):
            self._follow(parsed(line))
        return []

    def _begin_turn(self, time: int) -> None:
        self._taken_up = time
        self._zone: str | None = None
        self._reply: Json | None = None
        self._is_conversation = False

    def _follow(self, event: Json) -> None:
        match event["type"]:
            case "session/end-seed" if event["data"].get("inherited"):
                self.messages.clear()
            case "turn/start":
                self._begin_turn(event["time"])
            case "step/end":
                self._taken_up = event["time"]
            case "user/message":
                self._hear(event["data"])
            case "assistant/message":
                self._reply = event
            case "turn/end" if self._reply and self._is_conversation:
                if (event["data"].get("reason") or {}).get("kind") in _ANSWERED:
                    self._keep(self._reply["data"]["message"], self._reply["time"], "assistant")

    def _hear(self, message: Json) -> None:
        source = message.get("source") or {}
        self._is_conversation |= source.get("kind") in _CONVERSING
        if source.get("kind") == "user" and text_of(message["content"]) != _GOAL_CAPTION:
            self._zone = source.get("clientTimeZone")
            self._keep(message, self._taken_up, "user")

    def _keep(self, message: Json, time: int, role: str) -> None:
        assert self._header
        session, text = self._header["id"], text_of(message["content"])
        zone = tz.gettz(self._zone) if self._zone else None
        if text.strip():
            record = {
                "id": self._reading.id_for(session, message["id"]),
                "at": (_EPOCH + timedelta(milliseconds=time)).astimezone(zone),
                "role": role,
                "session": session,
                "workspace": self._header.get("cwd"),
                "ref": message["id"],
                "text": text,
            }
            self.messages.append(Record.model_validate(record))


def _is_the_owners(header: Json) -> bool:
    return header.get("type") == "session" and header.get("origin") != "subagent"


def _lines(log: Path) -> Iterator[tuple[int, bytes]]:
    with log.open("rb") as file:
        if log.suffix != ".zstd":
            yield from finished_lines(file)
            return
        frames = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True)
        yield from finished_lines(io.BufferedReader(frames))
