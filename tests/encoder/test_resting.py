import threading

import pytest

from jiyi import Memory
from jiyi.encoder import loader, runtime
from tests.encoder.test_encoding import BACKUPS
from tests.support import PATIENCE, eventually, found


@pytest.fixture
def rested(real_encoder, home, monkeypatch):
    """A memory whose encoder has rested, in spite of being polled, and will not do so again."""
    monkeypatch.setattr(loader, "IDLE_SECONDS", 0.3)
    with Memory(home) as memory:
        memory.turn("登录页按钮是绿色的", session="a", ref="button")

        def poll():
            memory.pulse()
            memory.status()
            return memory.health().encoder == "resting"

        eventually(poll)
        monkeypatch.setattr(loader, "IDLE_SECONDS", 3600)
        yield memory


def test_keywords_answer_while_it_reloads_and_vectors_follow(rested, monkeypatch):
    may_load, network = threading.Event(), runtime.Network
    monkeypatch.setattr(runtime, "Network", lambda path: may_load.wait(PATIENCE) and network(path))
    rested.turn("每晚两点备份数据库", session="b", ref="backup", wait_ms=60_000)
    assert "绿色" in rested.turn("登录页按钮是什么颜色？", session="c").recall.text
    health = rested.health()
    assert (health.encoder, health.unembedded) == ("loading", 2)
    may_load.set()
    eventually(lambda: rested.health().unembedded == 0)
    assert rested.health().encoder == "ready"
    assert found(rested, BACKUPS)[0] == "backup"


def test_what_another_process_stored_is_encoded(rested, home):
    with Memory(home, background=False, encoder="none") as other:
        other.turn("每晚两点备份数据库", session="b", ref="backup")
    eventually(lambda: rested.health().unembedded == 0)
    assert found(rested, BACKUPS)[0] == "backup"


def test_a_reload_that_fails_is_told_and_tried_again(rested, monkeypatch):
    def broken(_folder):
        raise RuntimeError("unreadable")

    with monkeypatch.context() as patch:
        patch.setattr(runtime, "Network", broken)
        assert found(rested, "按钮") == ["button"]
        eventually(lambda: rested.health().encoder == "unavailable")
        assert "unreadable" in rested.health().encoder_detail
    eventually(lambda: rested.status().encoder == "ready")
