"""What leaves a live conversation in real DSH when a scripted kernel reports it as gone."""

import threading
from itertools import pairwise

from tests.dsh.model import OVERFLOW, Reply, call
from tests.dsh.rig import eventually, plugin
from tests.dsh.scripted_kernel import block, result
from tests.dsh.web import open_web

STUB = "the user asked to forget"
RECORD = "0123456789abcdef.1"
LOOK = call("glob", pattern="K-417*")


def test_a_message_takes_its_turn_with_it_for_good_and_nothing_else(rig, kernel):
    kernel.profile = block("OLD PROFILE", "f1")
    with rig.start() as dsh:
        chat = dsh.conversation()
        turns = [chat.say("my locker is K-417", LOOK, "Noted."), chat.say("stay", "Kept.")]
        rig.settle()
        kernel.forget("K-417")
        kernel.profile = block("NEW PROFILE", "f2")
        later = [chat.say("and now?"), chat.say("and then?")]
    with rig.start() as dsh:
        later.append(dsh.conversation(resume=chat.id).say("after the resume"))
        rig.settle()

    assert turns[1].requests[0].extends(turns[0].requests[-1])
    requests = [turn.requests[0] for turn in later]
    assert all(after.extends(before) for before, after in pairwise(requests))
    last = requests[-1]
    assert not any(last.holds(text) for text in ("K-417", "Noted.", "OLD PROFILE"))
    assert [last.text.count(text) for text in (STUB, "Kept.", "NEW PROFILE")] == [1, 1, 1]
    assert last.system == turns[0].requests[0].system
    assert kernel.bodies("/v1/turn")[2]["seen"] == []
    assert not any(STUB in text for text in kernel.stored)


def test_a_reply_a_block_and_a_tool_result_go_without_the_users_words(rig, kernel):
    kernel.tool = lambda body: result(f"{RECORD} my locker is K-417")
    both = Reply(tool_calls=(("glob", {"pattern": "*"}), ("memory_search", {"query": "K-417"})))
    with rig.start() as dsh:
        chat = dsh.conversation()
        chat.say("question one", LOOK, "It is K-417.")
        chat.say("question two", call("glob", pattern="unrelated"), both, "Found it.")
        kernel.recall = block("locker K-417", "m1", "m2")
        chat.say("question three", "Answer three.")
        kernel.recall = block("")
        rig.settle()
        kernel.forget("K-417")
        kernel.gone |= {RECORD, "m1"}
        chat.say("and now?")
    with rig.start() as dsh:
        request = dsh.conversation(resume=chat.id).say("after the resume").requests[0]
    assert not request.holds("K-417")
    kept = ("question one", "question two", "unrelated", "Found it.", "question three")
    assert all(request.holds(text) for text in kept)
    assert request.text.count(STUB) == 3


def test_what_a_program_got_from_a_tool_goes_too(rig, kernel):
    with rig.start(rows=[plugin("program", result=f"{RECORD} my locker is K-417")]) as dsh:
        chat = dsh.conversation()
        assert "K-417" in chat.use("program")
        kernel.gone.add(RECORD)
        assert not chat.say("and now?").requests[0].holds("K-417")


def test_a_summary_goes_only_if_it_was_written_while_the_text_was_there(rig, kernel):
    def compact(chat):
        chat.say("filler " * 3000)
        return chat.say("carry on", OVERFLOW, "Carrying on.")

    rig.model.fallback = lambda request: "SUMMARY" if request.is_compaction else "OK."
    with rig.start() as dsh:
        early, late = dsh.conversation(), dsh.conversation()
        for chat in (early, late):
            chat.say("my locker is K-417")
        compact(late)
        assert compact(late).requests[-1].holds("SUMMARY")
        kernel.forget("K-417")
        compact(early)
        assert early.say("and now?").requests[0].holds("SUMMARY")
        late.say("and now?")
    with rig.start() as dsh:
        request = dsh.conversation(resume=late.id).say("after the resume").requests[0]
    assert not request.holds("SUMMARY")
    assert request.holds("The summary of the earlier conversation was removed")
    assert request.holds("Carrying on.")


def test_a_compaction_that_is_due_never_sees_the_text(rig, kernel):
    early = {"id": "compaction-basic", "config": {"thresholdRatio": 0.03, "retainTokens": 10}}
    with rig.start(rows=[early]) as dsh:
        chat = dsh.conversation()
        chat.say("my locker is K-417")
        chat.say("filler " * 30_000, "A reply that is long enough to be the part that is kept.")
        rig.settle()
        kernel.forget("K-417")
        chat.say("and now?")
    [summarising] = [request for request in rig.model.requests if request.is_compaction]
    assert not summarising.holds("K-417")


def test_a_turn_under_way_loses_earlier_turns_and_blocks_but_can_finish(rig, kernel):
    def forget(_body):
        kernel.forget("K-417")
        kernel.gone |= {"f1", RECORD}
        kernel.profile = block("NEW PROFILE", "f2")
        return result(f"Erased {RECORD}")

    def subagent(request):
        return "Done." if request.results else call("memory_forget", query="locker")

    kernel.tool = forget
    with rig.start() as dsh:
        chat = dsh.conversation()
        chat.say("my locker is K-417")
        turn = chat.say("forget K-417", call("memory_forget", query="locker"))

        kernel.gone.clear()
        kernel.profile = block("OLD PROFILE", "f1")
        rig.model.fallback = subagent
        rig.model.script.append(call("subagent", description="A task", prompt="Review the diff"))
        dsh.conversation().say("Have it reviewed")
        steps = eventually(lambda: subagent_steps(rig, kernel)[1:])

    assert not turn.requests[1].holds("my locker is")
    assert turn.requests[1].holds("forget K-417")
    assert turn.result == f"Erased {RECORD}"
    assert not steps[0].holds("OLD PROFILE")
    assert steps[0].holds("NEW PROFILE")
    assert steps[0].holds("Review the diff")


def subagent_steps(rig, kernel):
    sessions = [body["session"] for body in kernel.bodies("/v1/profile") if body["subagent"]]
    return [r for r in rig.model.requests if r.is_agent_step and r.session_id in sessions]


def test_an_answer_that_misses_the_deadline_counts_from_the_next_step(rig, kernel):
    release = threading.Event()
    with rig.start({"deadlineMs": 300, "firstDeadlineMs": 60_000}) as dsh:
        chat = dsh.conversation()
        chat.say("my locker is K-417")
        rig.settle()
        kernel.forget("K-417")
        kernel.status = lambda path, body: (path != "/v1/withdrawn" or release.wait()) and 200
        assert chat.say("one").requests[0].holds("K-417")
        release.set()
        eventually(lambda: kernel.bodies("/v1/withdrawn"))
        kernel.status = lambda path, body: 503
        assert not chat.say("two", call("glob", pattern="*")).requests[-1].holds("K-417")


def test_a_fork_of_a_fork_loses_what_it_inherited(rig, kernel):
    with open_web(rig) as web:
        chat = web.conversation()
        for text in ("my locker is K-417", "my desk is D-28", "my floor is F-3"):
            web.say(chat, text)
            rig.settle()
            chat = web.call("session/fork", sessionId=chat)["sessionId"]
        kernel.forget("K-417")
        kernel.forget("F-3")
        request = web.say(chat, "and now?")
    assert [request.holds(text) for text in ("K-417", "D-28", "F-3")] == [False, True, False]
