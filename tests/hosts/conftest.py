import pytest

from jiyi.hosts import claude_code, codex
from jiyi.settings import save_settings
from tests.dsh.conftest import user_home
from tests.dsh.model import FakeModel
from tests.dsh.rig import Rig
from tests.hosts.agents import PATIENT, ClaudeCode, Codex, wait_for_couriers

__all__ = ["user_home"]


class _Model(FakeModel):
    def __init__(self):
        super().__init__()

        class Handler(self._server.RequestHandlerClass):
            def do_POST(self):  # noqa: N802
                self.path = self.path.partition("?")[0]  # Claude Code adds a query
                super().do_POST()

        self._server.RequestHandlerClass = Handler


@pytest.fixture(autouse=True)
def scratch_hosts(monkeypatch, tmp_path):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "claude 配置"))
    monkeypatch.setenv("CODEX_HOME", str(tmp_path / "codex 配置"))
    monkeypatch.delenv("CLAUDE_PROJECT_DIR", raising=False)


@pytest.fixture
def rig(tmp_path, user_home):
    with _Model() as model:
        rig = Rig(tmp_path.resolve(), user_home, model)
        yield rig
        wait_for_couriers(rig.home)
        rig.stop_kernel()


@pytest.fixture(scope="session")
def _served(tmp_path_factory, user_home):
    with FakeModel() as model:
        rig = Rig(tmp_path_factory.mktemp("served").resolve(), user_home, model)
        with rig.serve():
            yield rig
            wait_for_couriers(rig.home)


@pytest.fixture
def served(_served, tmp_path, monkeypatch):
    """A kernel that the tests share, as starting one is slow. Each has a workspace of its own."""
    for name, value in PATIENT.items():
        monkeypatch.setenv(name, value)
    _served.workspace = _served.folder(f"项目 {tmp_path.name}")
    return _served


@pytest.fixture
def real_claude(rig):
    claude_code.install(rig.home)
    return ClaudeCode(rig)


@pytest.fixture
def real_codex(rig):
    # Codex withholds the environment from its servers, and the kernel must download nothing.
    save_settings(rig.home, {"encoder": "none"})
    with Codex(rig) as host:
        codex.install(rig.home)
        yield host
