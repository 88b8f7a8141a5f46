import json
import os
import subprocess
import sys
import time

import pytest

from jiyi.hosts.hooks.link import DEFAULTS
from jiyi.hosts.hooks.outbox import Outbox
from jiyi.hosts.hooks.state import calls, prune
from jiyi.hosts.hooks.transcripts import claude_code, codex, turns_in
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
    heavy = (b"pydantic", b"click", b"numpy", b"yaml", b"tomllib", b"importlib.resources")
    assert [name for name in heavy if name in done.stderr] == []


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


@pytest.mark.parametrize("feedback", ["", "Skip the cache"])
def test_of_an_accepted_plan_only_the_feedback_is_the_users(served, feedback):
    Chat(served).say("In this project, always use tabs.")
    plan = (
        "Implement the following plan:\n\n# Plan\nUse Redis.\n\nIf you need specific details "
        "from before exiting plan mode (like exact code snippets), read the full transcript at: a"
    )
    chat = Chat(served)
    given = chat.say(plan + (feedback and f"\n\nUser feedback on this plan: {feedback}"))
    assert "tabs" in given
    typed = "Implement the following plan:\n\nRename it"
    chat.say(typed)
    assert stored(served, session=chat.id) == [*filter(None, [feedback]), "OK.", typed, "OK."]


def test_a_paste_that_stands_alone_is_the_prompt():
    pasted = '<pasted_content id="0a1f">\nI live in Oslo\n</pasted_content id="0a1f">'
    assert claude_code.own_words(pasted) == "I live in Oslo"


def test_a_reminder_that_is_only_mentioned_takes_no_words_with_it():
    asked = "What is a <system-reminder> for?"
    assert claude_code.own_words(f"{asked}\n<system-reminder>Be brief</system-reminder>") == asked


def test_the_prompt_behind_codexs_init_is_not_the_users():
    opening = "Generate a file named AGENTS.md that serves as a contributor guide"
    assert codex.own_words(f"{opening} for this repository.\nBefore writing, check") == ""
    assert codex.own_words(opening) == opening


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


@pytest.mark.parametrize("is_interrupted", [False, True])
@pytest.mark.parametrize("silence", ["pause", "folder", "capture"])
def test_a_turn_that_began_in_silence_stays_out_when_that_ends(served, silence, is_interrupted):
    def switch(is_on):
        if silence == "pause":
            served.ask("resume" if is_on else "pause", session=chat.id)
        elif silence == "folder":
            mode = "open" if is_on else "off"
            served.ask("set_workspace", workspace=str(served.workspace), mode=mode)
        else:
            served.ask("configure", changes={"capture": is_on})

    chat = Chat(served)
    switch(is_on=False)
    chat.prompt("The merger is in May")
    switch(is_on=True)
    if not is_interrupted:
        chat.reply("So the merger is in May.")
    chat.say("List the tables")
    assert stored(served, session=chat.id) == ["List the tables", "OK."]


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


def test_old_notes_go_and_the_owners_files_beside_them_stay(home):
    calls(home).put("old", {"session": "a"})
    theirs = [home / "hooks" / "lib" / "notify.py", home / "hooks" / "calls" / "list.json"]
    for path in theirs:
        path.parent.mkdir(exist_ok=True)
        path.touch()
    for path in home.glob("hooks/*/*"):
        os.utime(path, (0, 0))
    calls(home).put("new", {"session": "b"})
    prune(home)
    assert all(path.exists() for path in theirs)
    assert calls(home).all() == [{"session": "b"}]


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
