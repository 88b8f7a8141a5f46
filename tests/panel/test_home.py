from playwright.sync_api import expect


def test_home_shows_the_person_and_the_counts(story):
    page = story.go()
    expect(story.card("About you")).to_contain_text("I moved to Lisbon")
    expect(story.card("About you")).not_to_contain_text("Porto")
    expect(story.card("Anchors")).to_contain_text("the spare key is with Tom")
    expect(story.card("Balances")).to_contain_text("You owe Sam$80")
    expect(story.card("Concerns")).to_contain_text("call the dentistdue today")
    facts = len(story.facts())
    expect(page.locator(".tile")).to_contain_text([f"{facts}Facts", "2Proposals", "2Open concerns"])
    expect(story.card("Activity").locator("[data-learned]")).to_have_count(30)
    story.press("1 year")
    messages = story.call("stats")["kinds"]["message"]
    expect(story.card("Activity")).to_contain_text(f"Messages: {messages} ")


def test_spheres_are_shelved_by_weight_coloured_by_kind_and_open_by_enter_or_click(story):
    page = story.go()
    anchor = page.locator(".shelf", has_text="Lasting").get_by_role("button", name="spare key")
    faded = page.locator(".shelf", has_text="Passing").get_by_role("button", name="I like jazz")
    look = "orb => [orb.offsetWidth, getComputedStyle(orb).backgroundImage]"
    (large, gold), (small, rose) = (each.locator(".orb").evaluate(look) for each in (anchor, faded))
    assert large > small
    assert gold != rose
    anchor.press("Enter")
    expect(story.dialog).to_contain_text("the spare key is with Tom")
    page.keyboard.press("Escape")
    expect(anchor).to_be_focused()
    faded.click()
    expect(story.dialog).to_contain_text("I like jazz")


def test_nothing_moves_for_someone_who_prefers_reduced_motion(story):
    page = story.go()
    page.locator(".sphere").first.hover()
    assert page.evaluate("document.getAnimations().length") == 0
    page.emulate_media(reduced_motion="no-preference")
    assert page.evaluate("document.getAnimations().length") > 0


def test_an_empty_home_says_how_to_begin_and_fills_while_it_is_open(panel):
    page = panel.go()
    expect(page.get_by_text("Nothing is remembered yet")).to_be_visible()
    panel.say("Remind me to water the ferns tomorrow")
    panel.press("Done", panel.card("Concerns"))
    expect(panel.card("Concerns")).to_contain_text("Nothing is pending")
    panel.press("Undo", panel.toast)
    expect(panel.card("Concerns")).to_contain_text("water the ferns")


def test_the_page_names_all_that_home_needs_so_that_it_is_fetched_at_once(panel):
    fetched = []
    panel.page.on("request", fetched.append)
    page = panel.go()
    named = page.locator("link[rel=modulepreload], link[rel=stylesheet]")
    code = {each.url for each in fetched if each.resource_type in ("script", "stylesheet")}
    assert code == set(named.evaluate_all("links => links.map(link => link.href)"))


def test_an_empty_home_leads_to_the_import(panel):
    panel.go().get_by_role("link", name="Import past conversations").click()
    expect(panel.card("Import")).to_be_visible()
