import json
import subprocess

import pytest

from jiyi import __version__
from jiyi.errors import KernelError
from jiyi.kernel import server
from jiyi.kernel.client import find_kernel, folder_lock, stop_kernel
from jiyi.kernel.launch import ALREADY_RUNNING, current_kernel
from jiyi.kernel.versions import is_older
from tests.kernel.releases import kernel_of, serving_as
from tests.support import PATIENCE, local_server


def test_versions_are_compared_as_numbers():
    assert is_older("0.9.1", than="0.10.0")
    assert not is_older("0.10.0", than="0.9.1")
    assert not is_older("0.2.0", than="0.2.0")


def test_a_newer_kernel_takes_over_and_an_older_one_gives_way(home):
    with kernel_of("0.1.9", home) as older:
        find_kernel(home).call("turn", {"text": "the demo is in room 5B"})
        with pytest.raises(KernelError, match="doctor --fix"):
            find_kernel(home).call("added_later", {})
        kernel = current_kernel(home)
        assert (kernel.version, older.wait(PATIENCE)) == (__version__, 0)
    kernel.call("lease", {})
    try:
        assert subprocess.call(serving_as("0.1.9"), timeout=PATIENCE) == ALREADY_RUNNING
        assert current_kernel(home) == kernel
        assert kernel.call("status", {})["messages"] == 1
    finally:
        stop_kernel(home, kernel)
    assert current_kernel(home) is None


def test_a_kernel_that_names_no_version_and_will_not_stop_is_named(home, monkeypatch):
    def first_release(handler):
        handler.rfile.read(int(handler.headers.get("Content-Length", 0)))
        handler.send_response(200)
        handler.end_headers()
        handler.wfile.write(b'{"version": "0.1.0"}')

    monkeypatch.setattr(server, "STOP_SECONDS", 0.1)
    home.mkdir()
    with local_server(first_release) as url, folder_lock(home):
        (home / "kernel.json").write_text(json.dumps({"url": url, "token": "t", "pid": 4321}))
        with pytest.raises(KernelError, match="process 4321"):
            server.serve(home, for_clients=True, on_ready=print)
    assert "process 4321" in (home / "kernel.error").read_text()
