"""RSS and Atom as short lines of plain text."""

import re
from calendar import timegm
from dataclasses import dataclass
from html.parser import HTMLParser
from io import BytesIO
from itertools import islice
from operator import attrgetter
from typing import Any
from urllib.parse import urljoin

import feedparser
from feedparser.encodings import convert_to_utf8

from jiyi.context.frame import inert
from jiyi.reflect.feed.addresses import Address, web_url
from jiyi.reflect.feed.failures import FeedError
from jiyi.reflect.feed.fetching import Download
from jiyi.search.terms import terms_of

MOST_READ, MOST_KEPT = 500, 100
_LONGEST_TITLE, _LONGEST_SUMMARY, _LONGEST_LINK, _LONGEST_MARKUP = 200, 300, 1000, 8000

_FIRST_ELEMENT = re.compile(rb"<\w")
_END_OF_ITEM = re.compile(rb"</(?:item|entry)>")
_UNSEEN_ELEMENTS = ("script", "style")
_INLINE_ELEMENTS = ("a", "b", "code", "em", "i", "span", "strong")
_CONTROL = re.compile("[\x80-\x9f\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Entry:
    title: str
    summary: str
    link: str | None
    #: In seconds since 1970.
    published: int
    #: The search terms of the title and the summary.
    terms: frozenset[int]


@dataclass(frozen=True, slots=True)
class Channel:
    title: str
    #: Newest first.
    entries: list[Entry]
    undated: int


def parse(downloaded: Download, address: Address) -> Channel:
    # feedparser would open bytes as the name of a file. A stream it only reads.
    document = BytesIO(_document(downloaded))
    parsed = feedparser.parse(document, sanitize_html=False, resolve_relative_uris=False)
    if not parsed.get("version"):
        raise FeedError("feed.not_a_feed")
    dated = [(_published(item), item) for item in parsed.entries]
    newest = sorted((each for each in dated if each[0]), key=lambda each: each[0], reverse=True)
    entries = [_entry(item, at, address, str(downloaded.url)) for at, item in newest[:MOST_KEPT]]
    title = _line(parsed.feed.get("title_detail"), address, _LONGEST_TITLE)
    return Channel(title, list(filter(attrgetter("title"), entries)), len(dated) - len(newest))


def _document(downloaded: Download) -> bytes:
    """In UTF-8, with no more items than are read, and without the prolog: the entities that are
    declared there can make a small document huge."""
    text: bytes = convert_to_utf8({"content-type": downloaded.content_type}, downloaded.body, {})
    first = _FIRST_ELEMENT.search(text)
    last = next(islice(_END_OF_ITEM.finditer(text), MOST_READ - 1, None), None)
    return text[first.start() : last.end() if last else None] if first else b""


def _published(item: Any) -> int:
    """0 if it has no date."""
    fields = dict(item)  # feedparser's own lookup warns when one date stands in for the other
    moment = fields.get("published_parsed") or fields.get("updated_parsed")
    return timegm(moment) if moment and 1970 < moment.tm_year < 3000 else 0


def _entry(item: Any, published: int, address: Address, base: str) -> Entry:
    body = item.get("summary_detail") or next(iter(item.get("content", ())), None)
    summary = _line(body, address, _LONGEST_SUMMARY)
    title = _line(item.get("title_detail"), address, _LONGEST_TITLE) or summary[:_LONGEST_TITLE]
    link = _link(item.get("link", ""), address, base)
    return Entry(title, summary, link, published, frozenset(terms_of(f"{title}\n{summary}")))


def _link(written: str, address: Address, base: str) -> str | None:
    try:
        url = web_url(urljoin(base, written)) if written else None
    except ValueError:
        return None
    link = url and address.without_secrets(str(url.copy_with(userinfo=b"")))
    return link if link and len(link) <= _LONGEST_LINK else None


def _line(detail: Any, address: Address, most: int) -> str:
    text = detail["value"][:_LONGEST_MARKUP] if detail else ""
    if detail and "html" in detail["type"]:
        text = _VisibleText.of(text)
    line = address.without_secrets(inert(" ".join(_CONTROL.sub(" ", text).split())))
    return line if len(line) <= most else line[:most] + "…"


class _VisibleText(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self._pieces: list[str] = []
        self._is_unseen = False

    @classmethod
    def of(cls, markup: str) -> str:
        parser = cls()
        # A final tag has the parser give up the text before it, and a cut-off tag is never shown.
        parser.feed(markup.replace("<![", "<!") + "<br>")
        return "".join(parser._pieces)

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.handle_endtag(tag)
        self._is_unseen = tag in _UNSEEN_ELEMENTS

    def handle_endtag(self, tag: str) -> None:
        self._is_unseen = False
        if tag not in _INLINE_ELEMENTS:
            self._pieces.append(" ")

    def handle_data(self, data: str) -> None:
        if not self._is_unseen:
            self._pieces.append(data)
