"""Formats, limits, redirects and credentials. Every address leads to a server of the test's own."""

import base64
import gzip
import logging
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest

from jiyi.arguments import Agent
from jiyi.reflect.feed import reader
from tests.reflect.feed_site import item, news_site, rss
from tests.support import PATIENCE, eventually

GOOD = rss(item("Chess news"))
REMOTE = "http://news.test"


@pytest.fixture
def site():
    with news_site() as started:
        yield started


@pytest.fixture
def names(monkeypatch):
    """Stands in for DNS: each name has a list of answers, of which the last one repeats."""
    table, resolve = {}, socket.getaddrinfo

    def getaddrinfo(host, *rest, **options):
        host = host.decode() if isinstance(host, bytes) else host
        answers = table.get(host, [host] if host == "127.0.0.1" else None)
        if not answers:
            raise socket.gaierror
        return resolve(answers.pop(0) if answers[1:] else answers[0], *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    return table


@pytest.fixture
def proxy(monkeypatch, names):
    """A proxy that itself plays every remote server."""
    with news_site() as started:
        monkeypatch.setenv("http_proxy", started.url)
        monkeypatch.setenv("no_proxy", "direct.test")
        yield started


def remote(proxy, address):
    return address.replace(proxy.url, REMOTE)


def read(memory, *addresses):
    """The titles, and each feed's error."""
    memory.configure({"feeds": list(addresses)})
    found = memory.feed(unfiltered=True, limit=200)
    return [each.title for each in found.items], [each.error for each in found.feeds]


def error_of(memory, address):
    titles, (error,) = read(memory, address)
    assert titles == []
    return error


def test_atom_is_read_and_its_relative_links_are_made_whole(memory, site):
    atom = f"""<feed xmlns="http://www.w3.org/2005/Atom"><title>Notes</title><entry>
        <title>Why Vec&lt;T&gt; grows</title><link href="/posts/1"/>
        <updated>{datetime.now(UTC).isoformat()}</updated>
        <content type="html">&lt;p&gt;Twice&lt;/p&gt;</content></entry></feed>"""
    memory.add_feed(site.serve(atom, Content_Type="application/atom+xml"))
    (found,) = memory.feed(unfiltered=True).items
    assert (found.title, found.summary, found.source) == ("Why Vec<T> grows", "Twice", "Notes")
    assert found.link == f"{site.url}/posts/1"


@pytest.mark.parametrize(
    ("encoding", "declared", "content_type"),
    [
        ("gbk", "GBK", "text/xml"),
        ("gbk", "gb2312", "application/rss+xml"),
        ("gbk", "gb2312", "text/html; charset=utf-8"),
        ("gbk", None, "text/xml; charset=GBK"),
        ("utf-8", None, "text/xml"),
        ("utf-8-sig", "utf-8", ""),
        ("utf-16", "utf-16", "application/xml"),
    ],
)
def test_chinese_feeds_are_read_in_their_encoding(memory, site, encoding, declared, content_type):
    prolog = f'<?xml version="1.0" encoding="{declared}"?>' if declared else ""
    body = (prolog + rss(item("镕铸：羽毛球决赛"))).encode(encoding)
    assert read(memory, site.serve(body, Content_Type=content_type))[0] == ["镕铸：羽毛球决赛"]


def test_a_compressed_feed_and_a_malformed_one_are_read(memory, site):
    packed = site.serve(gzip.compress(GOOD.encode()), Content_Encoding="gzip")
    sloppy = site.serve(rss(item("Q AND A")).replace("AND", "&"))
    assert sorted(read(memory, packed, sloppy)[0]) == ["Chess news", "Q & A"]


def test_one_bad_feed_does_not_hide_the_others(memory, site):
    bad = {
        site.serve(status=500): "status 500",
        site.serve("<html><body>Sign in</body></html>"): "neither RSS nor Atom",
        site.serve(""): "neither RSS nor Atom",
        site.serve(b"\xff\x00junk", Content_Encoding="gzip"): "could not be fetched",
        site.handle(lambda handler: None): "could not be fetched",
        site.redirect("ftp://news.test/feed"): "other than an http",
        "feed.xml": "http or https",
    }
    titles, errors = read(memory, *bad, site.serve(GOOD))
    assert (titles, errors.pop()) == (["Chess news"], None)
    assert [cause in error for cause, error in zip(bad.values(), errors, strict=True)] == [True] * 7


def test_a_body_that_names_a_file_or_an_address_opens_neither(memory, site, tmp_path):
    path = tmp_path / "private.xml"
    path.write_text(GOOD, encoding="utf-8")
    for body in (str(path), site.serve(GOOD)):
        assert "neither RSS" in error_of(memory, site.serve(body))
    assert len(site.requests) == 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_declared_entities_are_not_expanded(memory, site, encoding):
    prolog = f'<?xml version="1.0" encoding="{encoding}"?>\n'
    prolog += '<!DOCTYPE rss [\n<!ENTITY big "expanded">\n]>\n'
    body = prolog + rss(item("Chess BIG")).replace("BIG", "&big;")
    (title,) = read(memory, site.serve(body.encode(encoding)))[0]
    assert title.startswith("Chess")
    assert "expanded" not in title


def test_size_is_limited_before_and_after_unpacking(memory, site):
    large = GOOD.encode() + b" " * 5_000_000
    assert "5 MB" in error_of(memory, site.serve(large))
    assert "5 MB" in error_of(memory, site.serve(gzip.compress(large), Content_Encoding="gzip"))


def test_the_newest_of_the_first_items_are_kept(memory, site):
    items = [item(f"Item {number}", age=1 - number / 1000) for number in range(600)]
    titles, _ = read(memory, site.serve(rss(*items)))
    assert titles == [f"Item {number}" for number in range(499, 399, -1)]


@pytest.mark.parametrize("opening", [b"HTTP/1.1 200 OK\r\nX-Slow: ", b"HTTP/1.1 200 OK\r\n\r\n"])
def test_a_server_that_trickles_is_hung_up_on(memory, site, monkeypatch, opening):
    monkeypatch.setattr(reader, "TOTAL_SECONDS", 0.5)
    hung_up = threading.Event()

    def trickle(handler):
        try:
            handler.wfile.write(opening)
            while not hung_up.wait(0.02):
                handler.wfile.write(b"a")
        finally:
            hung_up.set()

    assert "within 0.5 seconds" in error_of(memory, site.handle(trickle))
    assert hung_up.wait(PATIENCE)


def test_memory_works_while_a_feed_is_fetched_and_readers_share_the_fetch(memory, site):
    released = threading.Event()

    def hold(handler):
        released.wait(PATIENCE)
        handler.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n" + GOOD.encode())

    memory.add_feed(site.handle(hold))
    with ThreadPoolExecutor(2) as pool:
        readers = [pool.submit(memory.feed) for _ in range(2)]
        eventually(lambda: site.requests)
        assert memory.turn("I love chess").captured
        released.set()
    assert [each.result().total for each in readers] == [1, 1]
    assert len(site.requests) == 1


def test_feeds_are_held_for_a_while(memory, site, monkeypatch):
    memory.add_feed(site.serve(GOOD))
    memory.feed()
    memory.feed()
    assert len(site.requests) == 1
    memory.feed(refresh=True)
    monkeypatch.setattr(reader, "FRESH_SECONDS", 0)
    memory.feed()
    assert len(site.requests) == 3


def test_five_redirects_are_followed_without_cookies(memory, site):
    address = site.serve(GOOD)
    for _ in range(5):
        address = site.redirect(address)
    assert read(memory, address)[0] == ["Chess news"]
    assert "more than 5" in error_of(memory, site.redirect(address))
    assert [each for each in site.requests if "Cookie" in each.headers] == []


def test_the_proxy_serves_remote_feeds_and_not_local_ones(memory, site, proxy):
    moved = remote(proxy, proxy.redirect(remote(proxy, proxy.serve(rss(item("Far"))))))
    assert sorted(read(memory, moved, site.serve(GOOD))[0]) == ["Chess news", "Far"]
    assert [each.target for each in proxy.requests] == [f"{REMOTE}/1", f"{REMOTE}/0"]


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "[::ffff:127.0.0.1]", "inner.test"])
def test_a_remote_feed_cannot_redirect_to_this_machine(memory, site, proxy, names, host):
    names["inner.test"] = ["127.0.0.1"]
    target = site.serve(GOOD).replace("127.0.0.1", host)
    assert "not followed" in error_of(memory, remote(proxy, proxy.redirect(target)))
    assert (len(proxy.requests), site.requests) == (1, [])


