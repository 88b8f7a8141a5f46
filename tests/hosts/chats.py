"""Plays Claude Code's part, for what the real one cannot be made to do on demand."""

import json
import time
import uuid
from datetime import UTC, datetime

from jiyi.hosts.hooks.events import answer


class Chat:
    def __init__(self, rig, folder=None):
        self.id = str(uuid.uuid4())
        self.transcript = rig.root / f"{self.id}.jsonl"
        self._home = rig.home
        self._folder = str(folder or rig.workspace)

    def event(self, name, **fields):
        where = {"transcript_path": str(self.transcript), "cwd": self._folder}
        return {"session_id": self.id, "hook_event_name": name, **where, **fields}

    def hook(self, name, **fields):
        return answer("claude-code", self._home, self.event(name, **fields))

    def write(self, kind, content=None, stop_reason=None, **fields):
        time.sleep(0.002)  # its times are in whole milliseconds
        at = datetime.now(UTC).isoformat(timespec="milliseconds")
        message = {"content": content, "stop_reason": stop_reason}
        entry = {"type": kind, "uuid": str(uuid.uuid4()), "timestamp": at, "message": message}
        with self.transcript.open("a", encoding="utf-8") as file:
            print(json.dumps(entry | fields), file=file)

    def prompt(self, text, turn=None, **marks):
        context = self.hook("UserPromptSubmit", prompt=text, prompt_id=turn or str(uuid.uuid4()))
        self.write("user", text, **marks)
        return context

    def write_reply(self, text):
        self.write("assistant", [{"type": "text", "text": text}], "end_turn")

    def reply(self, text="OK."):
        self.write_reply(text)
        self.hook("Stop", last_assistant_message=text)

    def say(self, text, reply="OK.", **marks):
        context = self.prompt(text, **marks)
        self.reply(reply)
        return context

    def call(self, **fields):
        """The metadata with which a tool call of this conversation reaches the MCP server."""
        call_id = str(uuid.uuid4())
        self.hook("PreToolUse", tool_use_id=call_id, **fields)
        return {"claudecode/toolUseId": call_id}
