"""The npm package, set up for real from the package index that this machine uses."""

import json
import os
import re
import subprocess
import sys
import tarfile
import venv
from pathlib import Path

import pytest
from deepseek_harness_runtime import resolve_bundled_launch_args
from playwright.sync_api import expect

from jiyi import __version__
from tests.dsh.rig import TIMEOUT, eventually
from tests.panel.browser import chromium
from tests.support import local_server

WEB_FIX = Path(__file__).parent.parent / "panel" / "dsh-web.patch.yml"


@pytest.fixture
def machine(bare_rig, monkeypatch):
    """No Jiyi. A Python is there, as downloading one needs more than a package index."""
    monkeypatch.setenv("UV_PYTHON_DOWNLOADS", "never")
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    return bare_rig


@pytest.fixture
def runtime(tmp_path):
    return tmp_path / "cache" / ".jiyi-runtime"


def run(rig, *command):
    done = subprocess.run(
        command, env=os.environ | rig.env, capture_output=True, timeout=TIMEOUT, check=False
    )
    assert done.returncode == 0, (done.stdout + done.stderr).decode()
    return done.stdout.decode()


def add(rig, profile, archive):
    run(rig, *resolve_bundled_launch_args(), "plugin", "--profile", profile, "add", archive)
    return rig.dsh_home / "profiles" / profile / "node_modules" / "dsh-jiyi"


def claim(runtime, **progress):
    """As another DSH would that is setting the runtime up."""
    runtime.mkdir(parents=True, exist_ok=True)
    (runtime / "claim-9.json").write_text(json.dumps({"pid": os.getpid(), "progress": progress}))
    return runtime / "claim-9.json"


def test_adding_the_package_ends_with_a_remembered_conversation(machine, archive, runtime):
    rig = machine
    add(rig, "sdk", archive)
    others = claim(runtime, step="uv")
    with rig.start(env={"JIYI_HOME": str(rig.home)}) as dsh:
        during = dsh.conversation().say("the demo is in room 5B")
        assert (during.response, during.notes) == ("OK.", [])
        assert [path.name for path in runtime.iterdir()] == [others.name]
        others.write_text("{}")
        eventually(rig.kernel, TIMEOUT)
        rig.settle()
        recalling = dsh.conversation().say("Where is the demo?")
        assert "room 5B" in recalling.recalled
        assert recalling.tools == during.tools != set()
        assert Path(rig.kernel().cmdline()[0]).is_relative_to(runtime / "current")
    rig.stop_kernel()

    [command] = (runtime / "bin").iterdir()
    assert "profiles: sdk" in run(rig, command, "doctor")
    run(rig, command, "uninstall", "--all", "--purge", "--yes")
    with rig.start(None) as dsh:
        assert dsh.conversation().say("Where is the demo?").tools == set()
    assert not runtime.exists()
    assert not rig.home.exists()


def test_a_broken_upgrade_is_mended_and_takes_the_old_runtimes_place(machine, archive, runtime):
    package = add(machine, "sdk", archive)
    (runtime / "env-0.1.9").mkdir(parents=True)
    stamp = {"version": "0.1.9", "interpreter": sys.executable}
    (runtime / "env-0.1.9" / "jiyi.json").write_text(json.dumps(stamp))
    (runtime / "current").symlink_to(runtime / "env-0.1.9")
    killed = runtime / f"env-{__version__}"
    venv.create(killed, symlinks=True)
    (next(killed.rglob("site-packages")) / "half-1.0.dist-info").mkdir()
    assert run(machine, "node", package / "setup" / "cli.js", "--version").strip() == __version__
    assert list(runtime.glob("env-*")) == [(runtime / "current").resolve()] == [killed]
    assert not any(killed.rglob("half-*"))


def test_both_routes_load_jiyi_once(machine, archive, runtime):
    rig = machine
    package = add(rig, "sdk", archive)
    rig.jiyi("install", "dsh", "--no-encoder")
    with rig.start() as dsh:
        dsh.conversation().say("the demo is in room 5B")
        assert dsh.conversation().say("Where is the demo?").recalled.count("room 5B") == 1
    assert not runtime.exists()
    (package / "package.json").unlink()  # it may be a link into pnpm's store
    (package / "package.json").write_text('{"version": "9.0.0"}')
    with pytest.raises(AssertionError):
        rig.jiyi("doctor")


def test_the_sidebar_shows_progress_and_then_the_cause_of_a_failure(
    machine, archive, runtime, monkeypatch
):
    add(machine, "web", archive)
    arguments = ("--patch", str(WEB_FIX), "--no-open", "--port", "0")
    with local_server(lambda handler: handler.send_error(503)) as mirror:
        monkeypatch.setenv("UV_NO_CONFIG", "1")
        monkeypatch.setenv("UV_DEFAULT_INDEX", mirror)
        others = claim(runtime, step="libraries", share=0.5)
        with machine.command("web", *arguments) as process, chromium() as browser:
            found = (re.search(r"http://127\.0\.0\.1:\S+", line) for line in process.stdout)
            page = browser.new_page(locale="en-US")
            page.set_default_timeout(TIMEOUT * 1000)
            page.goto(next(filter(None, found))[0])
            others.touch()
            page.get_by_role("button", name="Continue").click()
            page.get_by_role("button", name="Memory · setting up, 62%").click()
            expect(page.get_by_text("Downloading Jiyi's libraries")).to_be_visible()
            others.write_text("{}")
            page.get_by_role("button", name="Memory is not working").wait_for()
            expect(page.get_by_text(f"{mirror}: HTTP 503")).to_be_visible()


def test_the_manifest_describes_it_and_nothing_names_this_machine(archive):
    with tarfile.open(archive) as packed:
        files = {x.name: packed.extractfile(x).read() for x in packed if x.isfile()}
    manifest = json.loads(files["package/package.json"])
    assert manifest["version"] == __version__
    assert f"package/{manifest['exports']['./icon'][2:]}" in files
    assert "记忆" in json.loads(files["package/locale/zh.json"])["meta"]["title"]
    assert b"://" not in files["package/setup/requirements.txt"]
    assert not any(sys.prefix.encode() in content for content in files.values())
