import json
import subprocess
import sys
import time

import pytest

from jiyi.hosts.hooks.link import DEFAULTS
from jiyi.hosts.hooks.outbox import Outbox
from jiyi.hosts.hooks.transcripts import turns_in
from jiyi.settings import Settings, save_settings
from tests.dsh.rig import eventually
from tests.hosts.agents import PATIENT, stored, wait_for_couriers
from tests.hosts.chats import Chat


def run_hook(home, event, *flags):
    command = [sys.executable, *flags, "-m", "jiyi.hosts.hooks", "claude-code", str(home)]
    given = event if isinstance(event, bytes) else json.dumps(event, ensure_ascii=False).encode()
    return subprocess.run(command, input=given, capture_output=True, timeout=60, check=True)


def test_the_hooks_know_the_settings_defaults():
    assert Settings().model_dump(include=set(DEFAULTS)) == DEFAULTS


@pytest.mark.parametrize("event", [b"", b"[]", b"\xff", b'{"hook_event_name": "Stop"}'])
def test_a_hook_fails_open(home, event):
    assert run_hook(home, event).stdout == b""


def test_a_hook_answers_in_any_locale_and_imports_nothing_heavy(served, monkeypatch):
    Chat(served).say("发布会定在五号会议室🎉")
    monkeypatch.setenv("LC_ALL", "C")
    event = Chat(served).event("UserPromptSubmit", prompt="发布会在哪个会议室？")
    done = run_hook(served.home, event, "-X", "importtime")
    assert "五号会议室🎉" in json.loads(done.stdout)["hookSpecificOutput"]["additionalContext"]
    assert not any(name in done.stderr for name in (b"pydantic", b"click", b"numpy", b"yaml"))


@pytest.mark.parametrize(
    ("text", "marks"),
    [
        ("I live in Rome", {"isMeta": True}),
        ("I live in Rome", {"promptSource": "system"}),
        ("I live in Rome", {"origin": {"kind": "peer"}}),
        ("<task-notification>I live in Rome</task-notification>", {}),
        ("<system-reminder>I live in Rome</system-reminder>", {}),
    ],
)
def test_what_a_program_sends_as_a_prompt_is_not_the_users(served, text, marks):
    chat = Chat(served)
    chat.say(text, "Done.", **marks)
    assert stored(served, session=chat.id) == ["Done."]


def test_a_prompt_that_another_hook_blocks_is_neither_stored_nor_confirmed(served):
    chat = Chat(served)
    chat.hook("UserPromptSubmit", prompt="Drop the table", prompt_id="blocked")
    chat.say("List the tables")
    assert stored(served, session=chat.id) == ["List the tables", "OK."]
    receipts = served.ask("receipts", session=chat.id)["receipts"]
    assert [each["delivery"] for each in receipts] == ["delivered", "unknown"]


def test_interruptions_words_in_mid_turn_and_continuations_are_kept(served):
    chat = Chat(served)
    chat.prompt("Rename the module")
    chat.write("assistant", [{"type": "tool_use", "name": "Bash"}], "tool_use")
    chat.write("user", "[Request interrupted by user]")
    chat.prompt("Move it instead", turn="second")
    chat.write("assistant", [{"type": "text", "text": "Let me look."}])
    chat.write("assistant", [{"type": "tool_use", "name": "Bash"}], "tool_use")
    chat.hook("UserPromptSubmit", prompt="And its tests", prompt_id="second")
    queued = {"type": "queued_command", "commandMode": "prompt", "prompt": "And its tests"}
    chat.write("attachment", attachment=queued)
    chat.reply("Moved.")
    chat.write("user", "Stop hook feedback: run the linter", isMeta=True)
    chat.reply("Linted.")
    expected = ["Rename the module", "Move it instead", "And its tests", "Moved.", "Linted."]
    assert stored(served, session=chat.id) == expected
    assert Outbox(served.home).markers(chat.id) == []


def test_a_reply_that_is_written_after_its_hook_is_kept(served):
    chat = Chat(served)
    chat.prompt("Which port is it?")
    chat.hook("Stop", last_assistant_message="8443.")
    chat.write_reply("8443.")
    assert stored(served, session=chat.id) == ["Which port is it?", "8443."]


def test_a_huge_paste_is_kept_in_part(served):
    chat = Chat(served)
    chat.say("." * 400_000)
    assert len(stored(served, session=chat.id)) == 2


def test_a_large_recall_is_held_within_claude_codes_limit(served):
    notes = [f"Gateway runbook step {n}: " + f"drain pool {n} and wait. " * 12 for n in range(50)]
    where = {"workspace": str(served.workspace)}
    served.ask("ingest", messages=[{"text": x, "session": x[:24], **where} for x in notes])
    question = "What are the gateway runbook steps to drain a pool?"
    served.ask("configure", changes={"recall_chars": 20_000, "recall_items": 50})
    try:
        assert len(served.ask("recall", text=question, **where)["recall"]["text"]) > 5000
        assert 1400 < len(Chat(served).say(question)) < 5000
    finally:
        served.ask("configure", changes={"recall_chars": None, "recall_items": None})


