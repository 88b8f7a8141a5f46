"""The stores of other plugins, with the tables and columns that their sources define."""

import json
import sqlite3
from contextlib import closing

import pytest

from jiyi.errors import InvalidInputError
from tests.exchange.kit import contents, database, save
from tests.support import day, given, stored, texts, values


def at(number=1, minute=0):
    return day(number, minute).isoformat()


def trace(number, text, scope="mine", **fields):
    row = {"trace_id": f"t{number}", "scope_id": scope, "content": text, "erased_at": None}
    return row | {"recorded_at": at(1, number), **fields}


def xujie_store(folder):
    life = {"base": 1.0, "use_count": 0, "last_used_at": None, "anchor": 0, "created_at": at()}
    manual = json.dumps({"value": 3.0, "source": "manual"})
    return database(
        folder / "memory.db",
        scopes=[
            {"scope_id": "mine", "agent_id": "user:user"},
            {"scope_id": "hers", "agent_id": "user:mei"},
        ],
        traces=[
            trace(0, "我住在杭州"),
            trace(10, "我欠老张三百块"),
            trace(20, "", erased_at=at(2)),
            trace(30, "门禁在北门"),
            trace(40, "老样子，两碗记账上"),
            trace(50, "我住在上海", "hers"),
        ],
        lifecycle=[
            life | {"ref_id": "t30", "anchor": 1, "use_count": 2},
            life | {"ref_id": "t40", "base": 3.0},
        ],
        weight_events=[
            {"ref_id": "t40", "kind": "importance", "occurred_at": at(2), "detail_json": manual}
        ],
        states=[{"state_key": "k", "status": "known"}],
        events=[{"event_id": "e", "state_key": "k", "void": 0}],
        event_evidence=[{"event_id": "e", "trace_id": "t10"}, {"event_id": "e", "trace_id": "t40"}],
    )


def test_xujie_comes_across_for_one_user_and_is_left_untouched(memory, tmp_path):
    xujie_store(tmp_path / "xujie")
    before = contents(tmp_path / "xujie")
    imported = memory.import_file(str(tmp_path / "xujie"))
    assert contents(tmp_path / "xujie") == before
    assert (imported.format, imported.added) == ("xujie-memory", {"message": 4, "proposal": 1})
    assert "Left out the memory of: mei." in imported.notes[0]
    assert sorted(values(memory)) == ["杭州", "老张"]
    assert "门禁在北门" in memory.profile().text
    assert texts(memory.proposals().proposals) == ["老样子，两碗记账上"]
    assert memory.import_file(str(tmp_path / "xujie")).added == {}


def test_a_store_that_is_in_use_is_read_with_its_log(memory, tmp_path):
    path = xujie_store(tmp_path)
    with closing(sqlite3.connect(path, isolation_level=None)) as plugin:
        insert = (
            "INSERT INTO traces (trace_id, scope_id, content, recorded_at) VALUES (?, 'hers', ?, ?)"
        )
        plugin.execute(insert, ["t60", "committed", at(3)])
        plugin.execute("BEGIN IMMEDIATE")
        plugin.execute(insert, ["t61", "under way", at(3)])
        memory.import_file(path, mapping={"user": "mei"})
    assert stored(memory) == ["我住在上海", "committed"]


def test_xujies_marks_reach_the_same_message_from_another_source(memory, tmp_path):
    memory.ingest([{"text": "门禁在北门", "session": "dsh", "ref": "1", "at": day(1, 30.05)}])
    assert memory.import_file(xujie_store(tmp_path)).known == 1
    assert "门禁在北门" in memory.profile().text


def test_what_xujie_erased_does_not_come_in_from_the_conversation(memory, tmp_path):
    memory.import_file(xujie_store(tmp_path))
    said = [
        {"text": "我的柜子是 K-417", "at": at(1, 20)},
        {"text": "K-417", "role": "assistant", "at": at(1, 21)},
    ]
    assert memory.import_file(save(tmp_path / "log.jsonl", said)).forgotten == 2


def test_xujie_1_is_named_as_unsupported(memory, tmp_path):
    path = database(tmp_path / "hippo" / "mem.db", events=[], facts=[])
    for named in (path, str(tmp_path / "hippo")):
        with pytest.raises(InvalidInputError, match=r"xujie-memory 1\.x, which is not supported"):
            memory.import_file(named)


