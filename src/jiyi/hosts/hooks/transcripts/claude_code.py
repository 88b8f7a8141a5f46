"""Claude Code's transcript. A message's ref is its entry's `uuid`."""

import re
from collections.abc import Iterable, Iterator

from jiyi.hosts.hooks.transcripts.turns import Json, Turn, text_in

#: What the program adds to the user's words.
_INJECTED = re.compile(
    r"<(system-reminder|ide_opened_file|ide_selection)>(?:(?!<\1>).)*?</\1>", re.DOTALL
)
#: Around what the user pasted.
_PASTE_TAG = re.compile(r'</?pasted_content id="\w+">')
#: What it writes in the user's name.
_PLUMBING = re.compile(
    r"<(?:command-|local-command-|bash-|task-notification|teammate-message|user-prompt-submit-hook)"
    r"|\[Request interrupted"
)
#: The model's plan, once accepted, opens a fresh context as a prompt with these words in it.
_PLAN, _PLAN_HINT = "Implement the following plan:", "If you need specific details from before exit"
_PLAN_FEEDBACK = "\n\nUser feedback on this plan: "
_PATH_ARGUMENTS = ("file_path", "notebook_path", "path")
_WRITTEN_AT_THE_END = ("stop_hook_summary", "turn_duration")


def own_words(text: str) -> str:
    """The part of a prompt that the user may have typed."""
    text = _INJECTED.sub("", text).strip()
    if text.startswith(_PLAN) and _PLAN_HINT in text:
        return text.partition(_PLAN_FEEDBACK)[2].partition(_PLAN_HINT)[0].strip()
    return "" if _PLUMBING.match(text) else _with_pastes_fenced(text)


def turns(entries: Iterable[Json]) -> Iterator[Turn]:
    turn = Turn()
    for entry in entries:
        if entry.get("isSidechain") or entry.get("isApiErrorMessage"):
            continue
        if _is_prompt(entry) and _ends(turn, entry):
            turn.is_over = True
            yield turn
            turn = Turn()
        _follow(turn, entry)
    yield turn


def _follow(turn: Turn, entry: Json) -> None:
    attachment = entry.get("attachment") or {}
    if _is_prompt(entry):
        turn.hear(entry, entry["uuid"], _typed(entry, entry["message"]["content"]))
    elif attachment.get("type") == "queued_command" and attachment.get("commandMode") == "prompt":
        turn.hear(entry, entry["uuid"], _typed(attachment, attachment["prompt"]))
    elif entry.get("type") == "assistant":
        _follow_step(turn, entry)
    elif entry.get("subtype") in _WRITTEN_AT_THE_END:
        turn.is_over = bool(turn.until)


def _follow_step(turn: Turn, entry: Json) -> None:
    message = entry["message"]
    turn.answer(entry, entry["uuid"], text_in(message["content"]))
    turn.is_over = bool(turn.reply) and message.get("stop_reason") == "end_turn"
    for call in _blocks(entry, "tool_use"):
        turn.act(entry, call["name"], map(call.get("input", {}).get, _PATH_ARGUMENTS))


def _is_prompt(entry: Json) -> bool:
    return entry.get("type") == "user" and not _blocks(entry, "tool_result")


def _ends(turn: Turn, prompt: Json) -> bool:
    """Prompts in a row share a turn, and the program's own notes come in the middle of one."""
    return turn.is_over or (bool(turn.reply or turn.tools) and not _is_note(prompt))


def _is_note(entry: Json) -> bool:
    return bool(entry.get("isMeta") or entry.get("isCompactSummary"))


def _typed(entry: Json, content: str | list[Json]) -> str:
    by_person = (entry.get("origin") or {}).get("kind", "human") == "human"
    is_typed = by_person and entry.get("promptSource") != "system" and not _is_note(entry)
    return own_words(text_in(content)) if is_typed else ""


def _with_pastes_fenced(text: str) -> str:
    """A fence keeps others' words from becoming facts. A paste that stands alone is the prompt."""
    parts = _PASTE_TAG.split(text)
    is_any_typed = any(map(str.strip, parts[::2]))
    return ("```" if is_any_typed else "").join(parts).strip()


def _blocks(entry: Json, kind: str) -> list[Json]:
    content = entry["message"]["content"]
    return [] if isinstance(content, str) else [each for each in content if each["type"] == kind]
