"""The owner's last word, in real DSH with a real kernel."""

import re

from tests.dsh.model import Reply, call
from tests.dsh.rig import eventually
from tests.dsh.web import open_web


def test_what_is_forgotten_leaves_the_disk_and_every_live_conversation(rig):
    question = "Which locker is mine?"
    with rig.start() as dsh:
        told, asked = dsh.conversation(), dsh.conversation()
        told.say("my locker is K-417", "Got it, your locker is K-417.")
        told.say("the demo is in room 5B")
        found = asked.say(question, call("memory_search", query="locker"), "It is K-417.")
        assert "K-417" in found.recalled
        assert "Wrote" in told.use("memory_export")
        rig.settle()
        hits = rig.ask("search", query="my locker is K-417")["hits"]
        [said] = [hit["id"] for hit in hits if hit["text"] == "my locker is K-417"]
        rig.ask("forget", ids=[said])
        assert rig.files_holding("K-417") == []
        requests = [told.say(question).requests[0]]
    rig.stop_kernel()

    with rig.start() as dsh:
        for chat in (dsh.conversation(told.id), dsh.conversation(asked.id), dsh.conversation()):
            requests += chat.say(question, call("memory_search", query="locker")).requests
        rig.settle()
    assert not any(request.holds("K-417") for request in requests)
    assert requests[1].holds("the demo is in room 5B")
    assert rig.files_holding("K-417") == []


def test_asked_to_forget_the_model_archives_the_right_item_and_the_owner_erases_it(rig):
    schedule, forget = "每周二和周四晚上七点去健身房", call("memory_forget", query="健身安排")
    with rig.start(rows=[rig.owner()]) as dsh:
        told = dsh.conversation()
        told.say(f"记住：我的健身安排是{schedule}")
        told.say("记住：我的会议安排是每周一上午开周会")
        refused = dsh.conversation().say("忘掉我的健身安排", forget)
        assert schedule in refused.result
        assert schedule in refused.approvals[0]
        assert schedule not in dsh.conversation().say("我什么时候去健身？").recalled
        assert rig.files_holding(schedule)

        rig.ask("reject", ids=[proposal["id"] for proposal in rig.proposals()])
        assert schedule in dsh.conversation().say("我什么时候去健身？").recalled
        with rig.approving():
            granted = told.say("忘掉我的健身安排", forget, f"已经忘掉：{schedule}。")
        assert schedule in granted.result
        after = told.say("好的").requests[0]
        rig.settle()
        [kept] = rig.facts()
    assert "周会" in kept
    assert after.holds("周会")
    assert not after.holds(schedule)
    assert rig.files_holding(schedule) == []


def test_a_conversation_opens_with_the_persona_and_its_own_project(rig):
    with rig.start() as dsh:
        chat = dsh.conversation()
        chat.say("I'm allergic to cashews.")
        chat.use("memory_project", task="Port the parser", next="Fix the lexer", revision=0)
        rig.ask("set_persona", text="Answer like a ship's captain.")
        here = dsh.conversation().say("hello").recalled
    with rig.start(workspace=rig.folder("elsewhere")) as dsh:
        elsewhere = dsh.conversation().say("hello").recalled
    assert here.index("captain") < here.index("cashews")
    assert "Port the parser" in here
    assert "Fix the lexer" in here
    assert "captain" in elsewhere
    assert "parser" not in elsewhere


def test_a_receipt_is_unknown_until_the_model_has_answered(rig):
    def deliveries(chat):
        return [each["delivery"] for each in rig.ask("receipts", session=chat.id)["receipts"]]

    with rig.start() as dsh:
        dsh.conversation().say("the demo is in room 5B")
        refused, answered = dsh.conversation(), dsh.conversation()
        refused.say("Where is the demo?", Reply("Bad key.", status=401), ending="error")
        rig.model.fallback = lambda request: " ".join(deliveries(answered))
        assert answered.say("Where is the demo?").response == "unknown"
        eventually(lambda: deliveries(answered) == ["delivered"])
        assert deliveries(refused) == ["unknown"]


def test_the_memory_command_shows_undoes_reviews_forgets_and_pauses(rig):
    def say(chat, text):
        request = web.say(chat, text)
        rig.settle()
        return request

    def memory(words):
        result = web.command(chat, f"/memory {words}")
        assert result["kind"] == "success"
        return result["text"]

    with open_web(rig) as web:
        say(web.conversation(), "the demo is in room 5B")
        chat = web.conversation()
        say(chat, "I'm allergic to cashews.")
        assert "cashews" in memory("saved")
        memory("undo")
        assert rig.files_holding("cashews") == []

        rig.model.script.append(call("memory_remember", text="The user likes kayaks"))
        assert not say(chat, "Where is the demo?").holds("cashews")
        assert "room 5B" in memory("recalled")
        assert "kayaks" in memory("review")
        memory("approve all")
        assert rig.facts() == ["The user likes kayaks"]

        memory(re.search(r"/memory (forget \S+ yes)", memory("forget room 5B"))[1])
        assert rig.files_holding("room 5B") == []

        say(web.conversation(), "the spare badge is in drawer K9")
        memory("pause")
        paused = say(chat, "My PIN hint is marmot. Where is the spare badge?")
        assert not paused.holds("room 5B")
        assert not paused.holds("K9")
        memory("resume")
        assert say(chat, "So where is the spare badge?").holds("K9")
    assert rig.files_holding("marmot") == []
    assert not any(request.holds("/memory") for request in rig.model.requests)
