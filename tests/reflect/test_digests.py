import pytest
from hypothesis import given as for_all
from hypothesis import strategies as st

from jiyi import Memory
from jiyi.arguments import Ending
from jiyi.reflect.digests.outline import outline
from tests.chat import Chat
from tests.support import files_holding, given, texts

REQUEST = "The login page hangs after the upgrade. Please find out why."
REPLY = """Sure!
I traced the request through the gateway.

```
TRACE raw output 0xDEAD
```
The root cause is a missing index on sessions.token. We decided to keep Postgres 15.4.
- You still need to run the migration on staging.
Let me know if you want more."""
ACTIONS = {"tools": ["read", "edit", "read"], "files": ["src/auth.py"]}


def digests(memory):
    return texts(memory.records("digest").hits)


def test_a_turn_gives_a_structured_digest(memory):
    chat = Chat(memory)
    chat.turn(REQUEST, REPLY, **ACTIONS)
    (digest,) = memory.records("digest").hits
    assert digest.text.splitlines()[1:] == [
        f"Request: {REQUEST}",
        "Conclusion: The root cause is a missing index on sessions.token.",
        "Decisions: We decided to keep Postgres 15.4.",
        "To do: You still need to run the migration on staging.",
        "Actions: used read, edit. Files: src/auth.py.",
    ]
    assert (digest.by, digest.workspace, digest.text[:6]) == ("assistant", "shop", "Topic:")
    assert [each.words for each in memory.lineage(digest.id).evidence] == [REQUEST, REPLY]


def test_a_chinese_turn_gives_a_chinese_digest(memory):
    reply = "好的。我查了网关日志。原因是 sessions 表缺少索引。"
    reply += "我们决定继续用 Postgres 15.4。接下来要在预发环境跑迁移。"
    Chat(memory).turn("升级之后登录页卡住了，帮我查一下原因", reply)
    assert digests(memory)[0].splitlines()[2:] == [
        "结论：原因是 sessions 表缺少索引。",
        "决定：我们决定继续用 Postgres 15.4。",
        "待办：接下来要在预发环境跑迁移。",
    ]


@pytest.mark.parametrize(("shortest", "count"), [(60, 0), (10, 1)])
def test_a_short_turn_gives_none(memory, shortest, count):
    Chat(memory, digest_min_chars=shortest).turn("is it raining?", "It is not.")
    assert len(digests(memory)) == count


def test_history_and_turns_that_are_kept_out_give_none(memory):
    chat = Chat(memory)
    chat.say(REQUEST)
    chat.reply(REPLY)
    chat.turn(f"don't remember this: {REQUEST}", REPLY)
    assert digests(memory) == []


def test_a_replay_digests_once_and_never_brings_a_forgotten_one_back(memory):
    turn = [
        {"text": REQUEST, "ref": "1"},
        {"text": REPLY, "ref": "2", "role": "assistant", "ending": {}},
    ]
    memory.ingest([turn[0], turn[1] | {"ending": None}])
    for _ in range(2):
        memory.ingest(turn)
    (digest,) = memory.records("digest").hits
    memory.forget([digest.id])
    memory.ingest(turn)
    assert (digests(memory), memory.messages().total) == ([], 2)


@pytest.mark.parametrize(
    "question",
    [
        "why did the login page hang?",
        "remember last time the login page hung?",
        "what did we change in src/auth.py?",
    ],
)
def test_a_digest_and_its_messages_take_one_place(memory, question):
    Chat(memory).turn(REQUEST, REPLY, **ACTIONS)
    kinds = {hit.kind for hit in Chat(memory).say(question).recall.items}
    assert kinds in ({"digest"}, {"message"})
    assert "auth.py" not in question or kinds == {"digest"}
    assert given(Chat(memory, "blog").say(question)) == ""


def test_correcting_or_forgetting_a_source_takes_its_digest(memory, home):
    chat = Chat(memory)
    chat.turn(
        "I live in Timbuktu. What should I see here this weekend?", "The old mosque, for one."
    )
    assert memory.search("Timbuktu", kind="digest").hits
    chat.say("I moved to Oslo")
    assert memory.search("Timbuktu", kind="digest").hits == []
    memory.forget([memory.facts(history=True).facts[0].id])
    assert files_holding(home, "Timbuktu") == []


def compact(chat, text):
    return chat.reply(text, compaction={"covers": list(chat.refs), "given": chat.seen})


def test_a_summary_is_kept_without_what_jiyi_gave(memory):
    Chat(memory).say("I'm allergic to cashews")
    chat = Chat(memory)
    chat.turn(REQUEST, REPLY)
    own = "The hang came from build zebra-77."
    assert compact(chat, f"The user has an allergy to cashews. {own}\n<jiyi-profile>").stored == 1
    assert memory.search("zebra-77", kind="digest").hits[0].text == own
    assert own in given(Chat(memory).say("what was wrong with build zebra-77?"))
    assert own in digests(memory)


@pytest.mark.parametrize("gap", ["off_record", "paused", "forgotten"])
def test_a_summary_keeps_nothing_that_was_kept_out(home, gap):
    with Memory(home) as memory:
        chat = Chat(memory)
        chat.turn(REQUEST, REPLY)
        if gap == "paused":
            memory.pause(chat.session)
        said = chat.say("don't remember this: " * (gap == "off_record") + "Ottoline sued me")
        memory.resume(chat.session)
        memory.forget([said.id] if said.id else [])
        compact(chat, "The login page hangs. The user is in a lawsuit with Ottoline.")
        assert digests(memory)[0] == "The login page hangs."
    assert files_holding(home, "Ottoline") == files_holding(home, "lawsuit") == []


@for_all(st.text(max_size=3000), st.text(max_size=3000))
def test_any_turn_gives_a_few_short_lines(request_, reply):
    lines = outline(request_, reply, Ending())
    assert 1 <= len(lines) <= 5
    assert all(len(line) < 350 and "\n" not in line for line in lines)


def test_a_summary_does_not_keep_or_outlive_what_was_given_in_other_words(memory):
    Chat(memory).say("I'm allergic to peanuts and I live in Duluth")
    chat = Chat(memory)
    chat.turn(REQUEST, REPLY)
    compact(chat, "- The login page hangs.\n- Has a severe nut allergy.\n- 用户住在德卢斯")
    assert digests(memory)[0] == "- The login page hangs."
    memory.forget([memory.facts().facts[0].id])
    assert [text[:5] for text in digests(memory)] == ["Topic"]


def test_headings_are_cues_and_pleasantries_are_no_conclusion(memory):
    reply = "Thanks for sharing! Let me look.\n\n## Root cause\n\nThe token has no index.\n\n"
    Chat(memory).turn(REQUEST, reply + "## Next steps\n\n1. Migrate staging")
    assert digests(memory)[0].splitlines()[2:] == [
        "Conclusion: The token has no index.",
        "To do: Migrate staging",
    ]
