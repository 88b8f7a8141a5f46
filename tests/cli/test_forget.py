import pytest

from jiyi.cli import forgetting

LOCKER, DEMO = "my locker is K-417", "the demo is in room 5B"


@pytest.fixture
def said(memory, tmp_path):
    """The ids of two messages, from different folders and months."""
    gym = {"session": "gym", "workspace": str(tmp_path / "gym")}
    locker = memory.turn(LOCKER, at="2025-01-10", **gym).id
    memory.ingest(
        [{"text": "Locker K-417, noted.", "role": "assistant", "at": "2025-01-11", **gym}]
    )
    return locker, memory.turn(DEMO, at="2025-03-10", workspace=str(tmp_path / "shop")).id


def kept(memory):
    return [hit.text for hit in memory.messages().hits]


@pytest.mark.parametrize(
    "selection",
    [["--query", "my locker"], ["-w", "gym"], ["--since", "2025-01-10", "--until", "2025-01-11"]],
)
def test_a_selection_is_shown_and_erased_only_on_a_yes(jiyi, memory, said, selection):
    preview = jiyi("forget", *selection, "--dry-run").out
    assert all(text in preview for text in (LOCKER, "K-417, noted", "In all: message 2"))
    assert DEMO not in preview
    unasked = jiyi("forget", *selection, stdin=b"y\n")
    assert (unasked.code, "--yes" in unasked.err) == (2, True)
    declined = jiyi("forget", *selection, answers=[""])
    assert (declined.code, preview in declined.err) == (1, True)
    assert len(kept(memory)) == 3
    assert jiyi("forget", *selection, "--json", answers=["y"]).json["erased"]
    assert kept(memory) == [DEMO]


@pytest.mark.usefixtures("either_way")
def test_yes_goes_ahead_without_a_terminal(jiyi, memory, said):
    assert jiyi("forget", said[1], "--dry-run", "--json").json["counts"] == {"message": 1}
    assert jiyi("forget", said[1], "-w", "gym", "--yes") == (0, "Erased 3 of 3.\n", "")
    assert kept(memory) == []


def test_selecting_nothing_erases_nothing(jiyi, memory, said):
    assert jiyi("forget", "--since", "2030-01-01") == (1, "Nothing found.\n", "")
    assert jiyi("forget", "--since", "2030-01-01", "--dry-run").code == 1
    for empty in ([], ["-w", ""], ["-w", "key:"], ["--query", " "], ["--since", ""]):
        assert jiyi("forget", *empty, "--yes").code == 2
    assert len(kept(memory)) == 3


@pytest.mark.parametrize("earlier", [0, 60])
def test_what_arrives_while_the_owner_reads_is_not_erased(jiyi, memory, said, earlier):
    def meanwhile():
        memory.turn("the projector takes HDMI")
        return "y"

    memory.ingest([{"text": f"line {number}", "at": "2025-04-01"} for number in range(earlier)])
    outcome = jiyi("forget", "--since", "2025-03-01", answers=[meanwhile])
    assert (outcome.code, "no longer what was shown" in outcome.err) == (1, True)
    assert ("and 11 more" in outcome.err) == bool(earlier)
    assert memory.messages().total == 4 + earlier
    assert jiyi("forget", "--since", "2025-03-01", "--json", answers=["y"]).json == {
        "erased": 2 + earlier
    }


def test_nothing_that_arrives_after_the_yes_slips_in(jiyi, memory, said, monkeypatch):
    monkeypatch.setattr(forgetting, "_confirm", lambda *_: memory.turn("just in time"))
    assert "since the preview" in jiyi("forget", "--since", "2025-01-01").err
    assert len(kept(memory)) == 4


def test_the_last_turn_is_undone_after_asking(jiyi, memory, said):
    assert LOCKER in jiyi("undo", "gym", "--dry-run").out
    assert jiyi("undo", "gym").code == 2
    assert jiyi("undo", "nowhere") == (1, "Nothing found.\n", "")
    assert jiyi("undo", "gym", answers=["y"]).code == 0
    assert kept(memory) == [DEMO]
