"""What holds for an import from any source."""

import json
import subprocess
import sys
from dataclasses import replace

import pytest

from jiyi import Memory
from jiyi.errors import InvalidInputError
from jiyi.exchange import jobs
from jiyi.exchange.intake import storing
from tests.exchange.kit import KEY, chat, id_of, lines_of, save
from tests.support import day, files_holding, given, run_jiyi, stored, texts, values

LOCKER = ("my locker is K-417", "Got it, your locker is K-417.")


@pytest.fixture
def other(tmp_path):
    """The same person's memory on another machine."""
    with Memory(tmp_path / "other") as opened:
        yield opened


@pytest.fixture
def file(tmp_path):
    return tmp_path / "my 记忆.jsonl"


def rows(*texts, session="t", seconds=0, **fields):
    """As `chat` stores them, but under other ids."""
    return [
        {
            "text": text,
            "role": ("user", "assistant")[number % 2],
            "session": session,
            "ref": str(number),
            "at": day(1, number + seconds / 60).isoformat(),
            **fields,
        }
        for number, text in enumerate(texts)
    ]


def decision(kind, choice):
    line = {"type": "decision", "kind": kind, "subject": "a", "choice": choice}
    return json.dumps(line | {"at": "2024-01-01"})


def test_yesterday_is_counted_from_the_original_time(memory, file):
    memory.import_file(save(file, [{"text": "I ran a 10k yesterday", "at": "2024-06-12"}]))
    (hit,) = memory.search("10k").hits
    assert hit.at.date().isoformat() == "2024-06-12"
    assert "2024-06-11" in given(memory.recall("When did I run the 10k?"))


@pytest.mark.parametrize("suffix", [".jsonl", ".json", ".md", ".csv"])
@pytest.mark.parametrize("replacing", [False, True])
def test_an_earlier_export_does_not_bring_back_what_was_forgotten(home, file, suffix, replacing):
    path = str(file.with_suffix(suffix))
    with Memory(home) as memory:
        chat(memory, *LOCKER, "I live in Oslo")
        memory.export(path)
        memory.forget([id_of(memory, LOCKER[0])])
    with Memory(home) as memory:
        assert memory.import_file(path, replace=replacing).forgotten == 2
        assert stored(memory) == ["I live in Oslo"]
        assert "K-417" not in given(memory.recall("What is my locker?"))
        assert files_holding(home, "K-417") == []


def test_what_was_built_elsewhere_on_the_forgotten_stays_out(memory, other, home, file):
    chat(memory, LOCKER[0])
    memory.forget([id_of(memory, LOCKER[0])])
    chat(other, *LOCKER, "Which one was it again?", "Your locker is K-417, as you said.")
    other.edit(id_of(other, LOCKER[0]), "The locker K-417 is mine")
    imported = memory.import_file(other.export(str(file)).path)
    assert (imported.added, imported.forgotten) == ({"message": 1}, 4)
    assert files_holding(home, "K-417") == []


def test_another_source_does_not_bring_back_what_was_forgotten(memory, home, file):
    chat(memory, *LOCKER)
    memory.forget([id_of(memory, LOCKER[0])])
    memory.import_file(save(file, rows(*LOCKER, "I live in Oslo", seconds=2)))
    assert stored(memory) == ["I live in Oslo"]
    assert files_holding(home, "K-417") == []


def test_what_was_forgotten_there_is_forgotten_here(memory, other, home, file):
    chat(memory, *LOCKER, "I live in Oslo")
    other.import_file(memory.export(str(file)).path)
    memory.edit(id_of(memory, LOCKER[0]), "The locker K-417 is mine")
    other.forget([id_of(other, LOCKER[0])])
    other.export(str(file))
    assert memory.import_file(str(file), dry_run=True).removed == 3
    assert files_holding(home, "K-417")
    assert memory.import_file(str(file)).removed == 3
    assert stored(memory) == ["I live in Oslo"]
    assert files_holding(home, "K-417") == []