def test_sealed_and_off_folders_hold(served):
    sealed, off = served.folder("客户东"), served.folder("客户西")
    served.ask("set_workspace", workspace=str(sealed), mode="sealed")
    served.ask("set_workspace", workspace=str(off), mode="off")
    Chat(served, sealed).say("I'm allergic to kiwis")
    assert "kiwis" in Chat(served, sealed).say("What am I allergic to?")
    assert "kiwis" not in Chat(served).say("What am I allergic to?")

    Chat(served).say("My cat is called Miso")
    chat = Chat(served, off)
    assert chat.say("What is my cat called?") == ""
    chat.prompt("The merger is in May")
    Chat(served).say("Hello")
    served.ask("set_workspace", workspace=str(off), mode="open")
    Chat(served).say("Hello")
    assert stored(served, session=chat.id) == []


def test_an_unfinished_turn_does_not_take_in_what_is_said_after_a_resume(served):
    sealed, chat = served.folder("resumed"), Chat(served)
    served.ask("set_workspace", workspace=str(sealed), mode="sealed")
    chat.prompt("Start the audit")
    chat.hook("SessionStart", source="resume", cwd=str(sealed))
    chat.say("The auditor is Halcyon Partners")
    assert stored(served, session=chat.id)[0] == "Start the audit"
    assert "Halcyon" not in Chat(served).say("Who is the auditor?")


def test_a_subagent_gets_the_projects_rules_and_nothing_else(served):
    Chat(served).say("In this project, always use tabs. I'm allergic to walnuts.")
    chat = Chat(served)
    given = chat.hook("SubagentStart", agent_id="a")
    assert "tabs" in given
    assert "walnuts" not in given
    assert chat.hook("UserPromptSubmit", prompt="What am I allergic to?", agent_id="a") == ""


def test_what_is_said_while_the_kernel_is_down_is_stored_later(rig, monkeypatch):
    save_settings(rig.home, {"auto_start": False})
    chat = Chat(rig)
    assert chat.say("My locker is K-417", "Noted: K-417.") == ""
    wait_for_couriers(rig.home)
    assert rig.kernel() is None
    assert rig.files_holding("K-417") == []

    save_settings(rig.home, {"auto_start": True})
    for name, value in PATIENT.items():
        monkeypatch.setenv(name, value)
    assert "K-417" in Chat(rig).say("Which locker is mine?")
    assert stored(rig, session=chat.id) == ["My locker is K-417", "Noted: K-417."]


def test_a_kernel_that_hangs_costs_the_recall_and_nothing_else(served, monkeypatch):
    monkeypatch.setenv("JIYI_DEADLINE_MS", "50")
    chat, kernel = Chat(served), served.kernel()
    kernel.suspend()
    try:
        done = run_hook(served.home, chat.event("UserPromptSubmit", prompt="Ship on Friday"))
        chat.write("user", "Ship on Friday")
        chat.write_reply("OK.")
        run_hook(served.home, chat.event("Stop", last_assistant_message="OK."))
    finally:
        kernel.resume()
    assert done.stdout == b""
    assert eventually(lambda: stored(served, session=chat.id)) == ["Ship on Friday", "OK."]


def test_codex_rollouts_of_the_other_history_mode_are_read(tmp_path):
    patch = "*** Begin Patch\n*** Update File: src/auth.py\n"
    lines = [
        ("event_msg", {"type": "task_started"}),
        ("response_item", {"type": "message", "role": "user", "content": "<environment_context>"}),
        ("event_msg", {"type": "user_message", "message": "a.py\n## My request for Codex:\nFix"}),
        ("event_msg", {"type": "agent_message", "message": "Let me look."}),
        ("response_item", {"type": "custom_tool_call", "name": "apply_patch", "input": patch}),
        ("event_msg", {"type": "agent_message", "message": "Fixed."}),
        ("event_msg", {"type": "task_complete"}),
    ]
    at = time.strftime("%Y-%m-%dT%H:%M:%SZ")
    entries = [json.dumps({"timestamp": at, "type": x, "payload": y}) for x, y in lines]
    (tmp_path / "rollout").write_text("\n".join([*entries, '{"timest']), encoding="utf-8")
    (turn,) = turns_in("codex", tmp_path / "rollout")
    assert [each["text"] for each in (*turn.said, turn.reply)] == ["Fix", "Fixed."]
    assert (turn.is_over, turn.files) == (True, ["src/auth.py"])
