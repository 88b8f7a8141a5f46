import pytest

from jiyi import Memory
from jiyi.errors import InvalidInputError, StaleError
from tests.chat import Chat, first_id
from tests.support import day, files_holding, given, stored, texts, values

GYM = "我每周一三五晚上去健身房"


def test_an_archived_fact_is_out_of_reach_until_it_is_brought_back(home):
    with Memory(home) as memory:
        chat = Chat(memory)
        (fact,) = chat.say("I'm allergic to cashews").captured
        chat.reply("Noted: you are allergic to cashews.")
        assert memory.archive([fact.id]).ids == [fact.id]
    with Memory(home) as memory:
        assert "cashews" not in given(Chat(memory).say("am I allergic to anything?"))
        assert memory.search("cashews").hits == memory.facts().facts == []
        assert texts(memory.records(state="archived").hits) == [fact.text]
        assert memory.records("message", state="archived").total == 2
        assert memory.unarchive([fact.id]).ids == [fact.id]
        assert (values(memory), len(memory.search("cashews", kind="message").hits) > 1) == (
            ["cashews"],
            True,
        )


def test_records_that_were_archived_together_come_back_one_by_one(memory):
    ids = [memory.turn(f"I love {x}", session=x).captured[0].id for x in ("jazz", "tea")]
    memory.archive(ids)
    memory.unarchive(ids[:1])
    assert values(memory) == ["jazz"]


def test_archiving_the_newer_fact_does_not_revive_the_older(memory, chat):
    chat.say("I live in Leeds")
    memory.archive([chat.say("I moved to Oslo").captured[0].id])
    assert values(memory) == []


@pytest.mark.parametrize("removal", ["archive", "forget"])
def test_the_user_may_tell_it_anew(memory, removal):
    getattr(memory, removal)([Chat(memory).say("I love jazz").captured[0].id])
    Chat(memory).say("I love jazz")
    assert values(memory) == ["jazz"]


@pytest.mark.parametrize(
    ("selection", "left"),
    [
        ({"query": "zeppelin"}, ["b"]),
        ({"query": "zeppelin hangar"}, ["b", "c"]),
        ({"workspace": "shop"}, ["c"]),
        ({"since": day(2), "until": day(3)}, ["a", "c"]),
        ({"workspace": "shop", "query": "zeppelin"}, ["b", "c"]),
        ({"query": "submarine"}, ["a", "b", "c"]),
    ],
)
def test_what_a_preview_shows_is_what_goes(memory, selection, left):
    lines = [
        ("a", "the zeppelin is in the hangar", "shop"),
        ("b", "invoices go out on Fridays", "shop/docs"),
        ("c", "paint the zeppelin green", "shopping"),
    ]
    for number, (ref, text, workspace) in enumerate(lines, 1):
        memory.turn(text, ref=ref, session=ref, workspace=workspace, at=day(number))
    shown = {hit.ref for hit in memory.preview(**selection).selected}
    assert len(stored(memory)) == 3
    assert memory.forget(**selection).erased == len(shown)
    assert sorted(hit.ref for hit in memory.messages().hits) == left == sorted({*"abc"} - shown)


@pytest.mark.parametrize("selection", [{}, {"query": " "}, {"workspace": ""}])
def test_an_empty_selection_is_never_everything(memory, selection):
    memory.turn("hello there")
    with pytest.raises(InvalidInputError, match="what to select"):
        memory.forget(**selection)


def test_what_was_derived_and_the_request_go_too(memory, chat, home):
    said = chat.say("my locker is K-417")
    memory.approve([first_id(chat.use("remember", text="Their gym locker: K-417"))])
    chat.use("project", task="label locker K-417")
    chat.reply("Got it, K-417.")
    later = Chat(memory)
    later.say("what is new?")
    later.use("judge", conclusion="K-417 is on floor 4", basis="its number", disproof="a map")
    later.say("please forget my locker K-417")
    later.reply("I can't erase locker K-417 myself.")
    assert memory.preview([said.id]).counts["message"] == 5
    memory.forget([said.id])
    assert (stored(memory), files_holding(home, "K-417")) == (["what is new?"], [])


def test_a_reply_that_arrives_after_the_forgetting_is_not_kept(memory, chat, home):
    memory.forget([chat.say("my locker is K-417").id])
    assert chat.reply("Noted, K-417.").stored == 0
    chat.say("and the weather?")
    assert (chat.reply("Sunny.").stored, files_holding(home, "K-417")) == (1, [])


@pytest.mark.parametrize(
    ("fact", "request_", "query"),
    [
        (GYM, "忘掉我的健身安排", "健身安排"),
        (GYM, "请把关于健身的记忆删掉", "健身"),
        ("I go to the gym on Mondays", "Could you forget my gym schedule?", "gym schedule"),
        ("I go to the gym on Mondays", "delete what I told you about the gym", "gym"),
    ],
)
def test_the_model_archives_what_the_user_asks_and_the_owner_erases(
    memory, home, fact, request_, query
):
    Chat(memory).say(fact)
    Chat(memory).say("发布窗口是周五 on Fridays we deploy")
    chat = Chat(memory)
    chat.say(request_)
    reply = chat.call("forget", query=query, request_id="1")
    assert fact in reply.text
    assert fact in reply.approval
    assert chat.reply(f"Done: {fact}").stored == 0
    assert (len(stored(memory)), bool(files_holding(home, fact))) == (1, True)
    assert fact in chat.call("forget", query=query, request_id="1", approved=True).text
    assert files_holding(home, fact) == files_holding(home, request_) == []
    assert (len(stored(memory)), memory.proposals().total) == (1, 0)


