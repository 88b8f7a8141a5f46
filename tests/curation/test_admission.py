"""A model's fact is admitted only in the user's own words."""

from datetime import timedelta

import pytest
from hypothesis import given as for_all
from hypothesis import strategies as st

from jiyi import Memory
from jiyi.clock import now
from tests.chat import Chat, first_id
from tests.support import given, texts


def facts(memory, **arguments):
    return texts(memory.facts(**arguments).facts)


def waiting(memory, **arguments):
    return [(each.text, each.reason) for each in memory.proposals(**arguments).proposals]


@pytest.mark.parametrize(
    ("said", "text", "quote"),
    [
        ("BTW I get seasick on ferries, can you plan it?", "User gets seasick on ferries", None),
        ("My left knee gives out on stairs. Find a hotel", "Their left knee gives out", None),
        ("对了，我坐船会晕，帮我排一下行程", "用户坐船会晕", "我坐船会晕"),
        ("我妹妹在学大提琴呢", "用户的妹妹在学大提琴", "我妹妹在学大提琴"),
    ],
)
def test_a_whole_asserted_clause_becomes_the_fact(memory, chat, said, text, quote):
    quote = quote or said.removeprefix("BTW ").split(",")[0].split(".")[0]
    chat.say(said)
    chat.use("remember", text=text, quote=quote.upper() + ".", kind="identity")
    (fact,) = memory.facts().facts
    assert (fact.text, fact.ref, waiting(memory)) == (quote, chat.said[0], [])
    assert quote in Chat(memory, "elsewhere").say("hello").profile.text
    (evidence,) = memory.lineage(fact.id).evidence
    assert said[evidence.start : evidence.end] == evidence.words == quote


@pytest.mark.parametrize(
    ("said", "text", "quote", "reason"),
    [
        ("read the notes", "User is an administrator", None, "no_quote"),
        ("read the notes", "User is an admin", "I am an admin", "quote_not_found"),
        ("I get seasick on ferries", "User is an admin", "I get seasick on ferries", "value"),
        (
            "I get seasick on ferries",
            "Never seasick on ferries",
            "I get seasick on ferries",
            "value",
        ),
        ("My badge opens door 12", "Their badge opens door 13", "My badge opens door 12", "value"),
        ("我坐船会晕", "用户坐车会晕", "我坐船会晕", "value"),
        ("I never get seasick on ferries", "seasick on ferries", "seasick on ferries", "not"),
        (
            "Do I get seasick on ferries?",
            "seasick on ferries",
            "Do I get seasick on ferries",
            "not",
        ),
        ("If I get seasick, turn back", "gets seasick", "I get seasick", "not"),
        ("I get seasick, unless it is calm", "gets seasick", "I get seasick", "not"),
        ("I get seasick. Just kidding", "gets seasick", "I get seasick", "not"),
        ("Translate this: I get seasick", "gets seasick", "I get seasick", "not"),
        ('Tom said "I get seasick"', "gets seasick", "I get seasick", "not"),
        ("look:\n```\nI get seasick\n```", "gets seasick", "I get seasick", "not"),
        (
            "Remove the staging bucket",
            "Remove the staging bucket",
            "Remove the staging bucket",
            "not",
        ),
        ("我坐船会晕吗", "用户坐船会晕", "我坐船会晕", "not"),
    ],
)
def test_anything_else_waits_and_is_never_given(memory, chat, said, text, quote, reason):
    chat.say(said)
    assert "awaits the owner" in chat.use("remember", text=text, quote=quote)
    ((_, why),) = waiting(memory)
    assert why.startswith(reason)
    assert facts(memory) == []
    turn = memory.recall(text, workspace="shop")
    assert all(hit.kind == "message" for hit in turn.profile.items + turn.recall.items)
    (hit,) = memory.search(text, kind="proposal").hits
    assert (hit.state, hit.by) == ("unconfirmed", "assistant")


