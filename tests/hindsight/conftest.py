import os

import pytest

from tests.hindsight.fake_server import fake_hindsight

#: The address of a Hindsight server of your own, in which the test makes and deletes one bank.
REAL_SERVER = os.environ.get("TEST_HINDSIGHT_URL")

collect_ignore = [] if REAL_SERVER else ["test_real_server.py"]


@pytest.fixture
def server():
    with fake_hindsight() as fake:
        yield fake


@pytest.fixture(autouse=True)
def configuration(monkeypatch, tmp_path):
    """Hides the developer's own configuration of Hindsight, and gives the path of one to write."""
    for name in [name for name in os.environ if name.startswith("HINDSIGHT_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HINDSIGHT_CONFIG", str(tmp_path / "coding-agent.json"))
    return tmp_path / "coding-agent.json"


@pytest.fixture
def bridged(memory, server):
    memory.connect_hindsight(server.url, "b")
    return memory


@pytest.fixture
def real_server():
    return REAL_SERVER
