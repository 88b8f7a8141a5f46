import json
from uuid import uuid4

from playwright.sync_api import expect

from tests.panel.stories import days_ago
from tests.reflect.scripted import FILLER, completion, endpoint
from tests.support import PATIENCE, files_holding

MARKUP = '<img src=x onerror="document.title=1"><b>bold</b> {count} ${1}'


def test_search_follows_the_typing_and_highlights_in_both_languages(panel):
    panel.say("🦷🦷 The dentists are on Mill Road", "下周的会议改到三楼", "The oven is broken")
    page = panel.go("memories")
    expect(panel.listed).to_have_count(3)
    page.keyboard.press("/")
    page.keyboard.type("dent")
    expect(page.locator("mark")).to_have_text(["dentists"])
    expect(panel.listed).to_have_count(1)
    page.get_by_role("searchbox").fill("會議")
    expect(page.locator("mark")).to_have_text(["会议"])
    assert "會議" not in page.url
    page.get_by_role("searchbox").fill("zeppelin")
    panel.press("Clear search and filters")
    expect(panel.listed).to_have_count(3)
    expect(page.get_by_role("searchbox")).to_be_empty()


def test_filters_narrow_by_layer_kind_workspace_status_and_time(panel, tmp_path):
    panel.say("I live in Porto", at=days_ago(100))
    panel.say("I moved to Lisbon", at=days_ago(20))
    panel.say("I love hiking", at=days_ago(2))
    panel.say("The build is slow", workspace=str(tmp_path / "shop"))
    page = panel.go("memories")

    def choose(label, option, *expected):
        page.get_by_label(label, exact=True).select_option(label=option)
        expect(panel.listed).to_have_text(list(expected))

    choose("Workspace", "shop", "The build is slow")
    choose("Layer", "Scenes (L2)")
    choose("Workspace", "All workspaces")
    choose("Layer", "Facts (L1)", "I love hiking", "I moved to Lisbon")
    choose("Time", "7 days", "I love hiking")
    choose("Time", "Between dates…", "I love hiking", "I moved to Lisbon")
    page.get_by_label("Last day").fill(days_ago(20)[:10])
    expect(panel.listed).to_have_text(["I moved to Lisbon"])
    choose("Status", "Outdated", "I live in Porto")
    choose("Kind", "preference")


def test_a_memory_is_added_edited_weighed_archived_and_restored(panel):
    page = panel.go("memories")
    panel.press("Add a memory")
    page.keyboard.type("The gate code is on the fridge")
    page.keyboard.press("Control+Enter")
    panel.listed.click()
    panel.press("Edit")
    page.get_by_label("In your own words").fill("The gate code is in the drawer")
    panel.press("Save")
    expect(panel.dialog.locator("section", has_text="Other versions")).to_contain_text("fridge")
    assert panel.facts() == ["The gate code is in the drawer"]

    panel.press("Minor")
    expect(panel.dialog).to_contain_text("Its weight is 2 of 5. Unless it comes up again")
    panel.press("Pin")
    expect(panel.dialog).to_contain_text("Its weight is 5 of 5, and stays there")
    panel.press("Unpin")
    expect(panel.dialog).to_contain_text("Its weight is 4 of 5")

    panel.press("Archive")
    expect(panel.toast).to_contain_text("Archived")
    assert panel.facts() == []
    panel.press("Restore")
    expect(panel.toast).to_contain_text("Restored")
    assert panel.facts() == ["The gate code is in the drawer"]


def test_the_detail_leads_from_a_fact_to_its_words_its_past_and_what_rests_on_it(story):
    page = story.go()
    story.press("I moved to Lisbon")
    part = lambda title: story.dialog.locator("section", has_text=title)  # noqa: E731
    expect(part("Other versions")).to_contain_text("I live in Porto")
    expect(part("Built on it")).to_contain_text("A coastal walk")
    points = page.locator(".curve .past").get_attribute("points").split()
    depths = [float(point.split(",")[1]) for point in points]
    assert depths == sorted(depths) != depths[::-1]
    part("The words behind it").get_by_role("button").click()
    expect(story.dialog.locator(".portrayal .kind")).to_have_text("message")
    expect(story.dialog.locator(".portrayal .said")).to_be_focused()


def test_forgetting_shows_all_that_goes_and_then_clears_the_disk(panel):
    panel.say("Long day at the shop. By the way, I love kumquats")
    page = panel.go("memories")
    panel.listed.click()
    panel.press("Forget")
    expect(panel.dialog).to_contain_text("These go with itLong day at the shop")
    page.keyboard.press("Enter")  # the safe button has the focus
    expect(page.get_by_role("dialog")).to_have_count(1)
    assert panel.facts() == ["I love kumquats"]
    panel.press("Forget")
    panel.dialog.get_by_text("These go with it").wait_for()
    panel.say("I love kumquats")
    panel.press("Forget for good")
    expect(panel.dialog.get_by_role("alert")).to_contain_text("nothing was erased")
    expect(panel.dialog).to_contain_text("message \N{MULTIPLICATION SIGN} 2")
    assert panel.facts() == ["I love kumquats"]
    panel.press("Forget for good")
    expect(page.get_by_text("Nothing is remembered yet")).to_be_visible()
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert files_holding(panel.kernel.home, "kumquat") == []


