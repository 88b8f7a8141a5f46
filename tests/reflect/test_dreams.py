from datetime import timedelta

import pytest

from jiyi.clock import now
from jiyi.errors import InvalidInputError
from tests.chat import Chat, first_id
from tests.reflect.scripted import completion, endpoint, lend
from tests.support import eventually, files_holding, given, texts

FACTS = ["I love jazz", "I live in Leeds"]
GUESS = "They might enjoy the Leeds saxophone festival"


@pytest.fixture
def links(memory):
    return [Chat(memory).say(text).captured[0].id for text in FACTS]


def dream(memory, links, guess=GUESS):
    return first_id(Chat(memory).use("dream", guess=guess, basis="jazz and the city", ids=links))


def test_a_dream_is_kept_apart_from_facts(memory, links):
    key = dream(memory, links)
    (found,) = memory.dreams().dreams
    assert (found.guess, texts(found.links), found.state) == (GUESS, FACTS, "unconfirmed")
    assert texts(memory.facts().facts) == FACTS
    assert "saxophone" not in str(memory.search("saxophone festival").hits) + memory.profile().text
    assert memory.search("saxophone", kind="dream").hits[0].id == key == dream(memory, links)
    assert Chat(memory).call("dream", guess="x", basis="y", ids=links[:1]).error == "invalid"


def test_it_surfaces_rarely_only_when_relevant_and_marked(memory, links):
    dream(memory, links)
    dream(memory, links, "They might take up pottery classes")

    def told(text, days=0, **settings):
        return Chat(memory, **settings).say(text, at=now() + timedelta(days=days)).recall.text

    assert "might" not in told("sort this list") + told("any saxophone festival?", dream=False)
    assert f"unverified guess by the assistant, not a fact: {GUESS}" in told(
        "a saxophone festival?"
    )
    assert "might" not in told("any pottery classes?") + told("a saxophone festival?", days=2)
    assert "might take up pottery" in told("are there pottery classes?", days=2)


def test_the_owners_confirmation_makes_a_fact_and_can_be_withdrawn(memory, links):
    key = dream(memory, links)
    (fact,) = memory.set_dream(key, "approved").ids
    assert memory.set_dream(key, "approved").ids == [fact]
    assert GUESS in given(Chat(memory, "blog").say("hello"))
    assert [each.words for each in memory.lineage(fact).evidence] == [*FACTS, GUESS]
    memory.set_dream(key, "unconfirmed")
    assert texts(memory.facts(history=True).facts) == FACTS
    assert memory.dreams().dreams[0].state == "unconfirmed"


def test_it_falls_with_what_it_links(memory, links, home):
    dream(memory, links)
    Chat(memory).say("I moved to Oslo")
    assert memory.dreams().dreams[0].outdated
    assert "might" not in given(Chat(memory).say("any festival to enjoy?"))
    memory.forget(links[:1])
    assert (memory.dreams().total, files_holding(home, "saxophone")) == (0, [])


def test_the_owner_asks_for_one_and_only_then_is_a_model_called(memory, links):
    Chat(memory).say("In this repo, always use pnpm")
    assert lend(memory) is None
    memory.ask_for_dream()
    entries = [
        {"guess": GUESS, "basis": "both", "quotes": FACTS},
        {"guess": "They own a yacht", "basis": "none", "quotes": ["I love sailing", FACTS[0]]},
    ]
    job = lend(memory, {"dreams": entries})
    assert [text in job.prompt for text in (*FACTS, "pnpm")] == [True, True, False]
    assert ([each.guess for each in memory.dreams().dreams], lend(memory)) == ([GUESS], None)


def test_one_that_was_asked_for_starts_once_an_endpoint_is_set(memory, links):
    assert memory.ask_for_dream().state == "no_model"
    with endpoint(lambda _: completion("{}")) as (url, requests):
        memory.configure({"llm_url": url})
        assert FACTS[0] in str(eventually(lambda: requests))


def test_there_is_no_dream_without_facts(memory):
    with pytest.raises(InvalidInputError, match="at least two facts"):
        memory.ask_for_dream()
