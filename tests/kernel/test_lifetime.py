import json
import shutil
import signal
import socket
import sys
import time

import psutil
import pytest

from jiyi.kernel.client import find_kernel
from tests.support import PATIENCE, run_jiyi

LONGER_THAN_THE_LINGER = 2.5


def hold(kernel):
    connection = kernel.connect()
    connection.request("GET", "/v1/hold", headers=kernel.headers)
    response = connection.getresponse()
    assert response.read(1) == b"\n"
    return connection, response


def release(held):
    for part in held:
        part.close()


def test_the_address_file_names_a_kernel_on_loopback_only(start_kernel):
    address = start_kernel().address
    assert address.keys() == {"url", "token", "pid", "version"}
    sockets = psutil.Process(address["pid"]).net_connections()
    listening = [each.laddr for each in sockets if each.status == psutil.CONN_LISTEN]
    assert [f"http://{ip}:{port}" for ip, port in listening] == [address["url"]]
    assert listening[0].ip == "127.0.0.1"


def test_a_kernel_for_clients_lives_until_the_last_hold_is_gone(start_kernel, tmp_path, home):
    unheld = start_kernel("--for-clients", home=tmp_path / "unheld")
    by_hand = start_kernel(home=tmp_path / "by hand")
    release(hold(by_hand))
    kernel = start_kernel("--for-clients")
    release(hold(kernel))
    last = hold(kernel)
    release(hold(kernel))
    time.sleep(LONGER_THAN_THE_LINGER)
    assert kernel.call("status")["messages"] == 0
    release(last)
    assert kernel.process.wait(PATIENCE) == unheld.process.wait(PATIENCE) == 0
    assert not (home / "kernel.json").exists()
    assert by_hand.call("status")["messages"] == 0


def test_a_second_kernel_gives_way_and_leaves_the_first_alone(start_kernel, home):
    first = start_kernel()
    second = run_jiyi("serve")
    assert second.returncode == 3
    assert b"already running" in second.stderr
    assert find_kernel(home).token == first.address["token"]


@pytest.mark.skipif(sys.platform == "win32", reason="signals need POSIX")
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_ends_the_holds_and_closes_the_store(start_kernel, home, number):
    kernel = start_kernel()
    kernel.call("turn", text="hello")
    held = hold(kernel)
    kernel.process.send_signal(number)
    assert held[1].read() == b""
    release(held)
    assert kernel.process.wait(PATIENCE) == 0
    assert not (home / "kernel.json").exists()
    assert not (home / "memory.db-wal").exists()


def test_a_killed_kernel_loses_nothing_and_is_replaced(start_kernel, home):
    killed = start_kernel()
    killed.call("turn", text="the demo is in room 5B")
    killed.kill()
    assert (home / "kernel.json").exists()
    assert find_kernel(home) is None
    kernel = start_kernel()
    assert kernel.address["token"] != killed.address["token"]
    assert kernel.call("status")["messages"] == 1


def test_a_stale_address_is_not_called_when_its_port_is_anothers(home):
    home.mkdir()
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        (home / "kernel.json").write_text(json.dumps({"url": url, "token": "t", "pid": 1}))
        assert find_kernel(home) is None


@pytest.mark.parametrize("content", ["", "[]", '{"url": 1}'])
def test_a_damaged_address_file_means_no_kernel(home, content):
    home.mkdir()
    (home / "kernel.json").write_text(content)
    assert find_kernel(home) is None


def test_a_copy_of_the_data_folder_does_not_lead_to_the_originals_kernel(
    start_kernel, home, tmp_path
):
    start_kernel()
    shutil.copytree(home, tmp_path / "copy", ignore=shutil.ignore_patterns("*.lock", "*-shm"))
    assert find_kernel(tmp_path / "copy") is None
    assert find_kernel(home)