def test_a_tombstone_of_another_time_erases_nothing(memory, other, file):
    memory.turn("I live in Oslo", ref="1", at=day(1))
    other.forget([other.turn("hello", ref="1", at=day(2)).id])
    assert memory.import_file(other.export(str(file)).path).removed == 0
    assert values(memory) == ["Oslo"]


def test_a_message_from_two_sources_is_stored_once(memory, file):
    chat(memory, "ok", "Fine.")
    said = [*rows("OK!", "Fine.", "ok", seconds=3), *rows("ok", session="later", seconds=3600)]
    imported = memory.import_file(save(file, said))
    assert (imported.added, imported.known) == ({"message": 2}, 2)
    assert memory.import_file(str(file)).added == {}


def test_secrets_are_removed_whatever_the_file_claims(memory, other, home, file):
    chat(other, "one", "two", "three")
    other.update_project(workspace="shop", task="one", next="two")
    other.export(str(file))
    lines = lines_of(file)
    lines[1]["text"], lines[3]["text"] = "as in hunter2-Xy77 before", "my password is hunter2-Xy77"
    lines[2] |= {"tags": [KEY], "speaker": KEY}
    lines[4] |= {"text": f"{KEY}\ntwo", "detail": {**lines[4]["detail"], "extra": KEY}}
    assert memory.import_file(save(file, lines)).masked == 3
    assert memory.projects().projects[0].fields["next"].value == "two"
    memory.turn("So hunter2-Xy77 it is")
    assert files_holding(home, "hunter2-Xy77") == files_holding(home, KEY) == []


def test_off_folders_pauses_and_requests_are_honoured(memory, home, tmp_path, file):
    memory.set_workspace(str(tmp_path / "private"), "off")
    memory.pause("paused")
    said = [
        *rows("zebra one", session="a", workspace=str(tmp_path / "private" / "deep")),
        *rows("zebra two", session="paused"),
        *rows("Off the record: zebra three", "Zebra, fine.", "kept one", "Kept.", session="b"),
        *rows("kept two", "Yes.", "zebra four", "Zebra!", "Don't remember that.", session="c"),
    ]
    foreseen = memory.import_file(save(file, said), dry_run=True)
    assert memory.import_file(str(file)) == replace(foreseen, dry_run=False)
    assert (foreseen.added, foreseen.withheld) == ({"message": 4}, 7)
    assert sorted(stored(memory)) == ["Kept.", "Yes.", "kept one", "kept two"]
    assert files_holding(home, "zebra") == []
    assert memory.import_file(str(file)).added == {}


def test_history_makes_no_digests(memory, file):
    memory.import_file(save(file, rows("Port the parser. " * 40, "I ported the parser. " * 40)))
    assert memory.stats().kinds == {"message": 2}


def test_an_older_decision_does_not_overrule_a_newer_one_or_a_seal(memory, other, file):
    for each in (memory, other):
        chat(each, "I live in Oslo", workspace="shop")
    (fact,) = memory.facts().facts
    other.mark(fact.id, 1)
    memory.mark(fact.id, 4)
    memory.set_workspace("shop", "sealed")
    other.set_workspace("shop", "work_only")
    memory.import_file(other.export(str(file)).path)
    assert memory.facts().facts[0].importance == 4
    assert memory.workspaces().workspaces[0].mode == "sealed"


def test_replacing_drops_the_rest_without_a_trace_or_a_tombstone(memory, home, tmp_path, file):
    chat(memory, *LOCKER)
    earlier = memory.export(str(tmp_path / "earlier.jsonl")).path
    with Memory(home) as bystander:
        assert stored(bystander) == list(LOCKER)
        assert memory.import_file(save(file, rows("I live in Oslo")), replace=True).removed == 2
        assert stored(bystander) == stored(memory) == ["I live in Oslo"]
    assert files_holding(home, "K-417") == []
    assert memory.import_file(earlier).added == {"message": 2}
    assert memory.check().damage == []


