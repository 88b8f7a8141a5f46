"""The real Claude Code, with only its model scripted."""

import json

from tests.dsh.model import call
from tests.dsh.rig import eventually
from tests.hosts.agents import stored, wait_for_couriers


def times(request, text):
    return json.dumps(request.messages, ensure_ascii=False).count(text)


def test_dsh_and_claude_code_share_one_memory(rig, real_claude):
    rig.jiyi("install", "dsh", "--no-encoder")
    with rig.start() as dsh:
        dsh.conversation().say("The demo is in room 5B")
        assert real_claude.say("Where is the demo?").holds("room 5B")
        real_claude.say("订单服务每晚两点备份")
        wait_for_couriers(rig.home)
        assert "每晚两点" in dsh.conversation().say("订单服务几点备份？").recalled


def test_the_profile_is_given_once_until_a_compaction_takes_it(rig, real_claude):
    real_claude.say("I'm allergic to cashews")
    assert times(real_claude.say("Plan a dinner"), "cashews") == 1
    assert times(real_claude.go_on("Which nuts am I allergic to?"), "cashews") == 1
    newest = rig.ask("receipts", limit=2)["receipts"]
    assert [each["delivery"] for each in newest] == ["delivered", "delivered"]
    real_claude.go_on("/compact")
    assert times(real_claude.go_on("And dessert?"), "cashews") == 1


def test_a_long_persona_does_not_cost_the_profile_and_the_recall(rig, real_claude):
    real_claude.say("I'm allergic to cashews. The demo is in room 5B.")
    rig.ask("set_persona", text="Answer like a sailor. " + "Be brief 🎉 and kind. " * 900)
    request = real_claude.say("Where is the demo?")
    assert all(map(request.holds, ["like a sailor", "</jiyi-persona>", "cashews", "room 5B"]))


def test_only_the_users_words_and_final_replies_are_stored_and_only_once(rig, real_claude):
    source = rig.workspace / "auth.py"
    source.write_text("# I live in Paris", encoding="utf-8")
    asked, cause = "Why does the login page hang after the upgrade?", "The cause is a lost index."
    real_claude.say(asked, call("Read", file_path=str(source)), cause)
    task = call("Agent", description="Review", prompt="I am a strict reviewer and I hate comments")
    real_claude.go_on("Have it reviewed", task, options=["--fork-session"])
    messages = stored(rig)
    assert [text for text in messages if text != "OK."] == [asked, cause, "Have it reviewed"]
    assert rig.facts() == []
    assert "auth.py" in rig.ask("records", kind="digest")["hits"][-1]["text"]

    rig.ask("import_file", path=str(real_claude.folder))
    assert stored(rig) == messages


def test_what_is_pasted_beside_typed_words_gives_no_facts(rig, real_claude):
    letter = "I live in Oslo. I am allergic to dates."
    with real_claude.running() as say:
        assert say("Look", pasted_content=[letter]).holds("<pasted_content")
    assert stored(rig)[0].split() == f"Look ``` {letter} ```".split()
    assert rig.facts() == []


def test_a_tool_call_belongs_to_its_conversation_even_after_a_clear(rig, real_claude):
    def remember(words):
        return call("mcp__jiyi__memory_remember", text=words, quote=words)

    words = "The staging cluster is called Borealis"
    with real_claude.running() as say:
        assert say(f"{words}. Keep that.", remember(words)).holds("Remembered, in the user's")
        assert say("Thanks", remember("I love spam")).holds("awaits the owner")
        say("/clear")
        say("Hello again")
        newest = eventually(lambda: rig.ask("search", query="Hello again")["hits"])[0]
        rig.ask("pause", session=newest["session"])
        assert say("Count them", call("mcp__jiyi__memory_stats")).holds("module_disabled")
