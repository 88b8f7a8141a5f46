from datetime import UTC, datetime
from email.utils import format_datetime

from playwright.sync_api import expect

from tests.support import local_server


def test_a_project_is_edited_and_its_revisions_show_what_changed(panel, tmp_path):
    panel.call("update_project", workspace=str(tmp_path / "shop"), task="Ship it", next="Test")
    page = panel.go("notebook/projects")
    panel.press("Edit")
    page.get_by_label("Progress").fill("Half done")
    page.get_by_label("Next").fill("")
    panel.press("Save")
    page.get_by_text("2 revisions").click()
    changes = ["ProgressHalf doneNext(cleared)", "TaskShip itNextTest"]
    expect(page.locator(".timeline dl")).to_have_text(changes)


def test_the_ledger_leads_from_a_balance_to_what_was_said(story):
    story.go("notebook/ledger")
    sam = story.card("You owe Sam")
    expect(sam.locator(".figure, .sum")).to_have_text(["$80", "+$120", "−$40"])
    story.press("Repayment", sam)
    expect(story.dialog).to_contain_text("I paid Sam back $40")


def test_the_persona_keeps_versions_shows_differences_and_loses_no_draft(panel):
    panel.call("set_persona", text="回答要详尽。Be calm.")
    page = panel.go("notebook/persona")
    editor = page.get_by_role("textbox", name="Persona")
    editor.fill("回答要简短。Be exact.")
    page.get_by_role("link", name="Ledger").click()
    page.get_by_role("link", name="Persona").click()
    panel.press("Save")
    expect(page.locator(".timeline > li")).to_have_count(2)
    newest = page.locator(".timeline > li").first
    expect(newest.locator("del")).to_have_text(["详尽", "calm"])
    expect(newest.locator("ins")).to_have_text(["简短", "exact"])

    panel.press("Load into the editor")
    panel.call("set_persona", text="From elsewhere")
    panel.press("Save")
    panel.press("Keep my text")
    panel.press("Save")
    expect(page.locator(".timeline > li")).to_have_count(4)
    assert panel.call("persona")["versions"][0]["text"] == "回答要详尽。Be calm."


def test_quiz_results_are_listed_with_their_grades(story):
    results = story.call("quiz_status")["results"]
    story.go("notebook/quiz")
    shown = story.card("Latest results").locator("li")
    expect(shown).to_contain_text([each["text"] for each in results])
    missed = [each for each in results if each["outcome"] == "failed"]
    assert missed
    expect(shown.filter(has_text="Missed")).to_have_count(len(missed))


def test_a_feed_is_fetched_only_on_request_and_shows_why_an_item_passed(panel):
    fetched, date = [], format_datetime(datetime.now(UTC))
    items = "".join(
        f"<item><title>{title}</title><pubDate>{date}</pubDate></item>"
        for title in ("Ten hiking trails", "Bond yields rise")
    )

    def answer(handler):
        fetched.append(handler.path)
        handler.send_response(200)
        handler.end_headers()
        handler.wfile.write(f'<rss version="2.0"><channel>{items}</channel></rss>'.encode())

    panel.say("I love hiking")
    page = panel.go("notebook/feed")
    with local_server(answer) as url:
        page.get_by_label("Address of a feed").fill(f"{url}/rss")
        panel.press("Add")
        expect(panel.card("Your feeds")).to_contain_text(url)
        assert fetched == []
        panel.press("Fetch now")
        expect(panel.card("For you").locator("li .said").first).to_have_text("Ten hiking trails")
    expect(panel.card("For you").locator(".tag")).to_contain_text(["hiking"])
    panel.press("Remove")
    expect(panel.card("For you")).to_have_count(0)
