"""Digests, compaction and distillation in real DSH, through its own model."""

import json
import threading
import time

import pytest

from tests.dsh.model import OVERFLOW, Reply, call
from tests.dsh.rig import PATIENT, eventually

SEASICK = "I get seasick on ferries"
LONG = "Here is a reply that is long enough for the turn to have a digest of its own."
GOOD = json.dumps({"facts": [{"quote": SEASICK, "kind": "identity"}]})


def is_distillation(request):
    return "long-term memory of an AI assistant" in request.system


def distillations(rig):
    return list(filter(is_distillation, rig.model.requests))


def answering(rig, answer):
    rig.model.fallback = lambda request: answer(request) if is_distillation(request) else LONG


def digests(rig):
    rig.settle()
    return [hit["text"] for hit in rig.ask("records", kind="digest", limit=300)["hits"]]


def test_a_turn_is_digested_once_with_its_actions_and_no_tool_output(rig):
    (rig.workspace / "auth.py").write_text("RAW_OUTPUT = 1\n", encoding="utf-8")
    read = call("read", file_path=str(rig.workspace / "auth.py"))
    with rig.serve():
        with rig.start() as dsh:
            chat = dsh.conversation()
            turn = chat.say(
                "Why does the login page hang?", read, "The cause is a missing index on it."
            )
            assert "RAW_OUTPUT" in turn.result
            chat.say("thanks", "Welcome.")
            (digest,) = digests(rig)
        with rig.start() as dsh:
            dsh.conversation(resume=chat.id).say("ok", "Ok.")
            assert digests(rig) == [digest]
            assert "Files: auth.py" in dsh.conversation().say("Who touched auth.py?").recalled
    assert "Conclusion: The cause is a missing index" in digest
    assert rig.files_holding("RAW_OUTPUT") == []


@pytest.mark.parametrize("has_gap", [False, True])
def test_a_summary_is_kept_without_what_was_given_or_excluded(rig, has_gap):
    summary = "The user is allergic to cashews.\nThe parser was ported.\nOttoline sued them."
    rig.model.fallback = lambda request: summary if request.is_compaction else LONG
    with rig.start() as dsh:
        dsh.conversation().say("I'm allergic to cashews", "Noted.")
        chat = dsh.conversation()
        assert (
            "cashews" in chat.say("don't remember this: " * has_gap + "Ottoline sued me").recalled
        )
        for _ in range(3):
            chat.say("The parser was ported. " * 400)
        chat.say("Go on.", OVERFLOW, "Going on.")
        kept = [text for text in digests(rig) if not text.startswith("Topic")]
    assert kept == ["The parser was ported." + "\nOttoline sued them." * (not has_gap)]


def test_the_conversations_own_model_distils_and_dreams(rig):
    said = [SEASICK, "我同事叫林小满", "My sister is June"]
    scenes = [
        {"quotes": said[1:], "text": text}
        for text in ("Colleague Lin Xiaoman; sister June", "同事叫林小满；sister is June")
    ]
    reply = {"facts": [{"quote": text, "kind": "identity"} for text in said], "scenes": scenes}
    answering(rig, lambda _: f"```json\n{json.dumps(reply)}\n```")
    with rig.start() as dsh:
        chat = dsh.conversation()
        for text in [*said, *"abcd"]:
            chat.say(text)
        assert distillations(rig) == []
        last = chat.say("the eighth")
        (scene,) = eventually(lambda: rig.ask("records", kind="scene")["hits"])
        (request,) = distillations(rig)
        assert (rig.facts(), scene["text"]) == (said, scenes[1]["text"])
        assert request.body["model"] == last.requests[0].body["model"]
        assert request.headers["x-api-key"] == "fake-key"
        assert rig.ask("status")["tokens_spent_today"] > len(request.text) // 5

        chat.say("one more thing")
        assert "started" in chat.use("memory_distill")
        eventually(lambda: len(distillations(rig)) == 2)
        chat.use("memory_dream", guess="June dislikes boats", basis="kin", ids=scene["sources"])
        assert rig.ask("dreams")["dreams"][0]["state"] == "unconfirmed"


def test_each_failure_costs_at_most_three_calls_and_no_turn_waits(rig):
    released = threading.Event()
    failures = {
        "cut_off": lambda _: Reply(GOOD[:-9], cut_off=True),
        "empty": lambda _: "",
        "malformed": lambda _: "I cannot help with that.",
        "rate_limited": lambda _: Reply("Slow down.", status=429),
        "timeout": lambda _: released.wait(60) and GOOD,
    }
    with rig.start(PATIENT | {"llmTimeoutS": 1}) as dsh:
        chat = dsh.conversation()
        chat.say(SEASICK, LONG)
        rig.settle()
        for round_, (cause, answer) in enumerate(failures.items(), 1):
            answering(rig, answer)
            rig.ask("distill")
            eventually(lambda round_=round_: len(distillations(rig)) > 3 * (round_ - 1))
            assert chat.say("ok", "Ok.").response == "Ok."
            standing = eventually(
                lambda: (x := rig.ask("distillation"))["state"] == "backing_off" and x
            )
            assert (standing["last_failure"], len(distillations(rig))) == (cause, 3 * round_)
            rig.ask("retry")
        released.set()
        answering(rig, lambda _: GOOD)
        assert rig.ask("distill", wait_s=60)["waiting"] == 0
        assert rig.facts() == [SEASICK]


def test_200_turns_stay_under_the_cap_and_the_calls_stop_with_the_host(rig):
    (rig.home).mkdir(exist_ok=True)
    (rig.home / "settings.json").write_text('{"llm_daily_tokens": 8000}', encoding="utf-8")
    answering(rig, lambda _: "{}")
    with rig.serve():
        with rig.start() as dsh:
            for _ in range(10):
                chat = dsh.conversation()
                for number in range(20):
                    chat.say(f"question {number}")
            eventually(lambda: rig.ask("distillation")["state"] == "capped")
        status, calls = rig.ask("status"), len(distillations(rig))
        rig.ask("configure", changes={"llm_daily_tokens": 100_000})
        rig.ask("distill")
        time.sleep(2)
    sent = sum(len(json.dumps(request.body)) // 4 for request in distillations(rig))
    assert len(distillations(rig)) == calls > 0
    assert 0.9 * sent <= status["tokens_spent_today"] <= status["daily_tokens"] == 8000
