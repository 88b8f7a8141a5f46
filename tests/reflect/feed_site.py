"""A news site on loopback."""

from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from typing import NamedTuple
from urllib.parse import urlsplit
from xml.sax.saxutils import escape

from tests.support import local_server


def item(title, summary="", *, age=0, link=None):
    """`age` is in days, and None leaves the date out."""
    parts = {"title": title, "description": summary, "link": link}
    if age is not None:
        parts["pubDate"] = format_datetime(datetime.now(UTC) - timedelta(days=age))
    inner = "".join(f"<{name}>{escape(text)}</{name}>" for name, text in parts.items() if text)
    return f"<item>{inner}</item>"


def rss(*items):
    return f'<rss version="2.0"><channel><title>News</title>{"".join(items)}</channel></rss>'


class Request(NamedTuple):
    target: str
    headers: dict


class Site:
    def __init__(self):
        self.url = None
        self.requests = []
        self._pages = {}

    def handle(self, answer):
        """The address of a new page, for which `answer(handler)` is called."""
        path = f"/{len(self._pages)}"
        self._pages[path] = answer
        return self.url + path

    def serve(self, body="", status=200, **headers):
        data = body.encode() if isinstance(body, str) else body

        def answer(handler):
            handler.send_response(status)
            for name, value in headers.items():
                handler.send_header(name.replace("_", "-"), value)
            handler.end_headers()
            handler.wfile.write(data)

        return self.handle(answer)

    def redirect(self, target):
        return self.serve(status=302, Location=target, Set_Cookie="visitor=1")

    def answer(self, handler):
        """It answers as a proxy too, for any host."""
        self.requests.append(Request(handler.path, dict(handler.headers)))
        with suppress(ConnectionError):  # the reader hangs up on what is past its limits
            self._pages[urlsplit(handler.path).path](handler)


@contextmanager
def news_site():
    site = Site()
    with local_server(site.answer) as site.url:
        yield site
