import pytest

from jiyi import Memory
from jiyi.capture.writing import Author, whole, write
from jiyi.clock import now
from jiyi.errors import InvalidInputError, JiyiError
from jiyi.exchange.hindsight import client, errands
from jiyi.store.details import Built
from tests.hindsight.fake_server import fake_hindsight
from tests.support import eventually, run_jiyi


def away(*_):
    return 500, {}, {}


def conclude(memory, kind, text, source):
    """Store what distillation would, with no workspace of its own."""

    def keep(owner):
        cited = [whole(each) for each in owner.mind.by_id(owner.connection, [source])]
        author = Author("assistant", now(), cites=cited)
        return [write(owner.connection, owner.mind, author, kind, [text], Built()).id]

    return memory._commit("owner", ("conclude", None), keep)[0]


def test_the_bridge_is_off_until_an_address_is_confirmed(memory, server, configuration):
    configuration.write_text(f'{{"apiUrl": "{server.url}", "bankId": "b"}}')
    memory.forget([memory.turn("I live in Leeds").id])
    assert (memory.hindsight().connected, memory.hindsight().suggested.bank) == (None, "b")
    for action in (memory.push_hindsight, memory.pull_hindsight):
        with pytest.raises(InvalidInputError, match="is off"):
            action()
    assert server.requests == []


def test_all_means_the_facts_that_hold_and_the_conclusions(bridged, server):
    for text in ("I live in Leeds", "I moved to Oslo", "我对腰果过敏"):
        bridged.turn(text)
    conclude(bridged, "note", "The build needs Node 22", bridged.turn("why does it fail?").id)
    bridged.turn("my name is Ann", user="ann")
    assert bridged.push_hindsight().sent == 3
    assert server.texts() == ["I moved to Oslo", "The build needs Node 22", "我对腰果过敏"]
    assert bridged.push_hindsight(messages=True).sent == 4
    with pytest.raises(InvalidInputError, match="is off"):
        bridged.push_hindsight(user="ann")


def test_pushing_again_sends_only_what_the_bank_lacks(bridged, server):
    bridged.ingest([{"text": f"parcel {number}"} for number in range(230)])
    assert bridged.push_hindsight(messages=True).sent == 230
    del server.banks["b"][7]
    again = bridged.push_hindsight(messages=True)
    assert (again.sent, again.unchanged, len(server.texts())) == (1, 229, 230)


def test_a_fact_that_changes_or_is_said_again_has_one_document(bridged, server):
    for text in ("I live in Leeds", "I live in Leeds", "I moved to Oslo"):
        bridged.turn(text)
        bridged.push_hindsight()
        assert server.texts() == [text]


def test_nothing_that_must_stay_is_pushed_even_by_its_id(bridged, server):
    def say(text, **place):
        turn = bridged.turn(text, session=text, **place)
        return [turn.id, *(fact.id for fact in turn.captured)]

    sealed = say("I live in Leeds", workspace="deal/sub")
    barred = [*sealed, *say("I love kayaks", workspace="diary")]
    barred += say("my name is Ann", settings={"scope": "session"})
    archived = say("我对腰果过敏")
    scene = conclude(bridged, "scene", "Lives up north", sealed[0])
    barred += [*archived, scene, conclude(bridged, "portrait", "A northerner", scene)]
    barred += [conclude(bridged, "dream", "Perhaps a sailor", say("hello")[0])]
    barred += [bridged.propose("The user is a pilot", agent={}).proposal, "unknown"]
    bridged.set_workspace("deal", "sealed")
    bridged.set_workspace("diary", "off")
    bridged.archive(archived[1:])
    assert bridged.push_hindsight(barred).refused == barred
    assert bridged.push_hindsight([]).sent == 0
    bridged.push_hindsight(messages=True)
    assert server.texts() == ["hello"]


def test_what_a_sealed_folder_heard_does_not_show_by_its_effect(bridged, server):
    bridged.set_workspace("deal", "sealed")
    bridged.turn("I live in Leeds")
    bridged.turn("I moved to Oslo", workspace="deal")
    bridged.push_hindsight()
    assert server.texts() == ["I live in Leeds"]


def test_a_projects_bank_gets_only_that_projects_memory(memory, server):
    memory.connect_hindsight(server.url, "coding-agent::商店", workspace="shop")
    memory.turn("In this repo, never commit to main", workspace="shop")
    memory.turn("In this repo, always use tabs", workspace="blog")
    memory.turn("我对腰果过敏", workspace="shop")
    memory.push_hindsight()
    assert server.texts("coding-agent::商店") == ["In this repo, never commit to main"]


@pytest.mark.parametrize("change", ["forget", "archive", "seal"])
def test_what_may_no_longer_be_there_is_taken_back_unasked(bridged, server, change):
    said = bridged.turn("I live in Leeds", workspace="deal", session="a")
    bridged.turn("hello", session="b")
    server.add("someone else's")
    bridged.push_hindsight(messages=True)
    if change == "seal":
        bridged.set_workspace("deal", "sealed")
    else:
        getattr(bridged, change)([said.id])
    eventually(lambda: bridged.hindsight().connected.pushed == 1)
    assert server.texts() == ["hello", "someone else's"]


