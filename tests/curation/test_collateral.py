"""Forgetting takes what holds the words, and leaves what only stood near them."""

import pytest

from jiyi import Memory
from tests.chat import Chat, first_id
from tests.support import day, files_holding, stored, texts, values

DANA = "My name is Dana. I'm allergic to penicillin. I owe Rafa 200. I love zydeco."


def test_the_other_facts_of_a_message_stay(home):
    with Memory(home) as memory:
        chat = Chat(memory)
        memory.mark(chat.say(DANA).captured[0].id)
        chat.say("I paid Rafa back 50")
        chat.say("Forget that I love zydeco")
        assert chat.call("forget", query="zydeco", request_id="1").approval.endswith(
            "? I love zydeco"
        )
        assert values(memory) == ["Dana", "penicillin", "Rafa"]
        chat.call("forget", query="zydeco", request_id="1", approved=True)
    with Memory(home) as memory:
        memory.rebuild()
        kept = {fact.value: (fact.importance, fact.amount) for fact in memory.facts().facts}
    assert kept == {"Dana": (5, None), "penicillin": (4, None), "Rafa": (3, 150)}
    assert files_holding(home, "zydeco") == []


def test_a_message_that_is_named_goes_with_all_its_facts_and_the_owner_is_told(memory, chat):
    said = chat.say(DANA).id
    chat.say("forget what I said about zydeco")
    assert "; I'm allergic to penicillin" in chat.call("forget", ids=said).approval


def test_a_workspace_does_not_take_its_stock_prompts_twins(memory):
    for workspace in "ab":
        Chat(memory, workspace).turn(
            "Run the tests", f"The tests in {workspace} fail, all of them."
        )
    memory.forget(workspace="a")
    assert stored(memory) == ["Run the tests", "The tests in b fail, all of them."]


@pytest.mark.parametrize(
    ("told", "asked", "answer", "word"),
    [
        ("My therapist is Dr. Okonkwo, on Fridays", "Who is it?", "It's Dr. Okonkwo.", "Okonkwo"),
        ("我前男友叫陈昊", "他是谁？", "他叫陈昊。", "陈昊"),
        ("我前男友叫陈昊", "我前男友是谁？", "你之前提到过，那个人的名字是陈昊，别难过。", "陈昊"),
    ],
)
def test_a_short_answer_is_an_echo(memory, home, told, asked, answer, word):
    said = Chat(memory).say(told).id
    Chat(memory).turn(asked, answer)
    Chat(memory).turn("When is the release?", "We ship on Fridays, after the review.")
    memory.forget([said])
    assert (files_holding(home, word), len(stored(memory))) == ([], 3)


def test_a_technical_token_is_nobodys_code(memory):
    said = Chat(memory, "a").say("My side project uses python3.12 and sha256").id
    Chat(memory, "b").reply("Downloads are checked against a sha256 manifest first.")
    memory.forget([said])
    assert len(stored(memory)) == 1


def test_what_the_model_wrote_goes_only_if_it_tells_of_it(memory, chat, home):
    said = chat.say("The client is Vantablack Holdings. Anyway, save the state.").id
    chat.use("project", next="write the tests")
    memory.approve([first_id(chat.use("remember", text="User is allergic to shellfish"))])
    chat.use("remember", text="客户是一家控股公司")
    chat.say("go on")
    chat.use("project", task="Pitch deck for Vantablack", revision=1)
    memory.forget([said])
    assert list(memory.projects().projects[0].fields) == ["next"]
    assert (len(values(memory)), memory.proposals().total) == (1, 0)
    assert files_holding(home, "Vantablack") == []


def test_forgetting_a_proposal_leaves_the_message(memory, chat):
    chat.say("I live in Duluth")
    memory.forget([first_id(chat.use("remember", text="User lives in Duluth, Minnesota"))])
    assert values(memory) == ["Duluth"]


@pytest.mark.parametrize("query", ["peanut allergy", "passport number", "护照号", "银行卡号"])
def test_what_was_never_stored_takes_nothing_else(hybrid, query):
    for text in ("I'm allergic to penicillin", "My phone number is 555-0142", "我有高血压"):
        Chat(hybrid).say(text)
    chat = Chat(hybrid)
    chat.say(f"Forget my {query}")
    assert chat.use("forget", query=query).startswith("Nothing")
    assert (len(stored(hybrid)), hybrid.proposals().total) == (4, 0)


@pytest.mark.parametrize("opening", ["Don't remember this: my bonus is 48,500", "Forget my locker"])
def test_the_model_writes_nothing_in_a_turn_that_is_kept_out(memory, chat, home, opening):
    chat.say("my locker is K-417")
    chat.say(opening)
    chat.call("forget", query="locker")
    calls = [chat.call("remember", text="Bonus: 48,500"), chat.call("project", task="48,500")]
    assert ({each.error for each in calls}, files_holding(home, "48,500")) == (
        {"module_disabled"},
        [],
    )
    chat.say("back to work")
    chat.use("project", task="port the parser")


def test_undo_does_not_reach_back_through_a_pause(memory, chat):
    chat.say("I love jazz")
    chat.command("pause")
    assert "paused" in chat.command("undo")
    assert texts(memory.facts().facts) == ["I love jazz"]


@pytest.mark.parametrize(
    ("asked", "left"), [("Who sang in that film?", 2), ("Which song did Elton record?", 1)]
)
def test_a_name_elsewhere_is_an_echo_only_where_the_message_was_given(memory, asked, left):
    Chat(memory).say("That song was recorded by Elton Fairweather in Leeds", at=day(1))
    Chat(memory).turn(asked, "It was Fairweather.")
    memory.forget(since=day(1), until=day(2))
    assert len(stored(memory)) == left


def test_a_decade_or_a_time_of_day_is_no_code(memory):
    said = Chat(memory).say("Bowling paid well in the 1960s, and lanes opened 8:30-17:30").id
    Chat(memory).turn("Tell me of museums", "Most date from the 1960s, and open 8:30-17:30.")
    memory.forget([said])
    assert len(stored(memory)) == 2