def test_replacing_takes_an_edited_record(memory, file):
    chat(memory, "I live in Oslo")
    memory.export(str(file))
    memory.import_file(save(file, file.read_text().replace("Oslo", "Bergen")), replace=True)
    assert values(memory) == ["Bergen"]


def test_the_export_of_a_workspace_replaces_only_that(memory, file):
    chat(memory, "in the shop", session="a", workspace="shop")
    memory.export(str(file), workspace="shop")
    chat(memory, "later in the shop", session="b", workspace="shop", start=2)
    chat(memory, "in the blog", session="c", workspace="blog", start=3)
    memory.import_file(str(file), replace=True)
    assert stored(memory) == ["in the shop", "in the blog"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"type": "record", ', "not a JSON object"),
        ("[1]", "not a JSON object"),
        ('{"type": "record", "text": "x"}', "record.at: Field required"),
        ('{"type": "record", "kind": "proposal", "at": "2024-01-01", "text": "x"}', "reason"),
        ('{"type": "record", "kind": "dream", "at": "2024-01-01", "text": "x"}', "laid out"),
        (
            decision("mark", "9"),
            "mark",
        ),
        (
            decision("moved", "b"),
            "moved",
        ),
    ],
)
def test_a_bad_line_is_named_and_nothing_changes(memory, other, file, line, cause):
    chat(memory, "already here")
    chat(other, "one", "two", session="theirs")
    lines = (file.parent / other.export(str(file)).path).read_text().splitlines()
    save(file, "\n".join([*lines[:2], "", line, *lines[2:]]))
    with pytest.raises(InvalidInputError, match=f"line 4: .*{cause}"):
        memory.import_file(str(file), replace=True)
    assert stored(memory) == ["already here"]
    imported = memory.import_file(str(file), skip_bad=True)
    assert imported.added == {"message": 2}
    assert "line 4" in imported.notes[0]


def test_a_cut_a_newer_and_an_empty_file_replace_nothing(memory, file):
    chat(memory, "one", "two")
    memory.export(str(file))
    first, *rest = lines_of(file)
    files = {
        "lost its end": [first, rest[0]],
        "newer Jiyi": [first | {"version": 2}, *rest],
        "empty": [],
    }
    for cause, lines in files.items():
        with pytest.raises(InvalidInputError, match=cause):
            memory.import_file(save(file, lines), replace=True)
    assert stored(memory) == ["one", "two"]


