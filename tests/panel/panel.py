"""The panel in a browser tab, worked as a person would: by what things are called."""

from uuid import uuid4

from tests.support import PATIENCE

_DEFAULTS = {"locale": "en-US", "reduced_motion": "reduce"}


class Panel:
    def __init__(self, browser, kernel, **options):
        self.kernel = kernel
        self.call = kernel.call
        self.page = browser.new_context(**_DEFAULTS | options).new_page()
        self.page.set_default_timeout(PATIENCE * 500)
        self.faults = watch(self.page, kernel.address["url"])

    def go(self, path=""):
        """Load the page afresh at a view, such as "review/concerns", and return it."""
        self.page.goto(f"{self.call('ticket')['url']}#/{path}")
        self.page.get_by_role("heading", level=1).wait_for()
        return self.page

    def catch_up(self):
        """As on coming back to the tab, which saves waiting for its next look at the kernel."""
        self.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")

    def say(self, *texts, **arguments):
        """Each text in a conversation of its own."""
        return [self.call("turn", text=text, session=uuid4().hex, **arguments) for text in texts]

    def facts(self):
        return [fact["text"] for fact in self.call("facts")["facts"]]

    def press(self, name, within=None):
        """Click a button, in the topmost dialog if one is open."""
        # Looked up afresh until it is there, so a dialog that is yet to open is waited for.
        topmost = self.page.locator("main, dialog").last
        (within or topmost).get_by_role("button", name=name, exact=True).click()

    def card(self, title):
        return self.page.get_by_role("region", name=title, exact=True)

    @property
    def dialog(self):
        return self.page.get_by_role("dialog").last

    @property
    def toast(self):
        return self.page.locator(".toast")

    @property
    def listed(self):
        return self.page.locator(".listing .said")


def watch(page, origin):
    """A list that fills with the page's errors, and with its requests to anywhere else."""
    faults = []

    def on_console(message):
        # A refused call is logged too, and tests make those on purpose.
        is_call = "/call/" in message.location["url"] or "/session" in message.location["url"]
        if message.type == "error" and not is_call:
            faults.append(message.text)

    page.on("console", on_console)
    page.on("pageerror", lambda error: faults.append(error.message))
    page.on("request", lambda sent: sent.url.startswith(origin) or faults.append(sent.url))
    return faults