def test_bulk_actions_take_only_what_is_ticked_on_the_page_in_sight(panel):
    lines = [{"text": f"Parcel {n}", "session": uuid4().hex, "at": days_ago(n)} for n in range(33)]
    panel.call("ingest", messages=lines)
    page = panel.go("memories")
    page.get_by_label("Select: Parcel 0").check()
    panel.press("Next")
    expect(panel.listed).to_have_text(["Parcel 30", "Parcel 31", "Parcel 32"])
    page.get_by_label("Select all on this page").check()
    page.get_by_label("Select: Parcel 31").uncheck()
    panel.press("Pin")
    expect(page.locator(".listing li", has_text="Pinned")).to_have_count(2)
    panel.press("Archive")
    expect(panel.listed).to_have_text(["Parcel 31"])
    page.get_by_label("Status").select_option("archived")
    expect(panel.listed).to_have_text(["Parcel 30", "Parcel 32"])
    page.get_by_label("Select: Parcel 30").check()
    panel.press("Restore")
    expect(panel.listed).to_have_text(["Parcel 32"])
    page.get_by_label("Select all on this page").check()
    panel.press("Forget")
    panel.press("Forget for good")
    expect(panel.toast).to_contain_text("Forgotten")
    assert panel.call("browse")["total"] == 32


def test_markup_in_a_memory_stays_text_in_every_view(panel):
    panel.say(f"Remember that {MARKUP}")
    panel.call(
        "propose", text=f"Collects antique maps and writes {MARKUP} on their frames", agent={}
    )
    panel.call("update_project", workspace="<i>shop", task=MARKUP)
    panel.call("set_persona", text=MARKUP)
    for view in ("", "review", "why", "notebook/projects", "notebook/persona", "memories"):
        page = panel.go(view)
        expect(page.locator("main")).to_contain_text(MARKUP)
        expect(page.locator("main").locator("img, b, i")).to_have_count(0)
    page.get_by_role("searchbox").fill("bold")
    expect(page.locator("mark")).to_have_text(["bold"])
    assert page.title() == "Jiyi"


def test_a_refused_edit_names_the_cause_and_keeps_what_was_typed(panel):
    panel.say("I live in Porto")
    page = panel.go("memories")
    panel.listed.click()
    panel.press("Edit")
    page.get_by_label("In your own words").fill("I live in Braga")
    panel.say("I moved to Lisbon")
    panel.press("Save")
    expect(panel.dialog.get_by_role("alert")).to_contain_text("no longer holds")
    expect(page.get_by_label("In your own words")).to_have_value("I live in Braga")


def test_a_huge_unbroken_text_from_the_future_fits_a_narrow_screen(open_panel, kernel):
    panel = open_panel(kernel, viewport={"width": 400, "height": 800})
    panel.call("ingest", messages=[{"text": "w" * 5000, "at": days_ago(-400)}])
    page = panel.go("memories")
    panel.listed.click()
    expect(page.locator(".curve")).to_contain_text("Its weight is 1 of 5")
    expect(panel.dialog.get_by_role("button", name="Forget")).to_be_in_viewport()
    for selector in ("html", "dialog"):
        assert page.locator(selector).evaluate("x => x.scrollWidth <= x.clientWidth")


def test_emptying_the_last_page_leads_to_the_one_before(panel):
    lines = [{"text": f"Crate {n}", "session": uuid4().hex, "at": days_ago(n)} for n in range(31)]
    panel.call("ingest", messages=lines)
    page = panel.go("memories")
    panel.press("Next")
    page.get_by_label("Select: Crate 30").check()
    panel.press("Archive")
    expect(panel.listed).to_have_count(30)


def test_what_was_said_in_a_sealed_folder_says_that_it_stays_there(panel, tmp_path):
    panel.call("set_workspace", workspace=str(tmp_path / "diary"), mode="sealed")
    panel.say("I love fencing", "It rained all day", workspace=str(tmp_path / "diary"))
    panel.say("I love jazz")
    sealed = panel.go("memories").locator(".listing li", has_text="Never leaves diary")
    expect(sealed.locator(".said")).to_have_text(["It rained all day", "I love fencing"])


def test_a_scene_is_listed_in_its_layer_and_leads_to_its_words(open_panel, start_kernel):
    panel = open_panel(start_kernel())
    said = ["My cat is called Miso", "My cat hides from the hoover"]
    answer = {"text": FILLER, "role": "assistant", "ending": {}, "session": "cats"}
    for text in said:
        panel.call("ingest", messages=[{"text": text, "session": "cats"}, answer])
    scene = {"quotes": said, "text": "Their cat Miso hides from the hoover"}
    reply = json.dumps({"facts": [{"quote": said[1]}], "scenes": [scene]})
    with endpoint(lambda _: completion(reply)) as (url, _):
        panel.call("configure", changes={"llm_url": url})
        panel.call("distill", wait_s=PATIENCE)
    panel.go("memories").get_by_label("Layer").select_option(label="Scenes (L2)")
    expect(panel.listed).to_have_text([scene["text"]])
    panel.listed.click()
    expect(panel.dialog.locator(".quotation .said")).to_have_text(said)
