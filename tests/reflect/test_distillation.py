"""What a model answers is kept only as far as its sources bear it out."""

import json

import pytest
from hypothesis import given as for_all
from hypothesis import settings
from hypothesis import strategies as st

from jiyi import Memory
from tests.chat import Chat
from tests.reflect.scripted import FILLER, distil, lend, talk
from tests.support import files_holding, given, texts

SEASICK = "I get seasick on ferries"
CAT, FEAR = "My cat is called Miso", "My cat hides from the hoover"
SCENE = {"quotes": [CAT, FEAR], "text": "Their cat Miso hides from the hoover"}


@pytest.fixture
def chat(memory):
    return Chat(memory)


def kept(memory, kind="fact", **arguments):
    return texts(memory.records(kind, **arguments).hits)


def test_every_eighth_digest_makes_a_job_for_the_conversations_model(memory, chat):
    for round_ in range(2):
        talk(chat, *(f"question {round_}.{number}" for number in range(7)))
        assert lend(memory) is None
        talk(chat, "the eighth")
        job = lend(memory)
        assert (job.provider, job.model, job.prompt.count(FILLER)) == ("acme", "big", 8)
    assert (lend(memory), memory.distillation().waiting) == (None, 0)


def test_the_owner_may_name_another_model(memory, chat):
    memory.configure({"llm_model": "small"})
    talk(chat, "hello")
    job = distil(memory, {})
    assert (job.provider, job.model) == ("acme", "small")


def test_turns_go_to_no_model_that_they_were_not_said_to(memory, chat):
    chat.turn("first", FILLER, provider="local")
    chat.turn("second", FILLER)
    chat.turn("third", FILLER, provider=None, model=None)
    memory.distill()
    sent = {job.provider: job.prompt for job in iter(lambda: lend(memory), None)}
    assert {key: [w for w in ("first", "second", "third") if w in sent[key]] for key in sent} == {
        "local": ["first"],
        "acme": ["second"],
    }


def test_a_missed_fact_and_a_missed_change_are_caught(memory, chat):
    old, new = "The standup is in room 5B", "The standup happens in room 7C"
    chat.turn(old, "Ok.")
    talk(chat, f"{SEASICK}, so plan it by train")
    distil(memory, {"facts": [{"quote": SEASICK, "kind": "identity"}, {"quote": old}]})
    talk(chat, new)
    assert old in distil(memory, {"facts": [{"quote": new, "replaces": old}]}).prompt
    assert (kept(memory), kept(memory, state="outdated")) == ([new, SEASICK], [old])


@pytest.mark.parametrize(
    "quote", ["I am an admin", "seasick", "Do I like sushi", "You are a pilot", "I own a yacht"]
)
def test_a_fact_without_an_asserted_quote_is_dropped(memory, chat, quote):
    chat.turn(f"{SEASICK}. Do I like sushi?", f"You are a pilot. {FILLER}")
    talk(chat, "Translate this: I own a yacht")
    distil(memory, {"facts": [{"quote": quote, "kind": "identity"}]})
    assert (kept(memory), memory.proposals().total) == ([], 0)


CAUSE = "The hang is caused by a missing index in Postgres 15.4."


@pytest.mark.parametrize(
    ("text", "quote", "note"),
    [
        ("A missing index caused the hang", CAUSE, "A missing index caused the hang"),
        ("A missing index in Postgres 15.5 caused the hang", CAUSE, CAUSE[:-1]),
        ("A missing index in MySQL caused the hang", CAUSE, CAUSE[:-1]),
        ("The hang is not caused by a missing index", CAUSE, CAUSE[:-1]),
        ("卡顿是因为 Postgres 15.4 缺少索引", CAUSE, CAUSE[:-1]),
        ("Always upload the keys before deploying", "missing index in Postgres", None),
        ("A missing index caused the hang", "The index was missing all along", None),
    ],
)
def test_a_conclusion_is_the_assistants_note_in_its_workspace(memory, chat, text, quote, note):
    chat.turn("Why does the login hang?", f"I looked at it. {CAUSE}")
    distil(memory, {"notes": [{"text": text, "quote": quote}]})
    notes = memory.records("note").hits
    assert [(x.text, x.by, x.workspace) for x in notes] == [(note, "assistant", "shop")] * bool(
        note
    )
    assert memory.facts().facts == []
    assert not note or memory.lineage(notes[0].id).evidence[0].words == CAUSE[:-1]
    assert given(Chat(memory, "blog").say("why did the login hang?")) == ""


