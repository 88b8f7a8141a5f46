import os
import sqlite3

import pytest
from hypothesis import settings

from jiyi import Memory
from jiyi.encoder.catalogue import MODELS
from jiyi.encoder.provision import provision
from jiyi.paths import cache_folder
from jiyi.settings import Settings
from tests.support import KernelProcess

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# Read before any test changes the environment: the encoder is downloaded once per machine.
CACHE = cache_folder()
SOURCE = os.environ.get("JIYI_ENCODER_SOURCE") or Settings().encoder_source


def pytest_report_header():
    return f"sqlite: {sqlite3.sqlite_version}"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _failed_if_skipped_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _failed_if_skipped_in_ci((yield))


def _failed_if_skipped_in_ci(report):
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"CI runs every test, but this one did not pass: {report.longrepr}"
        vars(report).pop("wasxfail", None)
    return report


@pytest.fixture(autouse=True)
def scratch_environment(monkeypatch, tmp_path):
    """No test sees the developer's own memory, settings or agents."""
    for name in [name for name in os.environ if name.startswith("JIYI_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("JIYI_HOME", str(tmp_path / "记忆 home"))
    monkeypatch.setenv("JIYI_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("JIYI_ENCODER", "none")
    monkeypatch.setenv("JIYI_LANGUAGE", "en")
    monkeypatch.setenv("DSH_HOME", str(tmp_path / "dsh"))
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "claude"))
    monkeypatch.setenv("CODEX_HOME", str(tmp_path / "codex"))


def downloaded(choice):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JIYI_CACHE", str(CACHE))
        provision(MODELS[choice], SOURCE, lambda _: None)
    return CACHE


@pytest.fixture(scope="session")
def encoder_cache():
    return downloaded("default")


@pytest.fixture(scope="session")
def second_encoder_cache():
    return downloaded("minilm")


@pytest.fixture
def real_encoder(encoder_cache, monkeypatch):
    monkeypatch.setenv("JIYI_CACHE", str(encoder_cache))
    monkeypatch.setenv("JIYI_ENCODER", "default")


@pytest.fixture
def home(tmp_path):
    return tmp_path / "记忆 home"


@pytest.fixture
def memory(home):
    """Keywords only."""
    with Memory(home) as opened:
        yield opened


@pytest.fixture
def hybrid(real_encoder, home):
    """Keywords and the real encoder."""
    with Memory(home) as opened:
        opened.wait_for_encoder()
        yield opened


@pytest.fixture(scope="module")
def shared_memory(tmp_path_factory):
    """For properties: opening a store for each example is slow, so each takes a new user."""
    with Memory(tmp_path_factory.mktemp("shared"), encoder="none", scope="user") as opened:
        yield opened


@pytest.fixture
def start_kernel(home):
    """Starts real kernels, by default on `home`, and ends them after the test."""
    started = []

    def start(*options, home=home, **variables):
        started.append(KernelProcess(home, *options, **variables))
        return started[-1].ready()

    yield start
    for kernel in started:
        kernel.kill()
