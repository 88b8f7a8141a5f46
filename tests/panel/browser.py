"""Real Chromium, as the system has installed it."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

_NAMES = ("chromium", "chromium-browser", "google-chrome")
# Chromium would otherwise call its maker at every start.
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@contextmanager
def chromium():
    """The one on PATH, or else the one from `playwright install chromium`."""
    path = next(filter(None, map(shutil.which, _NAMES)), None)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=_QUIET)
        try:
            yield browser
        finally:
            browser.close()
