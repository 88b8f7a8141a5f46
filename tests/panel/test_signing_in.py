import pytest
from playwright.sync_api import Error, expect

from tests.support import local_server


def test_no_secret_stays_in_the_address_and_the_token_never_reaches_the_browser(panel):
    page, seen = panel.page, []
    page.on("response", seen.append)
    panel.go("memories")
    expect(page.get_by_text("Nothing is remembered yet")).to_be_visible()
    assert page.url == f"{panel.kernel.address['url']}/panel/#/memories"
    held = [page.context.storage_state(), *((x.all_headers(), x.body()) for x in seen)]
    assert panel.kernel.address["token"] not in repr(held)
    second_tab = page.context.new_page()
    second_tab.goto(page.url)
    expect(second_tab.get_by_text("Nothing is remembered yet")).to_be_visible()


def test_an_address_opens_the_panel_once(panel, browser):
    url = panel.call("ticket")["url"]
    panel.page.goto(url)
    panel.page.get_by_text("Nothing is remembered yet").wait_for()
    with browser.new_context() as other:
        page = other.new_page()
        assert page.goto(url).status == 401
        expect(page.locator("body")).to_contain_text("jiyi ui")


def test_the_cookie_that_other_local_ports_receive_opens_no_memory(panel):
    cookies = []

    def answer(handler):
        cookies.append(handler.headers["Cookie"])
        handler.send_response(200)
        handler.end_headers()

    panel.go()
    with local_server(answer) as url:
        panel.page.context.new_page().goto(f"{url}/panel/")
    name, _, value = cookies[0].partition("=")
    assert name.startswith("jiyi-")
    for authorization in (None, f"Bearer {value}"):
        headers = {"Authorization": authorization, "Cookie": cookies[0]}
        assert panel.kernel.request("POST", "/panel/call/facts", b"{}", **headers)[0] == 401


def test_the_page_cannot_turn_a_string_into_markup(panel):
    page = panel.go()
    with pytest.raises(Error, match="TrustedHTML"):
        page.evaluate("document.body.innerHTML = '<b>text</b>'")
    panel.faults.clear()


def test_a_page_whose_kernel_has_gone_says_what_to_do(open_panel, start_kernel):
    panel = open_panel(start_kernel())
    page = panel.go()
    page.get_by_text("Nothing is remembered yet").wait_for()
    page.evaluate("localStorage.clear()")
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("This page is signed out")
    panel.kernel.kill()
    panel.press("Try again")
    expect(page.get_by_role("alert")).to_contain_text("Jiyi is not running")
    expect(page.locator("code")).to_have_text("jiyi ui")


def test_a_form_whose_kernel_has_gone_says_so_and_keeps_what_was_typed(open_panel, start_kernel):
    panel = open_panel(start_kernel())
    page = panel.go()
    panel.press("Add a memory")
    page.get_by_label("What should Jiyi remember?").fill("The gate sticks")
    page.wait_for_load_state("networkidle")
    panel.kernel.kill()
    panel.press("Remember")
    expect(panel.dialog.get_by_role("alert")).to_have_text("Jiyi is not running")
    expect(page.get_by_label("What should Jiyi remember?")).to_have_value("The gate sticks")
