"""The operations that the panel's lists and figures come from."""

from datetime import timedelta
from uuid import uuid4

from hypothesis import given, settings
from hypothesis import strategies as st

from jiyi.clock import now
from jiyi.context.browsing.words import highlights
from tests.reflect.scripted import FILLER
from tests.support import day

LINES = ["I love hiking", "I live in Porto", "I moved to Lisbon", "The oven is broken", "我不吃辣"]


def listed(memory, *query, **arguments):
    return [card.record.text for card in memory.browse(*query, **arguments).cards]


@settings(max_examples=15)
@given(
    st.lists(st.tuples(st.sampled_from(LINES), st.integers(1, 3)), max_size=8), st.integers(1, 4)
)
def test_pages_hold_every_memory_once_newest_first(shared_memory, said, size):
    user = uuid4().hex
    for text, number in said:
        shared_memory.turn(text, user=user, at=day(number), session=uuid4().hex)
    whole = shared_memory.browse(user=user)
    offsets = range(0, whole.total, size)
    paged = [
        x for n in offsets for x in shared_memory.browse(user=user, limit=size, offset=n).cards
    ]
    records = [card.record for card in paged]
    assert records == [card.record for card in whole.cards]
    assert len({each.id for each in records}) == whole.total
    assert [each.at for each in records] == sorted((each.at for each in records), reverse=True)


@given(st.text("ab Ａ会會议🦷_é", max_size=20), st.text("ab 会议", max_size=6))
def test_highlights_are_in_order_within_the_text_and_never_touch(text, query):
    edges = [edge for span in highlights(text, query) for edge in span]
    assert edges == sorted(set(edges))
    assert all(0 <= edge <= len(text) for edge in edges)


def test_a_fact_takes_the_place_of_its_message_except_among_messages(memory):
    memory.turn("By the way, I love hiking")
    assert listed(memory) == listed(memory, "hiking", kinds=["fact"]) == ["I love hiking"]
    assert listed(memory, kinds=["message"]) == ["By the way, I love hiking"]
    assert listed(memory, "hiking", kinds=["message"]) == ["By the way, I love hiking"]


def test_a_digest_has_a_layer_of_its_own(memory):
    reply = {"text": FILLER, "role": "assistant", "ending": {}}
    memory.ingest([{"text": "How should we deploy?"}, reply])
    for query in ("", "deploy"):
        assert [x.record.kind for x in memory.browse(query, kinds=["digest"]).cards] == ["digest"]


def test_what_holds_the_words_comes_before_the_answer_to_it(memory):
    answer = {"text": "Safari cannot parse that date format.", "role": "assistant"}
    memory.ingest([{"text": "Why is the tide chart blank?"}, answer])
    assert listed(memory, "tide chart")[0] == "Why is the tide chart blank?"


def test_an_unfinished_word_is_completed_from_the_users_own_memory_only(memory):
    memory.turn("The dentist is on Mill Road")
    for number in range(3):
        memory.turn(f"Dentures, set {number}", user="other")
    assert listed(memory, "DENT") == ["The dentist is on Mill Road"]
    assert listed(memory, "dent ") == []


def test_a_search_keeps_to_the_chosen_status(memory):
    memory.turn("I live in Porto", at=day(1), session="a")
    memory.turn("I moved to Lisbon", at=day(2), session="b")
    memory.archive([memory.turn("The Porto office is closed", session="c").id])
    assert listed(memory, "Porto", status="outdated") == ["I live in Porto"]
    assert listed(memory, "Porto", status="archived") == ["The Porto office is closed"]
    assert listed(memory, "Porto", kinds=["fact"]) == []


def test_activity_counts_each_day_and_leaves_out_the_future(memory):
    for text, days in [("I love hiking", 2), ("Hello", 2), ("Long ago", 9), ("Not yet", -3)]:
        memory.turn(text, at=now() - timedelta(days=days), session=text)
    days = memory.activity(days=3).days
    assert [(each.messages, each.facts) for each in days] == [(2, 1), (0, 0), (0, 0)]
    assert days[-1].day == now().date()


def test_the_pulse_moves_with_a_change_and_not_with_a_look(memory):
    before = memory.pulse()
    memory.browse("anything")
    assert memory.pulse() == before
    memory.propose("Is learning Portuguese", agent={})
    assert memory.pulse().revision > before.revision
    assert (before.awaiting, memory.pulse().awaiting) == (0, 1)
