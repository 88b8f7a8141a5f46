"""Codex's rollout. Its events are what the user saw; its other lines hold added context too."""

import re
from collections.abc import Iterable, Iterator

from jiyi.hosts.hooks.transcripts.turns import Json, Turn, text_in

#: What the program writes in the user's name. The last is the prompt behind `/init`.
_PLUMBING = re.compile(
    r"\s*<(?:heartbeat|hook_prompt|subagent_notification|user_shell_command)\b"
    r"|Generate a file named AGENTS\.md that serves as a contributor guide for this repository\.\n"
)
#: An editor puts the open files before this heading.
_REQUEST = "## My request for Codex:"
#: A rollout has items or, in its other history mode, these events.
_ITEM_FOR = {"user_message": "UserMessage", "agent_message": "AgentMessage"}
_CALLS = ("function_call", "custom_tool_call")
_PATCHED = re.compile(r"^\*\*\* (?:Add|Update|Delete) File: (.+)", re.MULTILINE)


def own_words(text: str) -> str:
    """The part of a prompt that the user may have typed."""
    return "" if _PLUMBING.match(text) else text.rpartition(_REQUEST)[2].strip()


def is_delegated(first_entry: Json) -> bool:
    about = first_entry.get("payload", {})
    is_subagent = isinstance(about.get("source"), dict) and "subagent" in about["source"]
    return is_subagent or about.get("thread_source") not in (None, "user")


def turns(entries: Iterable[Json]) -> Iterator[Turn]:
    turn = Turn()
    for entry in entries:
        payload = entry.get("payload", {})
        kind = payload.get("type")
        if kind == "task_started" and turn.until:
            turn.is_over = True
            yield turn
            turn = Turn()
        elif kind in ("task_complete", "turn_aborted"):
            turn.is_over = bool(turn.until)
        elif kind in _CALLS:
            name = "__".join(filter(None, [payload.get("namespace"), payload["name"]]))
            turn.act(entry, name, _PATCHED.findall(payload.get("input", "")))
        elif entry.get("type") == "event_msg":
            _follow(turn, entry)
    yield turn


def _follow(turn: Turn, entry: Json) -> None:
    event = entry["payload"]
    if event["type"] in _ITEM_FOR:
        item = {"type": _ITEM_FOR[event["type"]], "content": event["message"]}
    else:
        item = event["item"] if event["type"] == "item_completed" else {"type": None}
    ref = f"{entry['timestamp']} {item.get('id', item['type'])}"
    if item["type"] == "UserMessage":
        turn.hear(entry, ref, own_words(text_in(item["content"])))
    elif item["type"] == "AgentMessage":
        turn.answer(entry, ref, text_in(item["content"]))
