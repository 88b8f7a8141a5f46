"""What the shell, in real DSH, sends to a kernel and does with the answers."""

import json
import threading
from datetime import datetime, timedelta

from tests.dsh.model import OVERFLOW, Reply, call
from tests.dsh.rig import PATIENT, eventually, plugin
from tests.dsh.scripted_kernel import block
from tests.dsh.web import open_web

STAGING = plugin("staged_input")
PIXEL = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJ"
    "AAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)


def staged(*messages):
    """A prompt that arrives as several messages, each given as (text, source)."""
    return "STAGE " + json.dumps([{"text": text, "source": source} for text, source in messages])


def test_only_the_users_words_and_final_replies_are_sent(rig, kernel):
    kernel.recall = block("RECALLED", "m1")
    user = {"kind": "user", "clientTimeZone": "America/St_Johns"}
    image = [{"type": "image", "mimeType": "image/png", "data": PIXEL}]
    thinking_aloud = Reply("Let me look.", tool_calls=(("glob", {"pattern": "*"}),))
    with rig.start(rows=[STAGING]) as dsh:
        chat = dsh.conversation()
        chat.say(staged(("first", user), ("second", user)), thinking_aloud, "Both done.")
        chat.say(staged(("check the build", {"kind": "schedule"})), "Build is green.")
        chat.say(staged(("keep going", {"kind": "goal"})), "Round two.")
        chat.say(image, "A green dot.")
        rig.settle()

    assert kernel.stored == ["first", "second", "Both done.", "A green dot."]
    first, second = kernel.bodies("/v1/turn")
    assert (first["seen"], second["seen"]) == ([], ["m1"])
    assert (first["session"], first["workspace"]) == (chat.id, str(rig.workspace))
    at = datetime.fromisoformat(first["at"])
    assert at.utcoffset() in (-timedelta(hours=3.5), -timedelta(hours=2.5))
    assert abs(datetime.now(at.tzinfo) - at) < timedelta(minutes=10)
    assert kernel.bodies("/v1/ingest")[0]["messages"][0]["at"] == first["at"]
    assert first["visible_since"] == first["at"]


def test_the_profile_is_given_once_survives_resume_and_returns_after_compaction(rig, kernel):
    kernel.profile, kernel.recall = block("PROFILE", "f1"), block("RECALLED", "m1")
    with rig.start() as dsh:
        chat = dsh.conversation()
        opening = chat.say("hello")
    blocks = opening.requests[0].user_blocks
    assert blocks.index("hello") < blocks.index("PROFILE") < blocks.index("RECALLED")
    assert opening.notes[0]["source"] == {"kind": "plugin:jiyi", "block": "profile", "ids": ["f1"]}

    kernel.recall = block("")
    with rig.start() as dsh:
        chat = dsh.conversation(resume=chat.id)
        resumed = chat.say("filler " * 3000)
        compacted = chat.say("go on", OVERFLOW, call("glob", pattern="*"), "Done.")
        chat.say("and now?")

    assert resumed.notes == []
    assert resumed.requests[0].extends(opening.requests[0])
    assert [r.user_blocks.count("PROFILE") for r in compacted.requests] == [1, 0, 1]
    first, second, _, last = kernel.bodies("/v1/turn")
    assert (second["profile"], second["seen"]) == (False, ["f1", "m1"])
    assert (last["profile"], last["seen"]) == (False, ["f1"])
    assert first["at"] == second["visible_since"] < second["at"] < last["visible_since"]


def test_a_subagent_gets_its_profile_and_nothing_else(rig, kernel):
    kernel.profile, kernel.recall = block("RULES", "f1"), block("RECALLED", "m1")
    with rig.start() as dsh:
        chat = dsh.conversation()
        steps = chat.delegate("Get this reviewed", "Review the diff")
    assert steps[0].user_blocks.count("RULES") == 1
    assert "RECALLED" not in steps[0].text
    asked = {"session": steps[0].session_id, "workspace": str(rig.workspace), "subagent": True}
    [body] = kernel.bodies("/v1/profile")
    assert body == asked | {"settings": {}, "receipt": body["receipt"]}


def test_a_fork_sends_only_its_own_turns_in_the_browsers_time_zone(rig, kernel):
    with open_web(rig) as web:
        parent = web.conversation()
        web.say(parent, "before the fork")
        rig.settle()
        fork = web.call("session/fork", sessionId=parent)["sessionId"]
        assert "before the fork" in web.say(fork, "after the fork", "Asia/Shanghai").text
        rig.settle()
    forked = [(m["text"], m["at"][-6:]) for m in kernel.ingested if m["session"] == fork]
    assert forked == [("after the fork", "+08:00"), ("OK.", "+08:00")]


def test_an_oversized_paste_is_cut_to_the_limit_between_characters(rig, kernel):
    paste = '🎉🎉"\x01日' * 30_000
    with rig.start() as dsh:
        dsh.conversation().say(paste)
        rig.settle()
    [turn], [ingest] = kernel.bodies("/v1/turn"), kernel.bodies("/v1/ingest")
    assert 255_000 < kernel.sizes[0] <= 256_000
    for message in (turn, ingest["messages"][0]):
        assert message["partial"]
        assert paste.startswith(message["text"])


def test_a_refused_message_blocks_nothing_and_a_failing_kernel_is_tried_again(rig, kernel):
    kernel.status = lambda path, body: 503
    with rig.start() as dsh:
        chat = dsh.conversation()
        chat.say("one", "Reply one.")
        chat.say("poison", "Reply two.")
        chat.say("three", "Reply three.")
        assert kernel.stored == []
        kernel.status = lambda path, body: 422 if "poison" in json.dumps(body) else 200
        rig.settle()
    assert kernel.stored == ["one", "Reply one.", "Reply two.", "three", "Reply three."]


