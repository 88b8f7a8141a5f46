import pytest

from jiyi import Memory
from jiyi.errors import InvalidInputError
from tests.chat import Chat, first_id
from tests.support import day, files_holding, given, texts, values


def test_an_edit_is_a_new_version_that_leads_to_the_original_words(memory, chat):
    (old,) = chat.say("Fine. I live in Leeds").captured
    (new,) = memory.edit(old.id, "I live in York").ids
    lineage = memory.lineage(new)
    assert values(memory) == ["York"]
    assert [(hit.text, hit.outdated) for hit in lineage.versions] == [
        ("I live in Leeds", True),
        ("I live in York", False),
    ]
    assert (lineage.evidence[0].words, lineage.evidence[0].start) == ("I live in Leeds", 6)
    assert "Leeds" not in given(Chat(memory).say("where do I live?"))
    with pytest.raises(InvalidInputError, match="no longer holds"):
        memory.edit(old.id, "I live in Hull")


@pytest.mark.parametrize("text", ["I live in York", "York, by the river", "住在约克"])
def test_a_later_move_replaces_an_edited_home(memory, chat, text):
    memory.edit(chat.say("I live in Leeds").captured[0].id, text)
    assert texts(memory.facts().facts) == [text]
    chat.say("I moved to Oslo")
    assert values(memory) == ["Oslo"]


def test_an_edit_keeps_kind_reach_mark_and_due_date(memory, chat):
    (rule,) = chat.say("In this repo, never commit to main").captured
    (promise,) = chat.say("Remind me to call the dentist tomorrow", at=day(1)).captured
    memory.mark(rule.id, 4)
    memory.edit(rule.id, "Changes go through a pull request")
    memory.edit(promise.id, "Remind me to call the vet tomorrow")
    kept = {fact.kind: fact for fact in memory.facts().facts}
    assert (kept["rule"].workspace, kept["rule"].importance) == ("shop", 4)
    assert (kept["promise"].due, kept["promise"].value) == (promise.due, "call the vet")


def test_editing_a_debt_sets_the_balance(memory, chat):
    memory.edit(chat.say("I owe Rafa 200").captured[0].id, "I owe Rafael 300")
    assert [(each.creditor, each.amount) for each in memory.ledger().balances] == [("Rafael", 300)]


def test_editing_a_message_puts_it_away_behind_a_fact(memory, chat):
    memory.edit(chat.say("the demo is in room 5B").id, "the demo is in room 7C")
    told = given(Chat(memory).say("which room is the demo in?"))
    assert ("7C" in told, "5B" in told) == (True, False)


def test_forgetting_a_fact_takes_all_of_its_versions(home):
    with Memory(home) as memory:
        (first,) = memory.turn("I live in Timbuktu").captured
        (second,) = memory.edit(first.id, "I live in Ouagadougou").ids
        (third,) = memory.edit(second, "I live in Bamako").ids
    with Memory(home) as memory:
        memory.rebuild()
        assert values(memory) == ["Bamako"]
        memory.forget([third])
        assert values(memory, history=True) == []
    assert [
        word for word in ("Timbuktu", "Ouagadougou", "Bamako") if files_holding(home, word)
    ] == []


def test_the_owners_verdict_outranks_the_models(memory, chat):
    chat.say("why is it slow?")
    parts = {"conclusion": "The cache is cold", "basis": "timings", "disproof": "slow when warm"}
    judgement = first_id(chat.use("judge", **parts))
    assert memory.judgements().judgements[0].ruling is None
    memory.verdict(judgement, "wrong")
    chat.use("judge", id=judgement, verdict="right")
    (found,) = memory.judgements().judgements
    assert (found.ruling.by, found.ruling.verdict, len(found.rulings)) == ("user", "wrong", 2)
    assert (found.conclusion, found.basis, found.disproof) == tuple(parts.values())
    assert [each.words for each in memory.lineage(judgement).evidence] == ["why is it slow?"]
    assert "cold" not in given(Chat(memory).say("is the cache cold?"))
    assert chat.call("judge", conclusion="It is the disk").error == "invalid"


def test_the_audit_finds_duplicates_conflicts_stale_facts_and_missing_sources(memory, chat):
    chat.say("I love oolong tea", at=day(-900))
    for number in (12, 13):
        memory.remember(f"The bike is in rack {number}")
    memory.remember("The spare key is under the mat")
    memory.edit(memory.remember("the key").captured[0].id, "Spare key: under the mat")
    Chat(memory).use("remember", text="User keeps bees")
    findings = {each.problem: texts(each.records) for each in memory.audit().findings}
    assert findings == {
        "duplicate": ["The spare key is under the mat", "Spare key: under the mat"],
        "conflict": ["The bike is in rack 12", "The bike is in rack 13"],
        "stale": ["I love oolong tea"],
        "no_source": ["User keeps bees"],
    }
