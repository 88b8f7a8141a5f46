"""Sealed and off folders, moves, pauses and switches."""

import json
from pathlib import Path

import pytest

from jiyi import Memory, tools
from jiyi.clock import now
from jiyi.errors import NotFoundError
from tests.chat import Chat, first_id
from tests.support import day, given, stored, values

WORD = "Zanzibar"


def plant(memory, workspace="vault"):
    """Every kind of record, each holding the word. Returns their ids."""
    chat = Chat(memory, workspace)
    lines = [
        "I moved to {}",
        "My cat is called {}",
        "I owe {} 200",
        "Remember that my pin word is {}",
    ]
    for line in lines:
        chat.say(line.format(WORD))
    chat.say(f"Remind me to fly to {WORD} tomorrow", at=day(1))
    chat.turn(
        f"My sister dives near {WORD} every year, what should I get her?", f"A map of {WORD}."
    )
    memory.approve([first_id(chat.use("remember", text=f"User adores {WORD}", kind="preference"))])
    chat.use("remember", text=f"User was born in {WORD}", kind="promise")
    chat.use("project", task=f"map {WORD}")
    chat.use("judge", conclusion=f"{WORD} is far", basis="a map", disproof="a ferry")
    chat.use(
        "dream",
        guess=f"{WORD} calls",
        basis="two hints",
        ids=[x.id for x in memory.facts().facts[-2:]],
    )
    kinds = ("fact", "message", "digest", "proposal", "project", "judgement", "dream")
    return [hit.id for kind in kinds for hit in memory.records(kind).hits if WORD in hit.text]


def everything_seen_from(memory, workspace, ids):
    chat = Chat(memory, workspace)
    questions = ("where do I live?", "what did my sister do last time?", "where were we?")
    seen = [given(chat.say(text)) for text in questions] + [given(chat.say("hello", at=day(2)))]
    seen += [chat.call("search", query=WORD, everywhere=True, approved=True).text]
    seen += [chat.call(tool, query=WORD).text for tool in ("search", "recall", "forget")]
    kinds = ("fact", "message", "digest", "dream", "concern", "proposal", "judgement")
    seen += [chat.call("list", kind=kind).text for kind in kinds]
    seen += [chat.call(tool).text for tool in ("stats", "audit", "project")]
    for key in ids:
        seen += [chat.call(tool, ids=key).text for tool in ("get", "forget")]
        seen += [chat.call("lineage", id=key).text, chat.command(f"forget {key}")]
    seen += [chat.command(text) for text in ("review", "recalled", f"forget {WORD}")]
    seen += [Path(chat.use("export").partition(" records to ")[2]).read_text(encoding="utf-8")]
    return "\n".join(seen)


@pytest.mark.parametrize("when", ["before", "after", "restarted"])
def test_nothing_leaves_a_sealed_folder(home, when):
    with Memory(home) as memory:
        Chat(memory).say("I live in Leeds")
        if when == "before":
            memory.set_workspace("vault", "sealed")
        ids = plant(memory, "vault/inner")
        memory.set_workspace("vault", "sealed")
        with Memory(home) as other:
            reader = other if when == "restarted" else memory
            for workspace in ("shop", "vaults", None):
                assert WORD not in everything_seen_from(reader, workspace, ids)
            assert values(reader, workspace="shop") == ["Leeds"]
            assert WORD in given(Chat(reader, "vault/inner").say("hello"))
            assert WORD in reader.search(WORD).hits[0].text


def test_unsealed_the_same_words_do_travel(memory):
    memory.set_workspace("vault", "sealed")
    ids = plant(memory)
    memory.set_workspace("vault", "open")
    assert WORD in everything_seen_from(memory, "shop", ids)


def test_outside_facts_enter_a_sealed_folder_and_change_only_there(memory):
    memory.set_workspace("vault", "sealed")
    outside, inside = Chat(memory), Chat(memory, "vault")
    outside.say("I owe Rafa 200")
    inside.say("I paid Rafa back 50")
    outside.say("I'm allergic to cashews")
    amounts = [[x.amount for x in memory.facts(workspace=w).facts] for w in ("shop", "vault")]
    assert amounts == [[200, None], [150, None]]


def test_a_repository_that_grows_around_a_sealed_folder_does_not_open_it(memory, tmp_path):
    secret = tmp_path / "repo" / "secret"
    secret.mkdir(parents=True)
    memory.set_workspace(str(secret), "sealed")
    (tmp_path / "repo" / ".git").mkdir()
    Chat(memory, str(secret)).say(f"the launch is in {WORD}")
    assert WORD not in given(Chat(memory, str(secret.parent)).say("where is the launch?"))
    assert WORD in given(Chat(memory, str(secret)).say("where is the launch?"))


def test_the_model_searches_other_workspaces_only_with_approval(memory, chat):
    Chat(memory, "blog").say(f"the CDN bucket is in {WORD}")
    asked = chat.call("search", query="CDN bucket", everywhere=True)
    assert (WORD in asked.text, bool(asked.approval)) == (False, True)
    assert WORD in chat.call("search", query="CDN bucket", everywhere=True, approved=True).text