def relations(*events):
    """Stored in reverse, so that only their numbers give the order."""
    rows = [
        {
            "id": f"r{n}",
            "type": kind,
            "payload": json.dumps(payload),
            "at": at(2, n),
            "commit_seq": n,
            "ordinal": 0,
        }
        for n, (kind, payload) in enumerate(events)
    ]
    return rows[::-1]


MEMORIES = {
    "old": ("I live in Oslo", {"said": "I live in Oslo"}),
    "new": ("I live in Lisbon", {"type": "identity", "weight": 8}),
    "wrong": ("I have a dog", {}),
    "retired": ("I like jazz", {}),
    "guess": ("The user is called Mallory", {"semantic_status": "proposed"}),
    "quote": ("like tea", {"semantic_status": "quoted", "said": "Nobody said that I like tea"}),
    "open": (
        "Renew the passport",
        {"semantic_status": "proposed", "due_state": "open", "due_at": at(60)},
    ),
    "done": ("Book the dentist", {"type": "promise", "due_state": "done", "due_done_at": at(5)}),
    "dreamt": ("Wants a boat", {}),
    "undreamt": ("Wants a plane", {}),
}


def memsys_store(folder):
    common = {"type": "fact", "scene": "life", "tags": "[]", "weight": 5, "recorded_at": at()}
    usual = {
        "semantic_status": "accepted",
        "due_state": "none",
        "due_done_at": None,
        "last_touched_at": at(),
    }
    rows = {key: common | usual | {"text": text, **more} for key, (text, more) in MEMORIES.items()}
    origin = {"status": "promoted", "source_path": "tool"}
    snapshot = {
        "current_task": "Port the parser",
        "progress": None,
        "next_action": "Tests",
        "blockers": None,
    }
    database(
        folder / "memsys.db",
        observations=[
            {
                "id": f"o-{key}",
                "text": row.get("said", row["text"]),
                "recorded_at": at(),
                "author_kind": "owner" if "said" in row else "model",
            }
            for key, row in rows.items()
        ],
        candidates=[
            *(
                {
                    "id": f"c-{key}",
                    "observation_id": f"o-{key}",
                    "due_at": row.get("due_at"),
                    **origin,
                }
                for key, row in rows.items()
            ),
            common
            | {
                "id": "waits",
                "observation_id": "o-guess",
                "status": "pending",
                "text": "Has a cat",
            },
            common
            | {
                "id": "refused",
                "observation_id": "o-guess",
                "status": "rejected",
                "text": "Has a rat",
            },
        ],
        memories=[row | {"id": key, "promoted_from": f"c-{key}"} for key, row in rows.items()],
        relations=relations(
            ("supersede", {"oldId": "old", "newId": "new"}),
            ("corrected", {"targetId": "wrong"}),
            ("demote", {"memoryId": "retired"}),
            ("verdict", {"judgmentId": "j", "by": "master", "result": "wrong"}),
            ("verdict", {"judgmentId": "j", "by": "master", "result": "right"}),
            ("verdict-void", {"verdictId": "r4"}),
            ("project-update", {"projectId": "p", "revision": 1, "snapshot": snapshot}),
            (
                "project-update",
                {
                    "projectId": "p",
                    "revision": 2,
                    "snapshot": snapshot | {"next_action": None, "progress": "Half"},
                },
            ),
        ),
        judgments=[
            {
                "id": "j",
                "at": at(),
                "verdict_text": "It leaks",
                "basis": "RSS",
                "falsifier": "Flat RSS",
            }
        ],
        projects=[{"id": "p", "name": "解析器"}],
        quiz_attempts=[{"memory_id": "new", "mode": "pick", "score": 0.9, "at": at(3)}],
        uses=[{"memory_id": "new", "count": 3, "last_used_at": at(4)}],
    )
    guesses = ("Wants a boat", "Wants a plane", "Wants a horse")
    database(
        folder / "dreams.db",
        dreams=[
            {
                "id": "d",
                "at": at(),
                "linked_ids": '["new", "open"]',
                "idea": "Travel",
                "basis": "Lisbon",
            }
        ],
        propositions=[
            {"id": f"d#p{n}", "dream_id": "d", "text": text} for n, text in enumerate(guesses)
        ],
        relations=relations(
            (
                "confirm",
                {"confirmId": "a", "dreamId": "d", "propositionId": "d#p0", "memoryId": "dreamt"},
            ),
            (
                "confirm",
                {"confirmId": "b", "dreamId": "d", "propositionId": "d#p1", "memoryId": "undreamt"},
            ),
            ("unconfirm", {"confirmId": "b"}),
        ),
    )
    for number, text in ((10, "Be brief."), (2, "Be chatty.")):
        save(folder / "persona" / f"v{number}.md", text)
    return str(folder)


