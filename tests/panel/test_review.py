import json
from uuid import uuid4

from playwright.sync_api import expect

from tests.panel.stories import AGENT, tell
from tests.reflect.scripted import completion, endpoint


def test_the_whole_inbox_is_worked_off_by_keyboard(panel, tmp_path):
    tell(panel.call, "en", tmp_path)
    page = panel.go("review")
    current, badge = page.locator(".inbox > li:focus"), page.locator(".masthead .count")
    expect(page.locator(".inbox > li")).to_have_count(7)
    expect(badge).to_have_text("7")

    def at(text, *keys):
        expect(current).to_contain_text(text)
        for key in keys:
            page.keyboard.press(key)

    at("Is learning Portuguese", "j")
    at("work in the morning", "ArrowUp")
    at("Is learning Portuguese", "3")
    page.get_by_label("In your own words").fill("I am learning Portuguese")
    page.keyboard.press("Control+Enter")
    at("work in the morning", "2")
    at("More was repaid than was owed", "2")
    at("Someone else seemed to be at the keyboard", "1")
    at("call the dentist", "1")
    at("date parsing fault", "2")
    at("A coastal walk", "1")
    expect(page.get_by_text("All clear")).to_be_visible()
    expect(badge).to_have_count(0)

    facts = "\n".join(panel.facts())
    for text in ("I am learning Portuguese", "I owe Priya $5", "I hate football", "coastal walk"):
        assert text in facts
    assert "morning" not in facts
    assert "dentist" not in facts
    assert panel.call("judgements")["judgements"][0]["ruling"]["verdict"] == "wrong"

    page.get_by_role("link", name="Passed over").click()
    at("work in the morning", "1")
    expect(page.get_by_text("Nothing was passed over")).to_be_visible()
    page.get_by_role("link", name="Concerns").click()
    panel.press("Open again")
    expect(badge).to_have_text("1")


def test_a_proposal_to_forget_erases_only_after_its_preview(panel):
    (turn,) = panel.say("I love rowing")
    ids = [turn["captured"][0]["id"]]
    panel.call("propose_forgetting", ids=ids, agent=AGENT, request_id=uuid4().hex)
    page = panel.go("review")
    expect(page.locator(".inbox > li")).to_be_focused()
    page.keyboard.press("1")
    expect(panel.dialog).to_contain_text("I love rowing")
    expect(panel.dialog.locator(".said:empty")).to_have_count(0)
    panel.say("I love rowing")
    panel.press("Forget for good")
    expect(panel.dialog.get_by_role("alert")).to_contain_text("nothing was erased")
    assert panel.facts() == ["I love rowing"]
    panel.press("Forget for good")
    expect(page.get_by_text("All clear")).to_be_visible()
    assert panel.call("browse")["total"] == 0


def test_approving_all_takes_the_new_facts_and_erases_nothing(panel):
    (turn,) = panel.say("I love rowing")
    panel.call("propose_forgetting", ids=[turn["captured"][0]["id"]], agent=AGENT)
    proposed = ["Keeps bees", "Plays the cello", "Grows chillies"]
    for text in proposed:
        panel.call("propose", text=text, agent=AGENT)
    page = panel.go("review")
    panel.press("Approve all 3 new facts")
    panel.press("Approve", panel.dialog)
    expect(page.locator(".inbox > li")).to_contain_text(["Proposal: forget"])
    expect(page.locator(".inbox > li")).to_have_count(1)
    assert set(panel.facts()) == {"I love rowing", *proposed}


def test_an_item_that_arrives_above_does_not_take_the_key(panel):
    panel.call("propose", text="Keeps bees", agent=AGENT)
    page = panel.go("review")
    expect(page.locator(".inbox > li")).to_be_focused()
    panel.call("propose", text="Plays the cello", agent=AGENT)
    panel.catch_up()
    expect(page.locator(".inbox > li")).to_have_count(2)
    page.keyboard.press("1")
    expect(page.locator(".inbox > li")).to_have_count(1)
    assert panel.facts() == ["Keeps bees"]


def test_the_badge_leaves_out_what_is_archived_as_the_inbox_does(panel):
    links = [turn["captured"][0]["id"] for turn in panel.say("I love jazz", "I live in Leeds")]
    panel.call("add_dream", guess="Goes to gigs", basis="Both", links=links, agent=AGENT)
    panel.call("judge", conclusion="A leak", basis="It grows", disproof="It shrinks", agent=AGENT)
    page = panel.go("review")
    expect(page.locator(".masthead .count")).to_have_text("2")
    ids = [panel.call(name)[name][0]["id"] for name in ("dreams", "judgements")]
    panel.call("archive", ids=ids)
    panel.catch_up()
    expect(page.get_by_text("All clear")).to_be_visible()
    expect(page.locator(".masthead .count")).to_have_count(0)


def test_dream_now_says_what_it_lacks_and_then_shows_the_models_dream(open_panel, start_kernel):
    panel = open_panel(start_kernel())
    page = panel.go("review/dreams")
    panel.press("Dream now")
    expect(panel.toast).to_contain_text("at least two facts")
    facts = ["I love jazz", "I live in Leeds"]
    panel.say(*facts)
    panel.press("Dream now")
    expect(page.locator("main")).to_contain_text("No model is at hand")
    dream = {"guess": "They might enjoy the Leeds festival", "basis": "Both", "quotes": facts}
    with endpoint(lambda _: completion(json.dumps({"dreams": [dream]}))) as (url, _):
        panel.call("configure", changes={"llm_url": url})
        panel.press("Dream now")
        expect(page.locator(".inbox")).to_contain_text(dream["guess"])
    expect(page.locator("main")).to_contain_text("The model has finished")
    with endpoint(lambda _: (401, {}, {})) as (url, requests):
        panel.call("configure", changes={"llm_url": url})
        panel.press("Dream now")
        expect(page.locator(".notice")).to_be_visible()
    assert requests