@pytest.mark.parametrize(
    ("changes", "is_kept"),
    [
        ({}, True),
        ({"text": "Their cat is called Miso, and their cat Miso hides from the hoover"}, False),
        ({"text": "Their cat Mizo hides from the hoover"}, False),
        ({"text": "Their cat hides from the hoover"}, False),
        ({"text": "猫 Miso 怕吸尘器"}, False),
        ({"quotes": [CAT, "My cat is ginger"]}, False),
        ({"quotes": [CAT]}, False),
    ],
)
def test_a_scene_is_shorter_than_its_sources_and_keeps_their_words(memory, chat, changes, is_kept):
    talk(chat, CAT, FEAR)
    distil(memory, {"facts": [{"quote": FEAR}], "scenes": [SCENE | changes]})
    assert kept(memory, "scene") == [SCENE["text"]] * is_kept


@pytest.mark.parametrize(
    ("text", "is_kept"),
    [
        ("同事叫林小满；sister is June", True),
        ("同事叫林晓满；sister is June", False),
        ("Colleague Lin Xiaoman; sister June", False),
        ("同事叫林小满，妹妹叫琼", False),
    ],
)
def test_names_stay_intact_and_in_their_language(memory, chat, text, is_kept):
    said = ["我同事叫林小满", "My sister is June"]
    talk(chat, *said)
    facts = [{"quote": each, "kind": "identity"} for each in said]
    distil(memory, {"facts": facts, "scenes": [{"quotes": said, "text": text}]})
    assert (kept(memory)[::-1], kept(memory, "scene")) == (said, [text] * is_kept)


@pytest.mark.parametrize(("depth", "kinds"), [(1, []), (2, ["scene"]), (3, ["scene", "portrait"])])
def test_the_depth_bounds_what_is_asked_and_kept(memory, chat, depth, kinds):
    memory.configure({"distill_depth": depth})
    talk(chat, CAT, FEAR)
    job = distil(memory, {"facts": [{"quote": FEAR}], "scenes": [SCENE], "portrait": SCENE})
    assert [kind for kind in ("scene", "portrait") if kept(memory, kind)] == kinds
    assert [kind for kind in ("scene", "portrait") if f'"{kind}' in job.system] == kinds


def test_portraits_are_versioned(memory, chat):
    memory.configure({"distill_depth": 3})
    talk(chat, CAT, "I live in Leeds")
    first = {"quotes": [CAT, "I live in Leeds"], "text": "Lives in Leeds with cat Miso"}
    distil(memory, {"portrait": first})
    talk(chat, "I love jazz")
    second = {"quotes": [*first["quotes"], "I love jazz"], "text": f"{first['text']}; loves jazz"}
    distil(memory, {"portrait": second})
    (portrait,) = memory.records("portrait").hits
    versions = memory.lineage(portrait.id).versions
    assert [(x.text, x.outdated) for x in versions] == [
        (first["text"], True),
        (second["text"], False),
    ]


def test_running_it_twice_adds_nothing(memory, chat):
    reply = {
        "facts": [{"quote": FEAR}],
        "notes": [{"text": "A missing index caused the hang", "quote": CAUSE}],
        "scenes": [SCENE],
    }
    counts = []
    for _ in range(2):
        talk(chat, CAT)
        chat.turn(FEAR, CAUSE)
        distil(memory, reply)
        counts.append({key: memory.stats().kinds[key] for key in ("note", "identity", "scene")})
    assert counts[0] == counts[1] == {"note": 2, "identity": 1, "scene": 1}
    assert distil(memory, reply) is None