def test_a_turn_that_the_kernel_cannot_take_waits_for_the_next_start_and_blocks_nothing(
    rig, kernel
):
    def sendings(text):
        return [message["text"] for message in kernel.ingested].count(text)

    kernel.failing = {"set aside"}
    kernel.status = lambda path, body: 500 if "poison" in json.dumps(body) else 200
    with rig.start() as dsh:
        chat = dsh.conversation()
        chat.say("set aside", "Reply one.")
        chat.say("poison", "Reply two.")
        chat.say("three", "Reply three.")
        eventually(lambda: "Reply three." in kernel.stored and len(rig.markers()) == 2)
        kernel.recall = block("RECALLED", "m1")
        assert chat.say("four").recalled == "RECALLED"
    assert (sendings("set aside"), sendings("poison")) == (1, 0)

    kernel.failing, kernel.status = set(), lambda path, body: 200
    with rig.start():
        rig.settle()
    assert (sendings("set aside"), sendings("poison")) == (2, 1)


def test_a_delivery_is_confirmed_only_when_the_model_answered_a_request_that_held_it(rig, kernel):
    release = threading.Event()
    with rig.start({"deadlineMs": 1500, "firstDeadlineMs": 60_000}) as dsh:
        dsh.conversation().say("no notes")
        kernel.recall = block("RECALLED", "m1")
        dsh.conversation().say("refused", Reply("Bad key.", status=401), ending="error")
        chat = dsh.conversation()
        chat.say("notes")
        chat.say("filler " * 3000)
        kernel.profile = block("PROFILE", "f1")
        assert not chat.say("shadowed", OVERFLOW, "Done.").requests[-1].holds("PROFILE")
        kernel.status = lambda path, body: release.wait() and 200
        dsh.conversation().say("late")
        release.set()
        rig.settle()
        dsh.conversation().delegate("delegate", "Review the diff")
        profiles = [body["receipt"] for body in kernel.bodies("/v1/profile")]
        eventually(lambda: profiles[-1] in kernel.delivered)
    turns = [receipt[4:] for receipt in kernel.delivered if receipt not in profiles]
    assert turns == ["no notes", "notes", "filler filler filler", "delegate"]


def test_an_answer_that_comes_late_or_makes_no_sense_adds_nothing(rig, kernel):
    release = threading.Event()
    kernel.recall = block("LATE", "m1")
    kernel.status = lambda path, body: release.wait() and 200
    with rig.start({"deadlineMs": 200, "firstDeadlineMs": 1500}) as dsh:
        chat = dsh.conversation()
        turns = [chat.say("one", "Reply one."), chat.say("two", "Reply two.")]
        release.set()
        rig.settle()
        kernel.recall = {"text": {"not": "text"}, "items": []}
        turns.append(chat.say("three", "Reply three."))
        kernel.recall = None
        turns.append(chat.say("four", "Reply four."))
        rig.settle()
    assert [turn.notes for turn in turns] == [[], [], [], []]
    assert kernel.stored[:5] == ["one", "Reply one.", "two", "Reply two.", "three"]


def test_only_the_first_turn_waits_long_even_if_it_failed(rig, kernel):
    kernel.status = lambda path, body: 503 if path == "/v1/turn" else 200
    with rig.start({"deadlineMs": 100, "firstDeadlineMs": 60_000}) as dsh:
        chat = dsh.conversation()
        chat.say("one")
        kernel.recall = block("LATE", "m1")
        # Slower than the usual deadline, and well within the first.
        kernel.status = lambda path, body: 503 if kernel.closed.wait(30) else 200
        assert chat.say("two").notes == []


def test_settings_come_from_the_environment_then_the_config_then_the_file(rig, kernel):
    def first_wait(config, env=None):
        """The first deadline in whole tens of seconds, as the kernel is told of it."""
        with rig.start(config, env=env) as dsh:
            chat = dsh.conversation()
            chat.say("first")
            chat.say("second")
        first, second = kernel.bodies("/v1/turn")[-2:]
        assert second["wait_ms"] == 0
        return -(-first["wait_ms"] // 10_000) * 10

    saved = {"first_deadline_ms": 20_000, "deadline_ms": 10_000}
    (rig.home / "settings.json").write_text(json.dumps(saved), encoding="utf-8-sig")
    config = {"firstDeadlineMs": 40_000, "recallItems": 2, "scope": "session"}

    assert first_wait(config, {"JIYI_FIRST_DEADLINE_MS": "60000"}) == 60
    assert first_wait(config, {"JIYI_FIRST_DEADLINE_MS": "soon"}) == 40
    assert kernel.bodies("/v1/turn")[-1]["settings"] == {"recall_items": 2, "scope": "session"}
    assert first_wait({"firstDeadlineMs": 1, "autoStart": ["?"]}) == 20


def test_a_profiles_own_patch_file_configures_jiyi(rig, kernel):
    with rig.command("sdk", "--dump-config") as creating_the_profile:
        creating_the_profile.communicate()
    own = rig.dsh_home / "profiles" / "sdk" / "cordis.patch.yml"
    own.write_text("- id: jiyi\n  config:\n    recallItems: 3\n", encoding="utf-8")
    with rig.start(PATIENT) as dsh:
        dsh.conversation().say("hello")
    assert kernel.bodies("/v1/turn")[0]["settings"] == {"recall_items": 3}
