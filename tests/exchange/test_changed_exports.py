"""Exports that were sorted, joined or edited, or that went on growing elsewhere."""

import random

import pytest

from jiyi.errors import InvalidInputError
from tests.exchange.kit import chat, id_of, lines_of, save
from tests.support import files_holding, stored


def exported(memory, path, **whose):
    memory.export(str(path), **whose)
    return lines_of(path)


@pytest.mark.parametrize("disorder", [list.reverse, random.Random(1).shuffle])
def test_the_order_of_the_lines_does_not_matter(memory, tmp_path, disorder):
    chat(memory, "I live in Oslo", "Noted", "I moved to Lisbon", "A fine city", workspace="deal")
    for mode in ("work_only", "open", "sealed"):
        memory.set_workspace("deal", mode)
    lines = exported(memory, tmp_path / "first.jsonl")
    changed = lines.copy()
    disorder(changed)
    memory.import_file(save(tmp_path / "changed.jsonl", changed), user="copy")
    assert [each.mode for each in memory.workspaces(user="copy").workspaces] == ["sealed"]
    assert exported(memory, tmp_path / "second.jsonl", user="copy")[1:] == lines[1:]


def test_the_second_of_two_joined_exports_must_have_its_end_too(memory, tmp_path):
    chat(memory, "I live in Oslo")
    lines = exported(memory, tmp_path / "whole.jsonl")
    with pytest.raises(InvalidInputError, match="lost its end"):
        memory.import_file(save(tmp_path / "joined.jsonl", lines + lines[:-1]))


def test_an_edit_that_a_merge_does_not_take_is_reported(memory, tmp_path):
    chat(memory, "I live in Oslo")
    lines = exported(memory, tmp_path / "first.jsonl")
    edited = [x | {"text": "I live in Bergen"} if "text" in x else x for x in lines]
    path = save(tmp_path / "edited.jsonl", edited)
    assert "--replace" in memory.import_file(path).notes[0]
    assert memory.import_file(path, replace=True).notes == []
    assert stored(memory) == ["I live in Bergen"]


def test_a_repetition_that_the_erasure_never_saw_stays_out(memory, home, tmp_path):
    chat(memory, "my locker is K-417", "Sure")
    backup = memory.backup()
    chat(memory, "which one was it?", "It is K-417.", "thanks", "Any time", session="t", start=2)
    path = memory.export(str(tmp_path / "later.jsonl")).path
    memory.restore(backup.name)
    memory.forget([id_of(memory, "my locker is K-417")])

    report = memory.import_file(path)
    assert (report.added, report.forgotten, report.removed) == ({"message": 3}, 2, 0)
    assert sorted(stored(memory)) == ["Any time", "Sure", "thanks", "which one was it?"]
    assert files_holding(home, "K-417") == []
    assert memory.import_file(path).added == {}