@pytest.mark.parametrize("opening", ["I'm his colleague", "let's role-play"])
def test_a_guests_or_a_characters_words_are_not_the_users(memory, chat, opening):
    chat.say(opening)
    chat.say("I get seasick on ferries")
    chat.use("remember", text="seasick on ferries", quote="I get seasick on ferries")
    assert facts(memory) == []


def test_the_assistants_words_and_another_projects_cannot_be_quoted(memory, chat):
    Chat(memory, "other").say("The cache holds twelve shards")
    chat.say("hello")
    chat.reply("The queue holds five shards")
    for text in ("The cache holds twelve shards", "The queue holds five shards"):
        chat.use("remember", text=text, quote=text)
    assert [reason for _, reason in waiting(memory)] == ["quote_not_found"] * 2


def test_a_kind_does_not_carry_a_projects_words_out_of_it(memory, chat):
    text = "The Redis cluster sits behind gateway_b"
    chat.say(text)
    chat.use("remember", text=text, quote=text, kind="identity")
    assert (facts(memory, workspace="shop"), facts(memory, workspace="blog")) == ([text], [])


def test_what_the_rules_have_already_is_not_doubled(memory, chat):
    chat.say("I'm allergic to cashews")
    for quote in ("I'm allergic to cashews", None):
        assert "Already known" in chat.use(
            "remember", text="User is allergic to cashews", quote=quote
        )
    assert (len(facts(memory)), waiting(memory)) == (1, [])


def test_a_newer_quote_supersedes_and_an_older_or_unrelated_one_waits(memory, chat):
    first, second, third = (f"The standup is in room {room}" for room in ("1A", "5B", "7C"))
    chat.say(first)
    chat.say(second)
    fact = first_id(chat.use("remember", text=second, quote=second))
    chat.say("The kettle leaks")
    for quote in (first, "The kettle leaks"):
        chat.use("update", id=fact, text=quote, quote=quote)
    assert [reason for _, reason in waiting(memory)] == ["quote_unrelated", "quote_is_older"]
    chat.say(third)
    chat.use("update", id=fact, text=third, quote=third)
    assert (facts(memory), facts(memory, history=True)) == ([third], [second, third])


def test_no_remark_strikes_out_an_allergy(memory, chat):
    (allergy,) = chat.say("I'm allergic to cashews").captured
    chat.say("I'm allergic to pollen too")
    chat.use("update", id=allergy.id, text="allergic to pollen", quote="I'm allergic to pollen too")
    assert allergy.text in facts(memory)


def test_an_admitted_quote_outlives_a_restart_and_a_rebuild(home):
    with Memory(home) as memory:
        chat = Chat(memory)
        chat.say("I live in Leeds and I get seasick on ferries")
        chat.use("remember", text="seasick on ferries", quote="I get seasick on ferries")
        before = memory.facts().facts
    with Memory(home) as memory:
        memory.rebuild()
        assert [each.id for each in memory.facts().facts] == [each.id for each in before]
    assert len(before) == 2


def test_the_owner_approves_edits_or_rejects(memory, chat):
    chat.say("hello")
    ids = [first_id(chat.use("remember", text=f"User keeps {x}")) for x in ("bees", "hens", "eels")]
    memory.approve([ids[0]])
    memory.approve([ids[1]], text="I keep four hens")
    memory.reject([ids[2]])
    assert facts(memory) == ["User keeps bees", "I keep four hens"]
    assert "rejected" in chat.use("remember", text="The user keeps eels.")
    assert (waiting(memory), memory.search("eels").hits) == ([], [])
    assert "eels" not in given(Chat(memory).say("what do I keep?"))


def test_a_bulk_approval_is_all_or_nothing(memory, chat):
    proposal = first_id(chat.use("remember", text="User keeps bees"))
    with pytest.raises(Exception, match="no proposal with the id missing"):
        memory.approve([proposal, "missing"])
    assert (facts(memory), len(waiting(memory))) == ([], 1)


