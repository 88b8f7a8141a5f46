import pytest
from playwright.sync_api import expect

from tests.panel.browser import chromium
from tests.panel.panel import Panel
from tests.panel.stories import tell
from tests.support import PATIENCE, KernelProcess

expect.set_options(timeout=PATIENCE * 500)


@pytest.fixture(scope="package")
def browser():
    with chromium() as launched:
        yield launched


def _kernel(folder):
    variables = {"JIYI_ENCODER": "none", "JIYI_LANGUAGE": "en", "DSH_HOME": str(folder / "dsh")}
    scratch = {"HOME": str(folder), "USERPROFILE": str(folder)}
    kernel = KernelProcess(folder / "记忆 home", **variables, **scratch)
    try:
        yield kernel.ready()
    finally:
        kernel.kill()


@pytest.fixture(scope="package")
def shared_kernel(tmp_path_factory):
    yield from _kernel(tmp_path_factory.mktemp("panel"))


@pytest.fixture(scope="package")
def story_kernel(tmp_path_factory):
    """Holds the English story, for tests that only look."""
    folder = tmp_path_factory.mktemp("story")
    for kernel in _kernel(folder):
        tell(kernel.call, "en", folder)
        yield kernel


@pytest.fixture
def kernel(shared_kernel):
    """Emptied for each test, which is much quicker than starting another."""
    personas = [each["id"] for each in shared_kernel.call("persona")["versions"]]
    shared_kernel.call("forget", ids=personas, since="1900-01-02")
    for each in shared_kernel.call("workspaces")["workspaces"]:
        shared_kernel.call("set_workspace", workspace=each["workspace"], mode="open")
    (shared_kernel.home / "settings.json").unlink(missing_ok=True)
    shared_kernel.call("configure")
    return shared_kernel


@pytest.fixture
def open_panel(browser):
    """Opens a kernel's panel. A script error, a refused resource or an outside request fails."""
    opened = []

    def open_(kernel, **options):
        opened.append(Panel(browser, kernel, **options))
        return opened[-1]

    yield open_
    for panel in opened:
        panel.page.context.close()
    assert [fault for panel in opened for fault in panel.faults] == []


@pytest.fixture
def panel(open_panel, kernel):
    return open_panel(kernel)


@pytest.fixture
def story(open_panel, story_kernel):
    return open_panel(story_kernel)