def test_an_erasure_follows_when_the_server_is_back(bridged, server, monkeypatch):
    monkeypatch.setattr(errands, "_RETRY_SECONDS", 0)
    said = bridged.turn("I live in Leeds")
    bridged.push_hindsight()
    server.interfere = away
    bridged.forget([said.id])
    assert "500" in eventually(lambda: bridged.hindsight().error)
    assert bridged.hindsight().connected.to_withdraw == 1
    server.interfere = lambda *_: None
    eventually(lambda: not server.texts() and not bridged.hindsight().error)


def test_an_erasure_follows_at_the_next_start_even_after_the_store_was_lost(home, server):
    with Memory(home, background=False) as memory:
        said = memory.turn("I live in Leeds")
        backup = memory.backup()
        memory.connect_hindsight(server.url, "b")
        memory.push_hindsight()
        server.interfere = away
        memory.forget([said.id])
    (home / "memory.db").unlink()
    assert run_jiyi("restore", backup.name, "--yes").returncode == 0
    server.interfere = lambda *_: None
    assert server.texts() == ["I live in Leeds"]
    with Memory(home):
        eventually(lambda: server.texts() == [])


def test_an_erasure_follows_from_a_process_with_no_worker(home, server):
    with Memory(home, background=False) as memory:
        said = memory.turn("I live in Leeds")
        memory.connect_hindsight(server.url, "b")
        memory.push_hindsight()
    with Memory(home, background=False) as memory:
        memory.forget([said.id])
    assert server.texts() == []


def test_an_erasure_follows_a_push_that_arrived_but_timed_out(bridged, server, monkeypatch):
    def arrive_and_hang(method, _path):
        if method == "POST":
            server.interfere = lambda *_: None
            server.answer(*server.requests[-1])
            server.ending.wait()
            return away()
        return None

    monkeypatch.setattr(client, "_SECONDS_TO_RETAIN", 0.1)
    said = bridged.turn("I live in Leeds")
    server.interfere = arrive_and_hang
    with pytest.raises(JiyiError, match="in time"):
        bridged.push_hindsight()
    assert eventually(server.texts) == ["I live in Leeds"]
    bridged.forget([said.id])
    eventually(lambda: server.texts() == [])


def test_what_is_forgotten_during_a_push_does_not_stay_there(bridged, server):
    said = bridged.turn("I live in Leeds")
    server.interfere = lambda method, _: method == "POST" and bridged.forget([said.id]) and None
    assert (bridged.push_hindsight().withdrawn, server.texts()) == (1, [])


def test_erasures_follow_to_a_bank_that_was_connected_earlier(bridged, server):
    said = bridged.turn("I live in Leeds")
    bridged.push_hindsight()
    with fake_hindsight() as second:
        assert [each.pushed for each in bridged.connect_hindsight(second.url, "c").earlier] == [1]
        bridged.push_hindsight()
        bridged.forget([said.id])
        eventually(lambda: server.texts() == second.texts("c") == [])


def test_disconnecting_can_take_everything_back_and_ends_all_sending(bridged, server, home):
    said = bridged.turn("I live in Leeds")
    bridged.push_hindsight()
    assert bridged.disconnect_hindsight().connected is None
    assert bridged.connect_hindsight(server.url, "b").connected.pushed == 1
    bridged.disconnect_hindsight(withdraw=True)
    assert (server.texts(), (home / "hindsight.json").exists()) == ([], False)
    server.requests.clear()
    bridged.forget([said.id])
    bridged.close()
    assert server.requests == []


def test_a_push_takes_back_what_was_forgotten_while_the_bank_had_another_address(bridged, server):
    said = bridged.turn("I live in Leeds")
    bridged.push_hindsight()
    bridged.disconnect_hindsight()
    bridged.forget([said.id])
    bridged.connect_hindsight(server.url.replace("127.0.0.1", "localhost"), "b")
    assert (bridged.push_hindsight().withdrawn, server.texts()) == (1, [])


def test_what_a_replacing_import_drops_is_taken_back(bridged, server, home, tmp_path):
    bridged.turn("I live in Leeds")
    path = bridged.export(str(tmp_path / "memory.jsonl")).path
    bridged.turn("I love kayaks")
    bridged.push_hindsight(messages=True)
    with Memory(home, background=False) as command:
        command.import_file(path, replace=True)
    eventually(lambda: set(server.texts()) == {"I live in Leeds"})


def test_what_a_replacing_import_rewords_is_taken_back_and_sent_anew(bridged, server, tmp_path):
    bridged.turn("I live in Leeds")
    bridged.push_hindsight(messages=True)
    file = tmp_path / "memory.jsonl"
    bridged.export(str(file))
    file.write_bytes(file.read_bytes().replace(b"Leeds", b"Oslo"))
    bridged.import_file(str(file), replace=True)
    bridged.push_hindsight(messages=True)
    assert server.texts() == ["I live in Oslo"] * 2
    assert bridged.hindsight().connected.to_withdraw == 0