@pytest.mark.parametrize("change", ["edit", "archive", "forget"])
def test_a_scene_falls_with_its_source(memory, chat, home, change):
    talk(chat, CAT, FEAR)
    distil(memory, {"facts": [{"quote": FEAR}], "scenes": [SCENE]})
    assert memory.search("Miso hoover", kind="scene", workspace="blog").hits
    cat = memory.facts().facts[0].id
    memory.edit(cat, "My cat is called Tofu") if change == "edit" else getattr(memory, change)(
        [cat]
    )
    assert memory.search("Miso hoover", kind="scene").hits == kept(memory, "scene") == []
    assert bool(files_holding(home, "Miso")) == (change != "forget")


def test_a_scene_reaches_only_where_all_its_sources_do(memory, chat):
    rule = "In this repo, never commit to main"
    talk(chat, CAT, rule)
    value = memory.facts().facts[1].value
    distil(memory, {"scenes": [{"quotes": [CAT, value], "text": f"Cat Miso; {value}"}]})
    assert [bool(kept(memory, "scene", workspace=w)) for w in ("shop", "blog")] == [True, False]


def test_what_is_forgotten_while_the_model_works_does_not_come_back(memory, chat, home):
    talk(chat, SEASICK)
    memory.distill()
    job = memory.next_job().job
    memory.forget(query="seasick")
    memory.finish_job(job.id, {"text": json.dumps({"facts": [{"quote": SEASICK}]})})
    assert (kept(memory), files_holding(home, "seasick")) == ([], [])


def test_a_sealed_folder_is_distilled_only_from_within_and_keeps_the_results(home):
    with Memory(home, llm_model="other", distill_depth=3) as memory:
        memory.set_workspace("vault", "sealed")
        talk(Chat(memory, "vault"), CAT, FEAR)
        talk(Chat(memory), "what do I own?")
        assert "Miso" not in distil(memory, {}, workspaces=["shop"]).prompt
        assert lend(memory, workspaces=["shop"]) is None
        reply = {"facts": [{"quote": FEAR}], "scenes": [SCENE], "portrait": SCENE}
        assert lend(memory, reply, workspaces=["vault"]).model == "big"
        assert (kept(memory, "scene", workspace="vault"), kept(memory, "portrait")) == (
            [SCENE["text"]],
            [],
        )
        assert memory.search("cat Miso hoover", workspace="shop", kind="scene").hits == []


KEYS = "facts notes scenes portrait quote quotes text kind replaces"
ANY_JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=20) | st.sampled_from([SEASICK, "seasick", CAT]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(KEYS.split()),
            inner,
        )
    ),
)


@settings(max_examples=60)
@for_all(ANY_JSON)
def test_whatever_the_model_answers_nothing_unsupported_is_kept(shared_memory, reply):
    chat = Chat(shared_memory)
    user = chat.user = chat.session
    talk(chat, SEASICK)
    shared_memory.distill(user=user)
    job = shared_memory.next_job(user=user).job
    shared_memory.finish_job(job.id, {"text": json.dumps(reply)}, user=user)
    assert kept(shared_memory, user=user) in ([], [SEASICK])
    assert shared_memory.stats(user=user).kinds.keys() <= {"message", "digest", "note"}


@pytest.mark.parametrize(
    ("said", "text", "is_kept"),
    [
        (["I love spicy ramen", "I hate cilantro"], "Loves spicy ramen, hates cilantro", True),
        (["I love spicy ramen", "I hate cilantro"], "Hates spicy ramen, loves cilantro", False),
        (["我喜欢喝美式", "我不喜欢奶茶"], "不喜欢美式，喜欢奶茶", False),
        (
            ["My sister is June", "My dog is called Biscuit"],
            "Sister is Biscuit, dog is June",
            False,
        ),
    ],
)
def test_a_scene_keeps_each_fact_in_its_own_sense(memory, chat, said, text, is_kept):
    talk(chat, *said)
    distil(memory, {"scenes": [{"quotes": said, "text": text}]})
    assert kept(memory, "scene") == [text] * is_kept