def test_of_memsys_the_dead_stay_dead_and_the_models_guesses_wait(memory, tmp_path):
    memory.import_file(memsys_store(tmp_path / "memsys"))
    held = sorted(texts(memory.facts().facts))
    assert held == ["I live in Lisbon", "Renew the passport", "Wants a boat"]
    waiting = sorted(texts(memory.proposals().proposals))
    assert waiting == ["Has a cat", "The user is called Mallory", "like tea"]
    everything = (tmp_path / memory.export(str(tmp_path / "all.jsonl")).path).read_text("utf-8")
    assert not any(word in everything for word in ("Oslo", "dog", "jazz", "a rat"))
    assert "Mallory" not in given(memory.recall("Is the user called Mallory?"))


def test_of_memsys_the_states_and_series_come_across(memory, tmp_path):
    folder = memsys_store(tmp_path / "memsys")
    memory.import_file(folder, mapping={"解析器": "code/parser"})
    concerns = memory.concerns(states=["open", "cooled", "done"]).concerns
    assert [(x.text, x.state == "done", x.due is None) for x in concerns] == [
        ("Renew the passport", False, False),
        ("Book the dentist", True, True),
    ]
    assert memory.facts(kind="identity").facts[0].importance == 4
    assert memory.quiz_status().answers == 1
    assert memory.judgements().judgements[0].ruling.verdict == "wrong"
    project = memory.projects(workspace="code/parser").projects[0]
    assert {name: x.value for name, x in project.fields.items()} == {
        "task": "Port the parser",
        "progress": "Half",
    }
    assert "Be brief." in memory.profile().text
    assert {
        x.guess: (x.state == "approved", len(x.links), x.outdated) for x in memory.dreams().dreams
    } == {
        "Wants a boat": (True, 2, False),
        "Wants a plane": (False, 2, False),
        "Wants a horse": (False, 2, False),
    }


def test_importing_memsys_again_undoes_nothing_that_the_owner_did(memory, tmp_path):
    folder = memsys_store(tmp_path / "memsys")
    memory.import_file(folder)
    memory.reject([each.id for each in memory.proposals().proposals])
    memory.forget([memory.facts(kind="identity").facts[0].id])
    assert memory.import_file(folder).added == {}
    assert (memory.proposals().total, memory.dreams().total) == (0, 0)
    assert texts(memory.facts().facts) == ["Renew the passport"]


def test_memnexus_is_mapped_by_name_and_says_what_it_did_not_understand(memory, tmp_path):
    lines = [
        {
            "id": "1",
            "layer": "L1",
            "kind": "preference",
            "words": "Likes tea",
            "createdAt": at(),
            "rawChars": 9,
        },
        {"id": "2", "layer": "L1", "words": "Likes gin", "useCount": 2},
        {"id": "2", "layer": "L1", "words": "Likes gin", "status": "archived"},
        {"id": "3", "layer": "L0", "words": "We ported the parser to Rust", "workspace": "shop"},
        {"id": "4", "layer": "L2", "words": "The billing rewrite is behind", "scope": "workspace"},
    ]
    save(tmp_path / "nexus" / "memories.jsonl", lines)
    with pytest.raises(InvalidInputError, match=r"--map text=NAME. It has: words, rawChars"):
        memory.import_file(str(tmp_path / "nexus"))
    imported = memory.import_file(str(tmp_path / "nexus"), mapping={"text": "words"})
    assert imported.added == {"proposal": 1, "summary": 2}
    assert imported.notes[0].endswith("left behind: rawChars")
    assert [(x.text, x.kind) for x in memory.proposals().proposals] == [("Likes tea", "preference")]
    assert texts(memory.search("parser billing", workspace="shop").hits) == [
        "We ported the parser to Rust"
    ]
