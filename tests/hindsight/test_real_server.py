"""Collected only if TEST_HINDSIGHT_URL names a server, which is to run with no language model."""

import uuid
from urllib.parse import quote

import httpx
import pytest

from jiyi.errors import JiyiError
from jiyi.exchange.hindsight import client
from tests.support import day, eventually, stored, values


@pytest.fixture
def bank(memory, real_server):
    """A new bank, connected to `memory`, and a client of the test's own for it."""
    name = f"jiyi-test::记忆 {uuid.uuid4().hex[:8]}"
    address = f"{real_server}/v1/default/banks/{quote(name, safe='')}"
    memory.connect_hindsight(real_server, name)
    with httpx.Client(base_url=address, timeout=120, trust_env=False) as http:
        yield http
        http.delete(address)


def texts_in(bank):
    return sorted(unit["text"] for unit in bank.get("memories/list").json()["items"])


def test_pushing_is_idempotent_and_erasures_follow(memory, bank, monkeypatch):
    monkeypatch.setattr(client, "_PAGE", 7)
    leeds = memory.turn("I live in Leeds", at=day(1), session="a")
    memory.turn("我对腰果过敏", at=day(2), session="b")
    assert memory.push_hindsight().sent == 2
    assert texts_in(bank) == ["I live in Leeds", "我对腰果过敏"]
    memory.ingest([{"text": f"parcel {number} left the depot"} for number in range(30)])
    assert memory.push_hindsight(messages=True).sent == 32
    again = memory.push_hindsight(messages=True)
    assert (again.sent, again.unchanged, len(texts_in(bank))) == (0, 34, 34)

    memory.forget([leeds.id])
    eventually(lambda: memory.hindsight().connected.pushed == 32)
    assert "Leeds" not in str(texts_in(bank)) + bank.get("documents").text
    memory.disconnect_hindsight(withdraw=True)
    assert texts_in(bank) == []


def test_pulling_is_paged_and_brings_no_echo_and_nothing_forgotten(memory, bank, monkeypatch):
    monkeypatch.setattr(client, "_PAGE", 7)
    with pytest.raises(JiyiError, match="has no bank"):
        memory.pull_hindsight()
    memory.turn("I live in Leeds")
    memory.push_hindsight()
    texts = ["I moved to Oslo", "The ferry leaves at nine", *(f"crate {n}" for n in range(20))]
    items = [{"content": text, "timestamp": day(3).isoformat()} for text in texts]
    bank.post("memories", json={"items": items}).raise_for_status()

    assert memory.pull_hindsight(["When does the ferry leave?"], limit=1).stored == 1
    (ferry,) = memory.search("ferry").hits
    assert (ferry.by, ferry.at.date()) == ("Hindsight", day(3).date())
    memory.forget([ferry.id])
    pulled = memory.pull_hindsight()
    assert (pulled.stored, pulled.skipped, pulled.echoes) == (21, 1, 1)
    assert (values(memory), "ferry" in str(stored(memory))) == (["Leeds"], False)


def test_an_address_with_a_wrong_path_is_not_taken(memory, real_server):
    with pytest.raises(JiyiError, match="Check the address"):
        memory.connect_hindsight(f"{real_server}/elsewhere", "b")
