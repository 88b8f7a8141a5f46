"""Delivery levels, quotas, paging and receipts."""

import json
import re

import pytest

from jiyi import tools
from jiyi.text.tokens import estimate_tokens
from tests.chat import RECORD_ID, Chat
from tests.support import day, texts

FOODS = [
    f"{a}{b}"
    for a in ("bar", "mel", "tor", "quin", "zab")
    for b in ["ak", "ep", "ix", "ol", "un", "ary", "eth", "ion", "ost", "ulm", "ab", "eg"]
]


def fill(memory, preferences=0, anchors=0):
    memory.turn("I'm allergic to cashews", at=day(1), session="a")
    for food in FOODS[:preferences]:
        memory.turn(f"I really love {food} with toast", at=day(2), session=food)
    for number in range(anchors):
        memory.remember(f"Crate {number} of the archive is kept on shelf {number * 7}", at=day(3))


@pytest.mark.parametrize(
    ("preferences", "anchors", "level"),
    [(10, 0, "full"), (45, 0, "compressed"), (60, 10, "grouped"), (5, 50, "protected_overflow")],
)
def test_the_profile_is_given_at_the_fullest_level_that_fits(memory, preferences, anchors, level):
    fill(memory, preferences, anchors)
    turn = Chat(memory).say("hello", at=day(4))
    text, items, total = turn.profile.text, turn.profile.items, len(memory.facts().facts)
    assert (turn.level, memory.receipts().receipts[0].level) == (level, level)
    assert len(text) <= 2000
    assert "cashews" in text
    assert all(hit.text in text for hit in items)
    assert (len(items) == total) == (level in ("full", "compressed"))
    assert len(items) == total or f"relevant: {total - len(items)}." in text
    missing = anchors - sum(hit.kind == "anchor" for hit in items)
    assert (
        (f"not shown here: {missing}." in text) == bool(missing) == (level == "protected_overflow")
    )


def test_one_kind_does_not_crowd_out_the_others(memory):
    for food in FOODS:
        memory.turn(f"From now on, never write {food} in a commit", at=day(2), session=food)
    memory.turn("I love jazz", at=day(1))
    assert "jazz" in memory.profile(at=day(3)).text
    assert "jazz" not in memory.profile(at=day(3), settings={"profile_quotas": {}}).text


def test_a_recall_quota_caps_a_kind(memory):
    for number in range(5):
        memory.turn(f"zeppelin hangar note {number}", session=number)
    reply = memory.recall("zeppelin hangar", settings={"recall_quotas": {"message": 2}})
    assert len(reply.recall.items) == 2


def test_what_did_not_fit_is_paged_from_a_stable_snapshot(memory):
    fill(memory, 60, 10)
    chat = Chat(memory)
    chat.say("hello", at=day(4))
    expected = {fact.id for fact in memory.facts().facts} - set(chat.seen)
    paged, cursor = [], None
    for number in range(10):
        text = chat.use("list", unseen=True, cursor=cursor)
        paged += RECORD_ID.findall(text)
        memory.turn(f"I hate {FOODS[number]} with toast", session="other")
        memory.turn(f"I love the number {number}", session="other", at=day(1))
        if not (cursor := next(iter(re.findall(r'cursor="(.+)"', text)), None)):
            break
    assert (sorted(paged), number > 0) == (sorted(expected), True)
    assert chat.call("list", cursor="nonsense").error == "invalid"


def test_messages_are_paged_without_gaps_whatever_is_added_or_erased(memory):
    memory.ingest([{"text": f"line {n}", "ref": n, "at": day(n // 4)} for n in range(25)])
    page = memory.records("message", limit=10)
    found = texts(page.hits)
    memory.forget([page.hits[0].id])
    while page.cursor:
        memory.turn("late", at=day(0))
        page = memory.records("message", limit=10, cursor=page.cursor)
        found += texts(page.hits)
    assert found == [f"line {n}" for n in reversed(range(25))]


def test_a_receipt_says_what_was_given_and_why_and_holds_no_words(memory, chat):
    Chat(memory).say("I live in Leeds")
    demo = Chat(memory).say("the demo is in room 5B").id
    turn = chat.say("which room is the demo in?")
    (receipt,) = memory.receipts(session=chat.session).receipts
    assert [(item.cause, item.record.text) for item in receipt.items] == [
        ("profile", "I live in Leeds"),
        ("match", "the demo is in room 5B"),
    ]
    assert (receipt.delivery, len(receipt.items[1].signals)) == ("unknown", 3)
    assert receipt.characters == len(turn.profile.text + turn.recall.text)
    assert memory.delivered([turn.receipt, "other"]).ids == [turn.receipt]
    memory.forget([demo])
    (receipt,) = memory.receipts(session=chat.session).receipts
    assert (receipt.delivery, receipt.items[1].record) == ("delivered", None)


def test_the_status_counts_the_tokens_of_blocks_and_tool_results(memory, chat):
    memory.turn("I live in Leeds", at=day(1))
    memory.turn("hello", at=day(2), session="old")
    before = memory.status().tokens_added
    added = [chat.say("hello").profile.text, chat.use("list")]
    status = memory.status()
    assert (
        status.tokens_added_today
        == status.tokens_added - before
        == sum(map(estimate_tokens, added))
    )
    assert before > 0


def test_all_tool_definitions_stay_under_2000_tokens():
    sent = [
        {key: tool[key] for key in ("name", "description", "parameters")}
        for tool in tools.definitions()
    ]
    assert estimate_tokens(json.dumps(sent)) < 2000
