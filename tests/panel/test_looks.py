"""Every view, in each language and theme, wide and narrow."""

import re
from pathlib import Path
from typing import get_args

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import jiyi
from jiyi.facts import Reason
from jiyi.facts.fold.ledger import Move
from jiyi.locales import catalogue
from jiyi.mind.places import Mode
from jiyi.results import backups, exchange, quiz, reflection
from jiyi.store.details import Action, Doubt

SECTIONS = {
    "home": [""],
    "memories": [""],
    "review": ["inbox", "concerns", "judgements", "dreams", "passed"],
    "why": [""],
    "notebook": ["projects", "ledger", "persona", "quiz", "feed"],
    "settings": ["general", "distillation", "workspaces", "transfer", "storage", "bridge"],
}
OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"


def serious_faults(page):
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    options = {"resultTypes": ["violations"], "preload": False}
    violations = page.evaluate("options => axe.run(options).then(x => x.violations)", options)
    return [
        (page.url, each["id"], [node["html"] for node in each["nodes"]])
        for each in violations
        if each["impact"] in ("serious", "critical")
    ]


@pytest.mark.parametrize(
    ("locale", "theme", "width", "title"),
    [
        ("en-US", "light", 1200, "What Jiyi knows about you"),
        ("zh-CN", "dark", 400, "Jiyi 记得的你"),
    ],
)
def test_every_view_is_accessible_and_fits(open_panel, story_kernel, locale, theme, width, title):
    viewport = {"width": width, "height": 800}
    page = open_panel(story_kernel, locale=locale, color_scheme=theme, viewport=viewport).go()
    expect(page.get_by_role("heading", level=1)).to_have_text(title)
    page.locator(".sphere").first.click()
    page.locator(".curve").wait_for()
    faults = serious_faults(page)
    page.locator(".drawer .toolbar button").last.click()
    page.locator(".footprint").wait_for()
    faults += serious_faults(page)
    for _ in ("prompt", "drawer"):
        page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)
    for view, sections in SECTIONS.items():
        for section in sections:
            page.evaluate("hash => { location.hash = hash }", f"#/{view}/{section}")
            link = f"#/{view}/{section}" if section else f"#/{view}"
            page.locator(f'[aria-current][href="{link}"]').wait_for()
            page.locator(".page").wait_for()
            expect(page.locator(".loading")).to_have_count(0)
            expect(page.get_by_role("alert")).to_have_count(0)
            assert page.evaluate(OVERFLOW) <= 0, link
            faults += serious_faults(page)
    assert faults == []


def test_every_word_that_the_panel_names_is_in_the_catalogue():
    scripts = (Path(jiyi.__file__).parent / "panel").rglob("*.js")
    source = "".join(path.read_text(encoding="utf-8") for path in scripts)
    named = set(re.findall(r"\bt\('(\w+)'", source))
    sets = {
        "question": Reason,
        "move": Move,
        "mode": Mode,
        "doubt": Doubt,
        "proposal": Action,
        "backup": backups.Reason,
        "stage": exchange.Stage,
        "format": exchange.ExportFormat,
        "outcome": quiz.QuizOutcome,
        "distill": reflection.State,
    }
    named |= {f"{prefix}_{value}" for prefix, values in sets.items() for value in get_args(values)}
    assert named - catalogue("en", "panel").keys() == set()


def test_tabs_stay_in_place_on_a_narrow_screen(open_panel, story_kernel):
    page = open_panel(story_kernel, viewport={"width": 400, "height": 800}).go("review")
    tops = set()
    for tab in page.locator(".tabs a").all():
        tab.click()
        expect(tab).to_have_attribute("aria-current", "page")
        tops.add(page.locator(".tabs").bounding_box()["y"])
    assert len(tops) == 1


def test_the_navigation_never_covers_what_has_the_focus(open_panel, story_kernel):
    page = open_panel(story_kernel, viewport={"width": 400, "height": 600}).go("settings")
    expect(page.locator(".loading")).to_have_count(0)
    page.get_by_role("switch").first.focus()
    navigation = page.locator(".masthead").bounding_box()
    for _ in range(page.locator("main :is(input, select)").count() - 1):
        page.keyboard.press("Tab")
        focused = page.locator(":focus").bounding_box()
        assert focused["y"] + focused["height"] <= navigation["y"]
