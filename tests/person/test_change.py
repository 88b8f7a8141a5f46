import uuid
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jiyi import Memory
from tests.support import day, files_holding, values

LINES = [
    *("I live in Leeds", "I moved to Oslo", "I've moved to Porto", "My name is Lin"),
    *("我爱喝咖啡", "我现在不喝咖啡了", "I'm allergic to cashews", "记住：车位是B2-117"),
    *("我欠老李500", "老李的钱还了300", "I owe Rafa 200", "I paid Rafa back 300"),
    *("我是他同事", "In this project, always use pnpm", "the demo is in room 5B"),
]
histories = st.lists(st.tuples(st.sampled_from(LINES), st.sampled_from("ab")), max_size=24).map(
    lambda lines: [
        {"text": text, "session": session, "ref": place, "at": day(1, 10 * place)}
        for place, (text, session) in enumerate(lines)
    ]
)


@pytest.fixture
def moved(memory):
    for number, text in [(10, "I live in Leeds"), (70, "I moved to Oslo"), (130, LINES[2])]:
        memory.turn(text, session=text, at=day(number))
    return memory


def test_chatter_gives_no_facts_and_a_repeat_reinforces(memory):
    for text in ["hi", "thanks", "Do I like sushi?", *["I'm allergic to cashews"] * 3]:
        memory.turn(text)
    (fact,) = memory.facts().facts
    assert (fact.value, fact.polarity, len(fact.sources)) == ("cashews", "dislike", 3)


def test_a_move_closes_the_old_home_and_keeps_the_past(moved):
    assert values(moved) == ["Porto"]
    assert values(moved, as_of=day(40)) == ["Leeds"]
    assert values(moved, as_of=day(70)) == ["Oslo"]
    assert values(moved, as_of=day(1)) == []
    periods = [(fact.since, fact.until) for fact in moved.facts(history=True).facts]
    assert periods == [(day(10), day(70)), (day(70), day(130)), (day(130), None)]


def test_an_outdated_message_is_given_only_marked_and_with_what_holds_now(moved):
    hits = moved.search("live in Leeds").hits
    assert {hit.outdated for hit in hits if "Leeds" in hit.text} == {True}
    reply = moved.recall("do I live in Leeds?")
    lines = (reply.profile.text + reply.recall.text).splitlines()
    assert all("[outdated]" in line for line in lines if "Leeds" in line or "Oslo" in line)
    assert any("Porto" in line and "[outdated]" not in line for line in lines)
    assert [hit.outdated for hit in moved.messages().hits] == [False, True, True]


def test_a_reversed_taste_leaves_one_current_fact(memory):
    memory.turn("我爱喝咖啡", at=day(1))
    memory.turn("我现在不喝咖啡了", at=day(9))
    assert [(fact.value, fact.polarity) for fact in memory.facts().facts] == [("咖啡", "dislike")]
    assert [fact.polarity for fact in memory.facts(as_of=day(2)).facts] == ["like"]


def test_facts_stay_in_their_language_with_names_intact(memory):
    for text, name in [("我同事叫林小满", "林小满"), ("My sister is June", "June")]:
        (fact,) = memory.turn(text).captured
        assert (fact.value, fact.text) == (name, text)


def test_a_repayment_shows_in_the_ledger_and_the_profile(memory):
    memory.turn("我欠老李500")
    memory.turn("老李的钱还了300")
    (balance,) = memory.ledger().balances
    assert (balance.debtor, balance.creditor, balance.amount) == (None, "老李", Decimal(200))
    assert [entry.change for entry in balance.entries] == [500, -300]
    assert "200" in memory.profile().text
    memory.turn("老李的钱还清了")
    assert (memory.ledger().balances, values(memory)) == ([], [])
    assert len(memory.ledger(settled=True).balances) == 1


def without_ids(memory, user):
    facts = memory.facts(user=user, history=True).facts
    return (
        [(fact.ref, fact.text, fact.since, fact.until, len(fact.sources)) for fact in facts],
        [(each.creditor, each.amount) for each in memory.ledger(user=user).balances],
        [(each.reason, each.at) for each in memory.questions(user=user).questions],
    )


@settings(max_examples=40)
@given(history=histories, data=st.data())
def test_any_order_of_import_ends_in_the_same_facts(shared_memory, history, data):
    orderly, shuffled = uuid.uuid4().hex, uuid.uuid4().hex
    shared_memory.ingest(history, user=orderly)
    for message in data.draw(st.permutations(history)):
        shared_memory.ingest([message], user=shuffled)
    assert without_ids(shared_memory, shuffled) == without_ids(shared_memory, orderly)


def state(memory, user):
    facts = memory.facts(user=user, history=True, as_of=day(9)).facts
    return (
        facts,
        [memory.curve(fact.id, user=user, at=day(9)) for fact in facts],
        memory.ledger(user=user, settled=True),
        memory.questions(user=user),
        memory.messages(user=user, limit=99),
        memory.profile(user=user, at=day(9)),
        {hit.id for hit in memory.search("Leeds 咖啡 demo", user=user, at=day(9), limit=99).hits},
    )


def edit(memory, user, data):
    def some(records):
        return [each for each in records if data.draw(st.integers(0, 3)) == 0]

    for question in some(memory.questions(user=user).questions):
        if question in memory.questions(user=user).questions:
            memory.answer(question.id, data.draw(st.sampled_from(question.options)), user=user)
    for record in some(memory.facts(user=user).facts + memory.messages(user=user).hits):
        memory.mark(record.id, data.draw(st.integers(1, 5)), user=user)
    memory.forget([hit.id for hit in some(memory.messages(user=user).hits)], user=user)


@settings(max_examples=30)
@given(history=histories, data=st.data())
def test_a_follower_a_restart_and_a_rebuild_all_reproduce_the_state(shared_memory, history, data):
    user = uuid.uuid4().hex
    with Memory(shared_memory.home) as follower, Memory(shared_memory.home) as restarted:
        follower.status(user=user)
        shared_memory.ingest(history, user=user)
        edit(shared_memory, user, data)
        before = state(shared_memory, user)
        assert state(follower, user) == before
        assert state(restarted, user) == before
        shared_memory.rebuild(user=user)
        assert state(shared_memory, user) == before
        assert state(follower, user) == before


def test_a_rebuild_applies_todays_rules_and_leaves_no_second_copy(memory, home, monkeypatch):
    with monkeypatch.context() as older:
        older.setattr("jiyi.capture.claims.extract", lambda *_: ())
        said = memory.turn("I live in Leeds")
    assert values(memory) == []
    rebuilt = memory.rebuild()
    assert (rebuilt.messages, rebuilt.facts, values(memory)) == (1, 1, ["Leeds"])
    memory.rebuild()
    memory.forget([said.id])
    assert files_holding(home, "Leeds") == []


def test_a_late_turn_on_another_matter_does_not_fold_the_whole_history_again(memory):
    memory.turn("I live in Leeds", session="a", at=day(1))
    memory.turn("I work at Siemens", session="b", at=day(9))
    biography = memory._minds.of("owner").biographies.in_workspace(None)
    folded = biography.person
    for session in ("a", "c"):
        memory.turn("write a function that sorts a list", session=session, at=day(2))
    memory.turn("I'm allergic to cashews", session="d", at=day(3))
    assert biography.person is folded
    assert values(memory) == ["Leeds", "cashews", "Siemens"]


def test_a_single_quoted_line_is_not_the_users_own(memory):
    assert memory.turn("> I live in Paris").captured == []