def test_in_a_folder_that_is_off_nothing_is_stored_or_given(memory):
    Chat(memory).say("I live in Leeds")
    memory.set_workspace("clinic", "off")
    chat = Chat(memory, "clinic/notes")
    assert given(chat.turn("where do I live? " * 5, "No idea.")) == ""
    assert (stored(memory), chat.call("list").error) == (["I live in Leeds"], "module_disabled")


def test_what_was_said_while_a_folder_was_off_stays_out_of_a_replay(memory, tmp_path):
    before = now()
    memory.set_workspace("clinic", "off")
    during = now()
    memory.set_workspace("clinic", "open")
    times = {"before": before, "during": during, "after": now()}
    late = [
        {"text": text, "workspace": "clinic", "at": at.isoformat()} for text, at in times.items()
    ]
    memory.ingest(late)
    (tmp_path / "history.json").write_text(json.dumps(late[1:2]), encoding="utf-8")
    assert memory.import_file(str(tmp_path / "history.json")).withheld == 1
    assert stored(memory) == ["before", "after"]


def test_a_pause_keeps_its_turns_out_even_on_a_replay(memory, chat):
    Chat(memory).say("I live in Leeds")
    chat.command("pause")
    paused = memory.turn("I moved to Oslo", session=chat.session, ref="1")
    assert (given(paused), chat.call("remember", text="Oslo").error) == ("", "module_disabled")
    during = now()
    chat.command("resume")
    replay = {"text": "I moved to Oslo", "session": chat.session, "ref": "1", "at": during}
    assert memory.ingest([replay]).stored == 0
    assert "Leeds" in given(chat.say("I love jazz"))
    assert values(memory) == ["Leeds", "jazz"]


def test_a_moved_repository_keeps_its_memory_and_its_old_path_starts_afresh(home):
    with Memory(home) as memory:
        old = Chat(memory, "old/shop")
        old.say("In this repo, always use pnpm")
        old.say("the demo is in room 5B")
        old.use("project", task="port the parser")
        memory.move_workspace("old", "new")
        Chat(memory, "old/shop").say("the kiln is in the yard")
        with Memory(home) as restarted:
            for each in (memory, restarted):
                told = {
                    w: given(each.recall("where is the demo? and the kiln?", workspace=w))
                    for w in ("old/shop", "new/shop")
                }
                words = ("pnpm", "5B", "parser", "yard")
                assert [word in told["new/shop"] for word in words] == [True, True, True, False]
                assert [word in told["old/shop"] for word in words] == [False, False, False, True]
        assert [each.workspace for each in memory.workspaces().workspaces] == [
            "old/shop",
            "new/shop",
        ]


def test_merged_workspaces_fold_as_one(memory):
    Chat(memory, "a").say("In this repo, always use npm")
    Chat(memory, "b").say("In this repo, always use npm")
    memory.move_workspace("a", "b")
    assert [(len(x.sources), x.workspace) for x in memory.facts().facts] == [(2, "b")]
    with pytest.raises(NotFoundError, match="Nothing is remembered under a"):
        memory.move_workspace("a", "b")


@pytest.mark.parametrize("source", ["vault", "vault/inner"])
def test_a_move_is_no_way_out_of_a_seal(memory, source):
    memory.set_workspace("vault", "sealed")
    Chat(memory, "vault/inner").say(f"I moved to {WORD}")
    assert memory.move_workspace(source, "elsewhere").mode == "sealed"
    assert values(memory, workspace="shop") == []


def test_users_never_meet_through_a_tool(memory):
    ids = plant(memory, "shop")
    chat = Chat(memory, user="ann")
    replies = [chat.call("search", query=WORD), *(chat.call("get", ids=key) for key in ids)]
    assert all(WORD not in reply.text for reply in replies)
    assert chat.call("search", query=WORD, user="owner").error == "invalid"


@pytest.mark.parametrize("switch", ["read", "write", "projects", "distill", "dream", "feed"])
def test_a_switch_that_is_off_refuses_its_tools(memory, switch):
    chat = Chat(memory, **{switch: False})
    names = [tool["name"] for tool in tools.definitions() if switch in tool["switches"]]
    assert {chat.call(name.removeprefix("memory_")).error for name in names} == {"module_disabled"}
    assert chat.say("hello").switched_off == [switch]


@pytest.mark.parametrize(
    ("switch", "missing"),
    [
        ("context", {"Leeds", "dentist", "parser", "terse"}),
        ("persona", {"terse"}),
        ("projects", {"parser"}),
        ("due", {"dentist"}),
    ],
)
def test_a_switch_keeps_its_part_out_of_the_prompt(memory, chat, switch, missing):
    chat.say("I live in Leeds")
    chat.say("Remind me to call the dentist tomorrow")
    chat.use("project", task="port the parser")
    memory.set_persona("Be terse.")
    memory.configure({switch: False})
    told = given(Chat(memory).say("hello"))
    assert {word for word in ("Leeds", "dentist", "parser", "terse") if word not in told} == missing


def test_without_capture_recall_goes_on(memory):
    Chat(memory).say("I live in Leeds")
    assert "Leeds" in given(Chat(memory, capture=False).turn("I moved to Oslo " * 5, "Nice."))
    assert stored(memory) == ["I live in Leeds"]