def test_nor_by_a_name_that_resolves_only_the_second_time(memory, site, proxy, monkeypatch):
    resolve, asked = socket.getaddrinfo, []

    def getaddrinfo(host, *rest, **options):
        asked.append(host)
        return resolve("127.0.0.1" if asked[1:] else host, *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    target = site.serve(GOOD).replace("127.0.0.1", "direct.test")
    assert "not followed" in error_of(memory, remote(proxy, proxy.redirect(target)))
    assert (len(asked), site.requests) == (2, [])


def test_credentials_go_to_their_own_server_alone(memory, site):
    with news_site() as other:
        address = site.redirect(site.redirect(other.serve(GOOD)))
        assert read(memory, address.replace("://", "://ann:p%40ss@"))[0] == ["Chess news"]
    login = "Basic " + base64.b64encode(b"ann:p@ss").decode()
    assert [each.headers["Authorization"] for each in site.requests] == [login] * 2
    assert "Authorization" not in other.requests[0].headers


def test_credentials_are_never_shown_or_logged(memory, site, caplog):
    caplog.set_level(logging.DEBUG)
    secrets = ("hunter2-pass", "tok-fake-0099", "a1b2c3d4e5f6a7b8c9")
    link = f"http://ann:{secrets[0]}@news.test/1?token={secrets[1]}"
    echoing = rss(item(f"Chess for {secrets[2]}", link=link), item("Chess again", link="#top"))
    for address in (site.serve(echoing), site.serve(status=401), site.handle(lambda _: None)):
        query = f"?token={secrets[1]}&u={secrets[2]}&topic=chess"
        memory.add_feed(address.replace("://", f"://ann:{secrets[0]}@") + query)
    told = memory.tool("memory_feed", {"query": "chess"}, agent=Agent()).text
    assert "2 of 2 items" in told
    assert "Not read: 127.0.0.1: The server answered with status 401." in told
    shown = f"{told} {memory.feeds()} {memory.feed(unfiltered=True)} {caplog.text}"
    assert [secret for secret in secrets if secret in shown] == []
    assert memory.feeds().feeds[0].address.endswith("/0?token=[secret]&u=[secret]&topic=chess")
