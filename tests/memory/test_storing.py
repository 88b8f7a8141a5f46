from datetime import datetime, timedelta, timezone

import pytest

from jiyi import Memory
from jiyi.capture.drafts import LONGEST_MESSAGE
from jiyi.errors import InvalidInputError
from tests.support import day, found, stored, values


def test_a_message_comes_back_verbatim_after_a_restart(home):
    text = "  发布成功🎉 café\n\t{{ 客户.姓名 }} "
    at = datetime(2025, 3, 10, 0, 30, tzinfo=timezone(timedelta(hours=8)))
    with Memory(home) as memory:
        memory.turn(text, at=at, ref="r1")
    with Memory(home) as memory:
        (hit,) = memory.messages().hits
    assert (hit.text, hit.ref, hit.at.isoformat()) == (text, "r1", "2025-03-10T00:30:00+08:00")


def test_storing_a_ref_again_changes_nothing(memory):
    first = memory.turn("I live in Leeds", session="s", ref="1")
    again = memory.turn("I live in Oslo", session="s", ref="1")
    replay = memory.ingest([{"text": "I live in Porto", "session": "s", "ref": "1"}])
    assert first.id
    assert (again.id, again.captured) == (None, [])
    assert (replay.stored, replay.skipped) == (0, 1)
    assert stored(memory) == ["I live in Leeds"]
    assert values(memory) == ["Leeds"]


def test_a_repeated_turn_still_recalls(memory):
    memory.turn("the demo is in room 5B", session="earlier")
    replies = [memory.turn("which room is the demo in?", session="s", ref="1") for _ in range(2)]
    assert all("5B" in reply.recall.text for reply in replies)


def test_a_ref_is_unique_only_within_its_user_and_session(memory):
    batch = [{"text": "note", "session": session, "ref": 1} for session in "aab"]
    assert memory.ingest(batch).stored == 2
    assert memory.ingest(batch, user="ann").stored == 2


def test_blank_messages_are_skipped(memory):
    assert memory.turn(" \n").id is None
    assert memory.ingest([{"text": ""}, {"text": "kept"}]).skipped == 1
    assert stored(memory) == ["kept"]


def test_recall_stores_nothing(memory):
    memory.recall("I live in Leeds", ref="1")
    assert (stored(memory), values(memory)) == ([], [])


def test_an_oversized_paste_is_stored_in_part_and_marked(memory):
    text = "The zeppelin hangar is closed on Sundays. " + "lorem ipsum dolor " * 20_000
    assert memory.turn(text, session="paste").id
    (hit,) = memory.messages().hits
    assert hit.partial
    assert hit.text == text[:LONGEST_MESSAGE]
    assert "[stored in part]" in memory.recall("when is the zeppelin hangar closed?").recall.text


@pytest.mark.parametrize("odd", ["\0", chr(0xD83C), chr(0xDC80)], ids=["nul", "high", "low"])
def test_a_character_that_cannot_be_stored_does_not_cost_the_message(memory, odd):
    memory.turn(f"walrus{odd} tusk", session=odd, ref=odd, workspace=f"/shop{odd}")
    assert stored(memory) == ["walrus\ufffd tusk"]
    assert found(memory, f"tusk {odd}") == ["\ufffd"]


def test_other_voices_give_no_facts_about_the_user(memory):
    memory.ingest(
        [
            {"text": "I live in Leeds", "role": "assistant"},
            {"text": "I live in Oslo", "speaker": "Ann"},
        ]
    )
    assert values(memory) == []
    assert {hit.by for hit in memory.messages().hits} == {"assistant", "Ann"}


def test_a_large_batch_is_found_at_once_and_read_afterwards(home):
    batch = [{"text": f"parcel {number} left the depot", "ref": number} for number in range(99)]
    with Memory(home, background=False) as memory:
        memory.ingest([*batch, {"text": "I live in Leeds"}])
        assert found(memory, "parcel 57")[0] == "57"
        assert memory.health().unembedded == 100
        assert values(memory) == ["Leeds"]
        assert memory.health().unembedded == 0


def test_one_bad_message_refuses_its_whole_batch(memory):
    with pytest.raises(InvalidInputError, match=r"messages\.1\.role"):
        memory.ingest([{"text": "fine"}, {"text": "odd", "role": "system"}])
    assert stored(memory) == []


def test_messages_are_listed_newest_first_page_by_page(memory):
    memory.ingest([{"text": f"note {number}", "at": day(number)} for number in (2, 3, 1)])
    page = memory.messages(limit=1, offset=1)
    assert ([hit.text for hit in page.hits], page.total) == (["note 2"], 3)


@pytest.mark.parametrize("at", [2024, "2024", "1718150400", "yesterday", "0001-01-01"])
def test_a_time_that_is_not_a_date_is_refused_rather_than_guessed(memory, at):
    with pytest.raises(InvalidInputError, match="at: "):
        memory.turn("hello", at=at)


@pytest.mark.parametrize("at", ["2024-06-12", "20240612", "2024-06-12 09:30", "2024-06-12T09:30Z"])
def test_every_iso_form_of_a_time_is_read(memory, at):
    memory.turn("hello", at=at)
    assert memory.messages().hits[0].at.date().isoformat() == "2024-06-12"


def test_a_keyword_argument_cannot_be_given_by_position(memory):
    with pytest.raises(TypeError):
        memory.turn("hello", "monday")
    assert stored(memory, user="monday") == []


def test_null_and_an_empty_name_mean_the_default(memory):
    message = {"text": "I live in Leeds", "session": None, "ref": "", "speaker": "", "role": None}
    assert memory.ingest([message], user=None).stored == 1
    assert [fact.value for fact in memory.facts().facts] == ["Leeds"]


def test_a_client_that_names_no_session_still_gets_recall(memory):
    memory.ingest([{"text": "the demo is in room 5B"}])
    assert "5B" in memory.turn("where is the demo?").recall.text


def test_a_turn_that_is_left_for_later_is_not_stored_whatever_the_settings(memory, monkeypatch):
    monkeypatch.setenv("JIYI_CAPTURE", "on")
    memory.turn("The demo is in room 5B", session="monday")
    turn = memory.turn("Where is the demo?", session="tuesday", store=False)
    assert ("5B" in turn.recall.text, turn.id, memory.messages().total) == (True, None, 1)