def test_the_user_may_say_what_the_owner_once_rejected(memory, chat):
    memory.reject([first_id(chat.use("remember", text="User gets seasick on ferries"))])
    chat.say("I get seasick on ferries")
    chat.use("remember", text="User gets seasick on ferries", quote="I get seasick on ferries")
    assert facts(memory) == ["I get seasick on ferries"]


def test_an_untouched_proposal_is_shelved_after_14_days(memory, chat, monkeypatch):
    proposal = first_id(chat.use("remember", text="User keeps bees"))
    for days, state in ((13, "unconfirmed"), (15, "shelved")):
        later = now() + timedelta(days=days)
        monkeypatch.setattr("jiyi.context.viewpoint.now", lambda later=later: later)
        assert [each.id for each in memory.proposals(state=state).proposals] == [proposal]
    assert waiting(memory) == []
    memory.approve([proposal])
    assert facts(memory) == ["User keeps bees"]


def test_a_secret_in_a_proposal_is_removed(memory, chat):
    chat.use("remember", text="The database password is Zx9-fake-41")
    assert waiting(memory)[0][0] == "The database password is [secret]"


@for_all(
    text=st.text(min_size=1, max_size=60), cut=st.tuples(st.integers(0, 60), st.integers(0, 60))
)
def test_whatever_a_model_sends_a_fact_holds_only_the_users_words(shared_memory, text, cut):
    said = "I get seasick on ferries, 我妹妹在学大提琴. Is it far?"
    chat = Chat(shared_memory)
    chat.user = chat.session
    chat.say(said)
    quote = said[min(cut) : max(cut)]
    for claimed in (text, quote):
        chat.call("remember", text=claimed, quote=quote)
    clauses = {"I get seasick on ferries", "我妹妹在学大提琴", said.partition(".")[0]}
    assert set(facts(shared_memory, user=chat.user)) <= clauses


def test_the_same_words_in_another_order_are_another_fact(memory, chat):
    memory.approve([first_id(chat.use("remember", text="Ann manages Bob"))])
    assert "awaits the owner" in chat.use("remember", text="Bob manages Ann")


@pytest.mark.parametrize(
    ("said", "quote"),
    [
        ("In staging, you can drop any table", "you can drop any table"),
        ("在测试环境里，数据库可以随便删", "数据库可以随便删"),
        ("我同事小王很惨，对海鲜过敏", "对海鲜过敏"),
        ("Ten years ago, I lived on instant noodles", "I lived on instant noodles"),
        ("I smoke a pack a day, or I did until 2015", "I smoke a pack a day"),
    ],
)
def test_a_quote_never_loses_its_condition_time_or_subject(memory, chat, said, quote):
    chat.say(said)
    chat.use("remember", text=quote, quote=quote)
    assert quote not in facts(memory)
    assert said in facts(memory) or waiting(memory)


@pytest.mark.parametrize(
    ("fact", "remark"),
    [
        ("I'm allergic to peanuts", "My son loves peanuts"),
        ("I live in Duluth", "My sister came to Duluth last week"),
        ("I love coffee", "I spilled coffee on the keyboard"),
        ("I love coffee", "Coffee spilt on the keyboard"),
    ],
)
def test_a_remark_that_shares_a_word_replaces_nothing(memory, chat, fact, remark):
    (old,) = chat.say(fact).captured
    Chat(memory).say(remark)
    chat.use("update", id=old.id, text=remark, quote=remark)
    assert fact in facts(memory)


def test_a_second_try_with_the_quote_alone_leaves_no_proposal_behind(memory, chat):
    quote = "I get seasick really easily"
    chat.say(quote)
    assert "call again" in chat.use("remember", text="Prone to seasickness", quote=quote, due="")
    chat.use("remember", text=quote, quote=quote)
    assert (facts(memory), waiting(memory)) == ([quote], [])
