"""The data exports of ChatGPT and DeepSeek, in which each conversation is a tree of edits."""

import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import NamedTuple

from jiyi.exchange.items import Record
from jiyi.exchange.sources.files import json_items
from jiyi.exchange.sources.reading import Json, Reading
from jiyi.exchange.sources.times import local_time
from jiyi.store.messages import Role

_FILE = re.compile(r"(?:.*/)?conversations(?:-\d+)?\.json")
#: ChatGPT encloses its references to sources in private-use characters.
_REFERENCE = re.compile("\ue200[^\ue201]*\ue201")
_HIDDEN = ("is_visually_hidden_from_conversation", "is_thinking_preamble_message")


class Saying(NamedTuple):
    role: Role
    text: str
    time: object


@contextmanager
def files_in(path: Path) -> Iterator[list[Traversable]]:
    """The lists of conversations in an archive, in its unpacked folder, or in one file."""
    if path.suffix.lower() == ".zip" and path.is_file():
        with zipfile.ZipFile(path) as archive:
            names = sorted(filter(_FILE.fullmatch, archive.namelist()))
            yield [zipfile.Path(archive, name) for name in names]
    elif path.is_dir():
        yield [each for each in sorted(path.iterdir()) if _FILE.fullmatch(each.name)]
    else:
        yield [path]


def read_chatgpt(path: Path, reading: Reading) -> Iterator[Record]:
    return _read(path, reading, "chatgpt", _chatgpt_sayings)


def read_deepseek(path: Path, reading: Reading) -> Iterator[Record]:
    return _read(path, reading, "deepseek", _deepseek_sayings)


def _read(
    path: Path, reading: Reading, program: str, sayings: Callable[[Json], Iterator[Saying]]
) -> Iterator[Record]:
    def read_conversation(conversation: Json) -> Iterator[Record]:
        session = f"{program}:{conversation.get('conversation_id') or conversation['id']}"
        at: datetime | None = None
        for key, message in _last_branch(conversation):
            for role, text, time in filter(lambda each: each.text.strip(), sayings(message)):
                at = _next_time(at, time, conversation)
                record_id = reading.id_for(session, f"{key} {role}")
                yield Record(id=record_id, at=at, role=role, session=session, ref=key, text=text)

    with files_in(path) as files:
        for file in files:
            items = json_items(file, reading)
            yield from reading.each(file.name, "exchange.item", items, read_conversation)


def _last_branch(conversation: Json) -> list[tuple[str, Json]]:
    """What the user was looking at. A message that they edited away is not what they meant."""
    nodes = conversation["mapping"]
    parents = {str(node.get("parent")) for node in nodes.values()}
    leaves = [key for key in reversed(nodes) if key not in parents]
    key = str(conversation.get("current_node"))
    if key not in nodes:
        key = max(leaves, key=lambda leaf: _stamp_of(nodes[leaf]), default="")
    branch: dict[str, Json] = {}
    while key in nodes and key not in branch:
        branch[key] = nodes[key].get("message") or {}
        key = str(nodes[key].get("parent"))
    return [(key, message) for key, message in reversed(branch.items()) if message]


def _stamp_of(node: Json) -> float:
    message = node.get("message") or {}
    time = message.get("inserted_at") or message.get("create_time")
    return local_time(time).timestamp() if time else 0


def _next_time(last: datetime | None, time: object, conversation: Json) -> datetime:
    """A reply may be stamped before its question, or not at all."""
    if last is None:
        return local_time(time or conversation.get("create_time") or conversation["inserted_at"])
    earliest = last + timedelta(microseconds=1)
    return max(local_time(time), earliest) if time else earliest


def _chatgpt_sayings(message: Json) -> Iterator[Saying]:
    role, content = message["author"]["role"], message.get("content") or {}
    is_shown = not any(map((message.get("metadata") or {}).get, _HIDDEN))
    is_for_people = message.get("recipient") in (None, "all")
    is_final = message.get("channel") in (None, "final")
    has_words = content.get("content_type") in ("text", "multimodal_text")
    if role in ("user", "assistant") and is_shown and is_for_people and is_final and has_words:
        # A part that is an object is an image, or else speech with its transcription.
        parts = [x.get("text") if isinstance(x, dict) else x for x in content.get("parts") or ()]
        text = _REFERENCE.sub("", "\n".join(filter(None, parts)))
        yield Saying(role, text, message.get("create_time"))


def _deepseek_sayings(message: Json) -> Iterator[Saying]:
    voices: dict[str, Role] = {"REQUEST": "user", "RESPONSE": "assistant"}
    for kind, role in voices.items():
        parts = [x.get("content") or "" for x in message["fragments"] if x["type"] == kind]
        yield Saying(role, "\n".join(parts), message.get("inserted_at"))
