"""The real Codex, with only its model scripted."""

from tests.hosts.agents import stored

WORDS = "The staging cluster is called Borealis"


def test_codex_captures_recalls_once_and_quotes_the_user(rig, real_codex):
    remember = real_codex.call("mcp__jiyi", "memory_remember", text=WORDS, quote=WORDS)
    assert "Remembered" in real_codex.say(f"{WORDS}. I'm allergic to cashews.", remember, "Noted.")
    assert stored(rig) == [f"{WORDS}. I'm allergic to cashews.", "Noted."]
    assert len(rig.ask("records", kind="digest")["hits"]) == 1

    rig.ask("set_persona", text="请说得简短。" * 1000 + "中间" + "请说得清楚。" * 1000)
    first = real_codex.say("What is the staging cluster called?")
    assert all(words in first for words in ("Borealis", "cashews", "。中间请"))
    task = "I am a strict reviewer and I hate comments"
    delegate = real_codex.call("multi_agent_v1", "spawn_agent", message=task)
    real_codex.say("Have the staging cluster reviewed", delegate, resume=True)
    resumed = next(x for x in real_codex.requests if "cluster reviewed" in str(x["input"]))
    assert str(resumed["input"]).count("cashews") == first.count("cashews")
    assert task not in stored(rig)