def test_a_failure_while_storing_leaves_the_memory_as_it_was(memory, file, monkeypatch):
    chat(memory, "I live in Oslo")
    monkeypatch.setattr(storing, "new_decisions", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        memory.import_file(save(file, rows("I live in Lisbon")), replace=True)
    assert (stored(memory), values(memory)) == (["I live in Oslo"], ["Oslo"])


@pytest.mark.parametrize("stage", ["reading", "checking", "storing"])
def test_a_kill_at_any_stage_leaves_the_memory_as_it_was(home, file, stage):
    with Memory(home) as memory:
        chat(memory, "I live in Oslo")
    save(file, rows(*(f"zebra number {number}" for number in range(1100))))
    script = (
        "import os, sys, jiyi\n"
        "from jiyi.exchange.jobs import Job\n"
        "Job.advance = lambda job, _: job.progress.stage == sys.argv[2] and os._exit(9)\n"
        "jiyi.Memory(background=False).import_file(sys.argv[1], replace=True)\n"
    )
    assert subprocess.run([sys.executable, "-c", script, file, stage], check=False).returncode == 9
    with Memory(home) as memory:
        assert stored(memory) == ["I live in Oslo"]
    assert files_holding(home, "zebra") == []


def test_turns_and_forgetting_go_on_until_it_stores(memory, other, home, file, monkeypatch):
    for each in (memory, other):
        chat(each, LOCKER[0])
    other.edit(id_of(other, LOCKER[0]), "The locker K-417 is mine")
    path, seen, advance = other.export(str(file)).path, [], jobs.Job.advance

    def meanwhile(job, records):
        advance(job, records)
        seen.append(memory.progress("mine"))
        if job.progress.stage == "checking":
            memory.turn("I live in Oslo")
            memory.forget([id_of(memory, LOCKER[0])])

    monkeypatch.setattr(jobs.Job, "advance", meanwhile)
    memory.import_file(path, job="mine")
    stages = [("reading", 2, None), ("checking", 2, 2), ("storing", 1, 1)]
    assert [(x.stage, x.done, x.total) for x in seen] == stages
    assert memory.progress("mine").stage == "idle"
    assert texts(memory.facts().facts) == ["I live in Oslo"]
    assert files_holding(home, "K-417") == []


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("photo.png", "x", "no format that Jiyi knows"),
        ("cut.json", '[{"text": "a"}, {"te', "after item 1"),
        ("cut.zip", "PK", "damaged"),
        ("text.db", "not a database, but long enough to be taken for one", "not a database"),
        ("odd.jsonl", '{"words": "a"}', "--map text=NAME. It has: words"),
    ],
)
def test_a_file_of_no_use_names_the_cause(memory, tmp_path, name, content, cause):
    with pytest.raises(InvalidInputError, match=cause):
        memory.import_file(save(tmp_path / name, content))


def test_the_commands_work_with_and_without_a_kernel(start_kernel, tmp_path, file):
    source = save(tmp_path / "notes.txt", "我住在杭州\n")
    assert b"Would import 1 records" in run_jiyi("import", source, "--dry-run").stdout
    assert b"Messages: 1" in run_jiyi("import", source).stdout
    assert run_jiyi("export", file).returncode == 0

    kernel = start_kernel(home=tmp_path / "served")
    assert kernel.call("facts")["facts"] == []
    served = {"JIYI_HOME": str(kernel.home)}
    assert json.loads(run_jiyi("import", file, "--json", **served).stdout)["added"] == {
        "message": 1
    }
    assert [fact["value"] for fact in kernel.call("facts")["facts"]] == ["杭州"]
    assert b"Wrote 1 records" in run_jiyi("export", tmp_path / "out.csv", **served).stdout
    missing = run_jiyi("import", tmp_path / "missing.jsonl", **served)
    assert (missing.returncode, b"There is no file" in missing.stderr) == (2, True)


@pytest.mark.parametrize("kind", ["digest", "summary", "note", "scene", "portrait"])
def test_what_a_model_built_passes_through_and_goes_with_its_source(memory, file, kind):
    chat(memory, "I live in Oslo")
    memory.export(str(file))
    *lines, end = lines_of(file)
    source = lines[-1]["id"]
    built = {"type": "record", "id": "a" * 16, "kind": kind, "at": day(2).isoformat()}
    built |= {"role": "assistant", "detail": {"sources": [source]}, "cites": [[source, 0, 14]]}
    lines.append(built | {"order": 2, "text": "Settled in Norway"})
    assert memory.import_file(save(file, [*lines, end])).added == {kind: 1}
    memory.export(str(file))
    assert lines_of(file)[1:-1] == lines[1:]
    memory.forget([source])
    assert memory.export(str(file)).records == 0


def test_a_script_must_say_yes_to_replace(memory, home, tmp_path):
    chat(memory, "I live in Oslo")
    command = ("import", save(tmp_path / "notes.md", "I like tea"), "--replace")
    assert run_jiyi(*command, JIYI_HOME=str(home)).returncode == 2
    assert stored(memory) == ["I live in Oslo"]
    assert run_jiyi(*command, "--yes", JIYI_HOME=str(home)).returncode == 0
    assert stored(memory) == ["I like tea"]
