import pytest

ASK = ("turn", "which room is the demo in?")


@pytest.mark.usefixtures("either_way")
def test_a_folder_is_sealed_or_switched_off_before_its_first_use(jiyi):
    assert jiyi("workspaces").out == "No workspace has memory yet.\n"
    assert "is sealed" in jiyi("workspace", "clinic", "sealed").out
    assert "Memory is off" in jiyi("workspace", "scratch", "off").out
    jiyi("turn", "I'm allergic to cashews", "-w", "clinic")
    assert jiyi("turn", "hello", "-w", "scratch", "--json").json["id"] is None
    listed = jiyi("workspaces").out
    assert "clinic  sealed  1 records" in listed
    assert "scratch  off  0 records" in listed
    assert "cashews" in jiyi("turn", "what do I eat?", "-w", "clinic").out
    assert "cashews" not in jiyi("turn", "am I allergic to cashews?", "-w", "shop").out


@pytest.mark.parametrize("verb", ["move", "merge"])
def test_a_moved_folder_gets_its_memory_back(jiyi, tmp_path, verb):
    (tmp_path / "新 shop").mkdir()
    jiyi("turn", "the demo is in room 5B", "-w", "shop")
    assert "5B" not in jiyi(*ASK, "-w", "新 shop").out
    assert "jiyi workspaces move" in jiyi("workspaces").out
    assert "新 shop" in jiyi("workspaces", verb, "shop", "新 shop").out
    assert "5B" in jiyi(*ASK, "-w", "新 shop").out
    assert [each["records"] for each in jiyi("workspaces", "--json").json["workspaces"]] == [3]
    assert jiyi("workspaces", verb, "shop", "新 shop").code == 1


def test_a_clients_own_key_is_listed_as_it_has_to_be_typed(jiyi, memory):
    memory.turn("the demo is in room 5B", workspace="team-a")
    assert jiyi("workspaces").out.startswith("key:team-a  open")
    assert jiyi("forget", "-w", "key:team-a", "--yes", "--json").json == {"erased": 1}


def test_a_conversation_is_paused_and_resumed(jiyi):
    assert jiyi("pause", "chat").out == "Memory is paused in chat.\n"
    assert jiyi("turn", "hello", "--session", "chat", "--json").json["id"] is None
    assert jiyi("resume", "chat", "--json").json == {"session": "chat", "paused": False}
    assert jiyi("turn", "hello", "--session", "chat", "--json").json["id"]
