"""The panel's routes, and `jiyi ui`."""

import asyncio
import json
import os
import sys
from types import SimpleNamespace

import httpx
import psutil
import pytest

from jiyi.kernel import lifetime, passes
from jiyi.kernel.client import find_kernel
from tests.support import PATIENCE, eventually, files_holding, run_jiyi

PRIVATE = [
    ("POST", "/v1/ticket"),
    ("POST", "/panel/session"),
    ("POST", "/panel/call/facts"),
    ("POST", "/panel/call/unknown"),
    ("GET", "/panel/"),
    ("GET", "/panel/main.js"),
    ("GET", "/panel/words/zh.json"),
]


@pytest.fixture
def browser(kernel):
    with httpx.Client(base_url=kernel.address["url"], timeout=PATIENCE, trust_env=False) as client:
        yield client


def bearing(secret):
    return {"Authorization": f"Bearer {secret}"}


def new_ticket(kernel):
    return httpx.URL(kernel.call("ticket")["url"]).params["ticket"]


@pytest.mark.parametrize(("method", "path"), PRIVATE)
def test_every_route_refuses_a_stranger_and_another_origin(kernel, browser, method, path):
    assert browser.request(method, path).status_code == 401
    guessing = browser.request(method, path, params={"ticket": "猜"}, headers=bearing("guess"))
    assert guessing.status_code == 401
    foreign = kernel.headers | {"Origin": "http://127.0.0.1:1"}
    assert browser.request(method, path, headers=foreign).status_code == 403


def test_a_ticket_buys_one_session_which_calls_operations_and_nothing_else(kernel, browser):
    ticket = new_ticket(kernel)
    assert browser.post("/panel/call/facts", headers=bearing(ticket)).status_code == 401
    key = browser.post("/panel/session", headers=bearing(ticket)).json()["key"]
    reply = browser.post("/panel/call/facts", headers=bearing(key))
    assert (reply.json(), reply.headers["cache-control"]) == ({"facts": []}, "no-store")
    for secret, path in [(ticket, "/panel/session"), (key, "/panel/session"), (key, "/v1/ticket")]:
        assert browser.post(path, headers=bearing(secret)).status_code == 401
    assert files_holding(kernel.home, ticket) == files_holding(kernel.home, key) == []


def test_files_come_under_a_strict_policy_and_only_from_the_panels_folder(kernel, browser):
    page = browser.get("/panel/", params={"ticket": new_ticket(kernel)})
    assert "default-src 'none'" in page.headers["content-security-policy"]
    assert "unsafe" not in page.headers["content-security-policy"]
    assert {"HttpOnly", "SameSite=strict"} <= set(page.headers["set-cookie"].split("; "))
    script = browser.get("/panel/main.js")
    assert script.headers["content-type"] == "text/javascript; charset=utf-8"
    again = browser.get("/panel/main.js", headers={"If-None-Match": script.headers["etag"]})
    assert again.status_code == 304
    assert browser.get("/panel/..%2Fsettings.py").status_code == 404


def test_a_pass_runs_out_unless_it_is_renewed(monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: now)
    monkeypatch.setattr(passes, "time", clock)
    now, issued = 0, passes.Passes(300)
    used, idle = issued.issue(), issued.issue()
    now = 299
    assert issued.renew(used)
    now = 301
    assert (issued.is_valid(used), issued.renew(idle), issued.spend(idle)) == (True, False, False)


def test_a_lease_outlasts_the_last_hold_and_then_runs_out(monkeypatch):
    monkeypatch.setattr(lifetime, "_LEASE_SECONDS", 0.2)
    monkeypatch.setattr(lifetime, "_LINGER_SECONDS", 0)

    async def order_of_events():
        events = asyncio.Queue()
        life = lifetime.Lifetime(lambda: events.put_nowait("stopped"))
        asyncio.get_running_loop().call_later(0.1, events.put_nowait, "half way")
        with life.held():
            life.renew_lease()
        return [await events.get(), await events.get()]

    assert asyncio.run(order_of_events()) == ["half way", "stopped"]


def test_ui_starts_a_leased_kernel_prints_an_address_and_returns(home, tmp_path):
    done = run_jiyi("ui", "--no-open")
    kernel = find_kernel(home)
    process = psutil.Process(kernel.pid)
    try:
        url = done.stdout.decode().strip()
        assert kernel.token not in url
        assert httpx.get(url, trust_env=False).status_code == 200
        # Without the lease, the end of a hold would end the kernel.
        options = {"headers": bearing(kernel.token), "trust_env": False}
        with httpx.stream("GET", f"{kernel.url}/v1/hold", **options) as hold:
            assert next(hold.iter_bytes()) == b"\n"
        with pytest.raises(psutil.TimeoutExpired):
            process.wait(2.5)

        opened = tmp_path / "opened"
        script = tmp_path / "browser.py"
        script.write_text(f"import sys; open({str(opened)!r}, 'w').write(sys.argv[1])")
        done = run_jiyi("ui", BROWSER=f'"{sys.executable}" "{script}" %s'.replace(os.sep, "/"))
        assert done.stdout == b""
        assert eventually(opened.read_text).startswith(f"{kernel.url}/panel/?ticket=")
    finally:
        process.kill()


def test_ui_says_why_a_kernel_cannot_start(home, start_kernel):
    home.mkdir()
    (home / "settings.json").write_text(json.dumps({"recall_items": -1}))
    done = run_jiyi("ui", "--no-open")
    assert (done.returncode, done.stdout) == (1, b"")
    assert b"recall_items" in done.stderr
    (home / "settings.json").unlink()
    start_kernel()
    assert not (home / "kernel.error").exists()


@pytest.mark.parametrize(("tag", "is_chinese"), [("zh-CN,en;q=0.9", True), ("fr", False)])
def test_a_refusal_comes_in_the_readers_language(kernel, tag, is_chinese):
    status, reply = kernel.request("POST", "/v1/lineage", b'{"id": "x"}', accept_language=tag)
    assert (status, reply["error"].isascii()) == (404, not is_chinese)
