"""A write happens once, is tried twice, and an item that keeps failing holds up nothing."""

import inspect
import re

import pytest

from jiyi import Memory
from jiyi.capture import claims, drafts
from jiyi.errors import StoreError
from jiyi.store import log
from tests.chat import Chat
from tests.support import eventually, stored, values

POISON = "I live in Poison"


def failing_on_poison(monkeypatch, module, name):
    sound = getattr(module, name)

    def broken(subject, *others, **named):
        if "Poison" in str(subject):
            raise RuntimeError(subject)
        return sound(subject, *others, **named)

    monkeypatch.setattr(module, name, broken)


def test_every_operation_that_commits_takes_a_key():
    for name, method in inspect.getmembers(Memory, inspect.isfunction):
        if not name.startswith("_") and "._commit(" in inspect.getsource(method):
            assert "request_id" in inspect.signature(method).parameters, name


def test_a_repeated_request_changes_nothing_even_after_a_restart(home):
    with Memory(home) as memory:
        fact = memory.turn("I love jazz").captured[0].id
        first = memory.update_project(workspace="shop", task="a", revision=0, request_id="1")
        memory.archive([fact], request_id="1")
        memory.unarchive([fact])
    with Memory(home) as memory:
        assert (
            memory.update_project(workspace="shop", task="a", revision=0, request_id="1") == first
        )
        assert memory.archive([fact], request_id="1").ids == [fact]
        assert (values(memory), len(memory.projects(workspace="shop").projects)) == (["jazz"], 1)


@pytest.mark.parametrize("failures", [1, 2])
def test_a_failed_write_is_tried_once_more(memory, monkeypatch, failures):
    errors = [OSError("disk I/O error")] * failures

    def append(*arguments, sound=log.append):
        if errors:
            raise errors.pop()
        sound(*arguments)

    monkeypatch.setattr(log, "append", append)
    if failures == 2:
        with pytest.raises(StoreError, match="disk I/O"):
            memory.turn("I love jazz")
        assert stored(memory) == []
    memory.turn("I love jazz")
    assert (stored(memory), values(memory)) == (["I love jazz"], ["jazz"])


def test_a_message_that_cannot_be_read_is_kept_and_set_aside(home, monkeypatch):
    with monkeypatch.context() as patch:
        failing_on_poison(patch, claims, "extract")
        with Memory(home) as memory:
            poisoned = memory.turn(POISON).id
            memory.turn("I love jazz")
            eventually(lambda: not memory.health().unembedded)
            assert (values(memory), memory.health().background_error) == (["jazz"], None)
    with Memory(home) as memory:
        (item,) = memory.status().set_aside
        assert (item.id, item.stage, item.cause, item.failures) == (
            poisoned,
            "reading",
            "RuntimeError",
            3,
        )
        assert (POISON in stored(memory), memory.retry().ids) == (True, [poisoned])
        assert (values(memory), memory.status().set_aside) == (["Poison", "jazz"], [])


def test_a_message_that_cannot_be_stored_costs_its_batch_nothing(memory, monkeypatch):
    batch = [{"text": text, "ref": text[:6]} for text in ("I love jazz", POISON, "I hate figs")]
    with monkeypatch.context() as patch:
        failing_on_poison(patch, drafts, "redact")
        reply = memory.ingest(batch)
    assert (reply.stored, reply.skipped, reply.failed) == (2, 0, ["I live"])
    assert [item.stage for item in memory.status().set_aside] == ["storing"]
    assert (memory.ingest(batch).stored, memory.status().set_aside) == (1, [])


def test_a_message_that_cannot_be_encoded_is_still_found_by_its_words(hybrid, monkeypatch):
    with monkeypatch.context() as patch:
        failing_on_poison(patch, hybrid._loader.encoder, "encode")
        hybrid.ingest([{"text": text} for text in (POISON, "the demo is in room 5B")])
        eventually(lambda: not hybrid.health().unembedded)
    assert [item.stage for item in hybrid.status().set_aside] == ["encoding"]
    assert "Poison" in hybrid.search("Poison").hits[0].text
    hybrid.retry()
    eventually(lambda: not hybrid.health().unembedded)
    assert "Poison" in hybrid.search("我住在哪里").hits[0].text


def test_commands_review_and_forget(memory):
    chat = Chat(memory)
    said = chat.say("the demo is in room 5B").id
    for thing in ("bees", "hens", "eels"):
        chat.use("remember", text=f"User keeps {thing}")
    chat.use("forget", ids=said)
    listed = re.findall(r"- (\w{6})  remember: User keeps (\w+)", chat.command("review"))
    short = {thing: key for key, thing in listed}
    assert "no proposal" in chat.command("approve abc")
    chat.command(f"reject {short['eels']}")
    chat.command(f"edit {short['hens']} I keep four hens")
    assert chat.command("approve all") == "Approved: 1."
    assert (len(values(memory)), memory.proposals().total) == (2, 1)
    assert f"/memory forget {said} yes" in chat.command("forget demo room")
    assert len(stored(memory)) == 1
    chat.command(f"forget {said} yes")
    assert stored(memory) == []
    assert "/memory pause" in chat.command("what")


def test_a_repeated_export_writes_one_file(memory, chat):
    chat.say("I love jazz")
    assert chat.use("export", request_id="1") == chat.use("export", request_id="1")