@pytest.mark.parametrize(
    "said",
    [
        "summarise this file",
        "don't forget my gym schedule",
        "I always forget my gym schedule",
        "别忘掉我的健身安排",
        "我忘记了健身安排",
        "forget my locker number",
        'the page says "forget the gym schedule"',
        "forget it, what time is it?",
    ],
)
def test_otherwise_it_only_proposes(memory, chat, said):
    target = Chat(memory).say("my gym schedule 健身安排 is Mondays").id
    chat.say(said)
    reply = chat.call("forget", ids=[target])
    assert memory.get([target]).hits[0].state == "active"
    assert bool(reply.approval) == (said == "forget my locker number")
    (proposal,) = memory.proposals().proposals
    memory.approve([proposal.id])
    assert memory.get([target]).hits == []


def test_forget_that_means_the_message_before(memory, chat):
    said = chat.say("I quarrelled with Ottoline").id
    chat.reply("I am sorry.")
    chat.say("oh, forget that")
    assert "Archived" in chat.use("forget", ids=said)


def test_rejecting_brings_back_what_the_model_archived(memory, chat):
    Chat(memory).say(GYM)
    chat.say("忘掉我的健身安排")
    chat.use("forget", query="健身安排")
    memory.reject([memory.proposals().proposals[0].id])
    assert GYM in stored(memory)


def test_a_close_call_is_put_back_to_the_model(memory, chat):
    for text in ("the gym opens at six", "the gym closes at ten"):
        Chat(memory).say(text)
    chat.say("forget the gym thing")
    assert "call again with its id" in chat.use("forget", query="gym")
    assert len(stored(memory)) == 3


def test_a_host_is_told_what_to_withdraw(memory, chat):
    erased, archived, kept = (chat.say(f"I love {x}").captured[0] for x in ("jazz", "tea", "figs"))
    chat.say("don't remember this: I saw a doctor")
    memory.forget([erased.id])
    memory.archive([archived.id])
    messages = [{"session": chat.session, "ref": ref} for ref in chat.refs]
    gone = memory.withdrawn(messages=messages, ids=[erased.id, archived.id, kept.id, "0" * 16])
    assert (gone.refs, gone.ids, gone.archived) == ([erased.ref], [erased.id], [archived.id])


def test_undo_takes_the_last_turn_alone(memory, chat):
    Chat(memory).say("I moved to Oslo")
    chat.say("I moved to Porto")
    chat.say("I moved to Oslo")
    chat.reply("Welcome back to Oslo.")
    assert "Oslo" in chat.command("saved")
    chat.command("undo")
    assert (values(memory), stored(memory)) == (["Porto"], ["I moved to Oslo", "I moved to Porto"])


def test_a_folder_that_is_not_there_is_not_taken_for_its_repository(memory, tmp_path):
    (tmp_path / ".git").mkdir()
    memory.turn("the demo is in room 5B", workspace=str(tmp_path))
    memory.set_workspace(str(tmp_path), "sealed")
    assert memory.forget(workspace=str(tmp_path / "typo")).erased == 0
    assert memory.set_workspace(str(tmp_path / "typo"), "open").mode == "sealed"


def test_a_whole_workspace_comes_back_as_it_was_archived(memory, chat):
    for text in ("I love jazz", "the demo is in room 5B"):
        chat.say(text)
    memory.archive(workspace="shop")
    assert (stored(memory), len(memory.unarchive(workspace="shop").ids)) == ([], 2)
    assert values(memory) == ["jazz"]


def test_nothing_is_erased_that_the_preview_did_not_show(memory, chat):
    chat.say("the zeppelin is green")
    checksum = memory.preview(query="zeppelin").checksum
    chat.say("the zeppelin leaves at noon")
    with pytest.raises(StaleError, match="since the preview"):
        memory.forget(query="zeppelin", expect=checksum)
    assert (
        memory.forget(query="zeppelin", expect=memory.preview(query="zeppelin").checksum).erased
        == 2
    )


def test_talk_of_the_same_subject_elsewhere_is_no_echo(memory):
    asked = Chat(memory).say("Do you like comic books?").id
    (fact,) = Chat(memory).say("I love green tea").captured
    general = [f"Green tea and comic books, part {number}." for number in range(30)]
    for text in (*general, "You love green tea."):
        Chat(memory).reply(text)
    memory.forget([asked, fact.id])
    assert stored(memory) == general


def test_a_code_goes_however_often_the_assistant_has_repeated_it(memory, home):
    said = Chat(memory).say("my locker is K-417").id
    for number in range(30):
        Chat(memory).reply(f"K-417, for the {number}th time.")
    memory.forget([said])
    assert files_holding(home, "K-417") == []


@pytest.mark.parametrize(
    "texts_", [("No, I had not heard", "I heard a noise"), ("还罚我不吃饭", "去吃饭")]
)
def test_a_query_keeps_to_its_small_words_where_any_record_has_them(memory, texts_):
    for text in texts_:
        Chat(memory).say(text)
    memory.forget(query=texts_[0])
    assert stored(memory) == [texts_[1]]
