"""The panel inside the real DSH web UI."""

import json
import re
import socket
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect

from tests.dsh.model import FakeModel
from tests.dsh.rig import PATIENT, Rig, eventually
from tests.dsh.web import Web
from tests.panel.panel import watch
from tests.reflect.scripted import FILLER
from tests.support import PATIENCE

WEB_FIX = str(Path(__file__).with_name("dsh-web.patch.yml"))
ROUTES = ["state", "words", "panel/", "panel/main.js", "panel/call/facts"]


@pytest.fixture(scope="module")
def dsh(tmp_path_factory):
    """A running DSH: its rig, and the address that signs a browser in."""
    with FakeModel() as model:
        rig = Rig(tmp_path_factory.mktemp("dsh").resolve(), tmp_path_factory.mktemp("user"), model)
        rig.jiyi("install", "dsh", "--no-encoder")
        arguments = ("--patch", WEB_FIX, "--no-open", "--port", "0")
        with rig.command("web", *arguments, config=PATIENT | {"recallItems": 5}) as process:
            found = (re.search(r"http://127\.0\.0\.1:\S+", line) for line in process.stdout)
            yield rig, next(filter(None, found))[0]
        rig.stop_kernel()


@pytest.fixture
def client(dsh):
    origin = str(httpx.URL(dsh[1]).join("/"))
    with httpx.Client(base_url=origin, timeout=PATIENCE, trust_env=False) as opened:
        yield opened


@pytest.fixture(scope="module")
def page(browser, dsh):
    with browser.new_context(locale="en-US", reduced_motion="reduce") as context:
        opened = context.new_page()
        opened.set_default_timeout(PATIENCE * 1000)
        opened.goto(dsh[1])
        opened.get_by_role("button", name="Continue").click()
        yield opened


def test_every_route_needs_dshs_sign_in_and_its_own_origin(dsh, client):
    def statuses(**headers):
        return {
            client.request(method, f"jiyi/{route}", headers=headers).status_code
            for route in ROUTES
            for method in ("GET", "POST")
        }

    assert statuses() == {401}
    client.get(dsh[1], follow_redirects=True)
    assert statuses(origin="http://127.0.0.1:1") == {403}
    eventually(lambda: client.post("jiyi/panel/call/facts", json={}).is_success)
    for route in ("v1/stop", "panel/%2e%2e/v1/stop", "panel/call/stop"):
        assert client.post(f"jiyi/{route}", json={}).status_code == 404


def test_a_panel_request_that_goes_wrong_leaves_dsh_and_recall_working(dsh, client):
    rig, url = dsh
    client.get(url, follow_redirects=True)
    web, address = Web(rig, client), client.base_url
    web.say(web.conversation(), "The demo is in room 5B")
    cookie = client.build_request("GET", "jiyi/state").headers["cookie"]
    lines = ["POST /jiyi/panel/call/facts HTTP/1.1", f"Host: {address.netloc.decode()}"]
    lines += [f"Cookie: {cookie}", "Content-Length: 100", "", "{"]
    with socket.create_connection((address.host, address.port)) as closed_tab:
        closed_tab.sendall("\r\n".join(lines).encode())
        too_much = client.post("jiyi/panel/call/browse", json={"query": "a" * 300_000})
    assert too_much.status_code == 413
    assert "5B" in web.say(web.conversation(), "Where is the demo?").new_text


def test_the_sidebar_opens_the_panel_on_what_was_said_in_the_chat(dsh, client, page):
    rig, url = dsh
    client.get(url, follow_redirects=True)
    web = Web(rig, client)
    web.say(web.conversation(), "I love hiking")
    rig.ask("propose", text="Is learning Portuguese", agent={})
    faults, seen = watch(page, str(client.base_url)), []
    page.on("response", lambda response: "/jiyi/" in response.url and seen.append(response))
    page.get_by_role("button", name="Memory · 1 to review").click()
    panel = page.frame_locator("iframe")
    expect(panel.get_by_role("region", name="About you")).to_contain_text("I love hiking")
    panel.get_by_role("navigation").get_by_role("link", name="Review").click()
    panel.get_by_role("button", name="Approve").click()
    expect(page.get_by_role("button", name="Memory", exact=True)).to_be_visible()
    expect(panel.get_by_text("All clear")).to_be_visible()
    assert "Is learning Portuguese" in rig.facts()
    sent = repr([(each.all_headers(), each.status == 200 and each.body()) for each in seen])
    assert rig._address()["token"] not in sent
    assert faults == []


