from playwright.sync_api import expect


def test_a_turn_shows_what_was_given_why_its_size_and_whether_it_arrived(panel):
    (said,) = panel.say("The staging server is called harbour-02")
    (asked,) = panel.say("What is the staging server called?")
    page = panel.go("why")
    turn = page.locator(".turn").first
    size = f"1 item · {len(asked['recall']['text'] + asked['profile']['text'])} characters"
    for text in ("harbour-02", "matches the message", "same words", size, "not confirmed"):
        expect(turn).to_contain_text(text)
    expect(page.locator(".turn").nth(1)).to_contain_text("Nothing was added")

    panel.call("delivered", receipts=[asked["receipt"]])
    panel.call("forget", ids=[said["id"]])
    page.reload()
    expect(turn).to_contain_text("Delivered")
    expect(turn).to_contain_text("Something that has since been forgotten")


def test_a_message_is_tried_without_being_stored(story):
    before = story.call("pulse")["revision"]
    page, trial = story.go("why"), story.card("Try a message")
    page.get_by_label("Message", exact=True).fill("What is my cat called?")
    story.press("Try")
    expect(trial.locator("li", has_text="Miso")).to_contain_text("in the profile")
    page.get_by_label("Message", exact=True).fill("What is the staging server called?")
    page.get_by_label("Workspace").select_option(label="tide-app")
    story.press("Try")
    trial.get_by_text("The exact text for this message").click()
    expect(trial.locator("pre").first).to_contain_text("harbour-02")
    assert story.call("pulse")["revision"] == before


def test_a_long_profile_is_folded_until_it_is_asked_for(story):
    turn = story.go("why").locator(".turn", has_text="Remind me to call the dentist").last
    turn.locator("summary").first.press("Enter")
    expect(turn.get_by_text("My name is Maya")).to_be_hidden()
    turn.get_by_text("The profile, given at the start").press("Enter")
    expect(turn.get_by_text("My name is Maya")).to_be_visible()