def test_distil_now_uses_dshs_own_model(dsh, client, page):
    rig, url = dsh
    client.get(url, follow_redirects=True)
    web, seasick = Web(rig, client), "I get seasick on ferries"
    reply = json.dumps({"facts": [{"quote": seasick, "kind": "identity"}]})
    rig.model.fallback = lambda request: FILLER if request.is_agent_step else reply
    web.say(web.conversation(), f"{seasick}, so plan it by train")
    eventually(lambda: rig.ask("distillation")["waiting"])
    page.get_by_role("button", name=re.compile("^Memory")).click()
    panel = page.frame_locator("iframe")
    panel.get_by_role("link", name="Settings").click()
    panel.get_by_role("link", name="Distillation").click()
    panel.get_by_role("button", name="Distil now").click()
    eventually(lambda: seasick in rig.facts())
    expect(panel.get_by_role("region", name="Today")).to_contain_text("waiting to be read: 0")


def test_the_button_for_past_conversations_imports_dshs_logs(dsh, client, open_panel, start_kernel):
    rig, url = dsh
    client.get(url, follow_redirects=True)
    web = Web(rig, client)
    web.say(web.conversation(), "I love kayaking")
    panel = open_panel(start_kernel(DSH_HOME=str(rig.dsh_home)))
    logs = panel.call("predecessors")["conversations_path"]
    eventually(lambda: "I love kayaking" in rig.facts())

    def is_logged():  # DSH writes its log a moment later
        added = panel.call("import_file", path=logs, dry_run=True)["added"]
        return added.get("message", 0) >= rig.ask("stats")["kinds"]["message"]

    eventually(is_logged)
    offer = panel.go("settings/transfer").locator(".notice", has_text="Past conversations in DSH")
    panel.press("Preview", offer)
    panel.press("Import", panel.dialog)
    eventually(lambda: "I love kayaking" in panel.facts())


def test_an_unsaved_persona_outlasts_a_visit_to_the_rest_of_dsh(page):
    panel = page.frame_locator("iframe")

    def open_editor():
        page.get_by_role("button", name=re.compile("^Memory")).click()
        panel.get_by_role("link", name="Notebook").click()
        panel.get_by_role("link", name="Persona").click()
        return panel.get_by_label("Persona")

    open_editor().fill("You are terse")
    page.get_by_role("button", name="Automation tasks").click()
    expect(page.locator("iframe")).to_have_count(0)
    expect(open_editor()).to_have_value("You are terse")
    panel.get_by_role("button", name="Discard changes").click()


def test_the_settings_section_follows_dshs_theme_language_and_configuration(dsh, page):
    page.get_by_role("button", name="Settings", exact=True).click()
    page.get_by_role("dialog").get_by_role("button", name="Memory").click()
    panel = page.get_by_role("dialog").frame_locator("iframe")
    expect(panel.get_by_label("Memories per message")).to_have_value("5")
    expect(panel.get_by_label("Memories per message")).to_be_disabled()
    panel.get_by_role("switch", name="Dream").uncheck()
    eventually(lambda: not dsh[0].ask("configure")["values"]["dream"])

    page.emulate_media(color_scheme="dark")
    expect(panel.locator("html")).to_have_css("color-scheme", "dark")
    theirs = page.evaluate(
        "getComputedStyle(document.body).getPropertyValue('--dsw-alias-bg-layer-1')"
    )
    expect(panel.locator("html")).to_have_css("--surface", theirs)
    page.evaluate("document.documentElement.lang = 'zh-CN'")
    expect(panel.get_by_role("switch", name="做梦")).not_to_be_checked()
    page.reload()


def test_the_sidebar_says_why_memory_is_down_and_recovers(dsh, page):
    rig, _ = dsh
    eventually(rig.kernel)
    (rig.home / "settings.json").write_text("{", encoding="utf-8")
    rig.stop_kernel()
    page.get_by_role("button", name="Memory is not working").click()
    expect(page.get_by_role("alert")).to_contain_text("settings.json must be a JSON object")
    expect(page.get_by_role("alert")).to_contain_text("jiyi doctor")
    (rig.home / "settings.json").unlink()
    expect(page.frame_locator("iframe").get_by_text("What Jiyi knows about you")).to_be_visible()
