"""Download a feed, within limits. A request holds the owner's address and nothing else."""

import asyncio
import logging
import ssl
import zlib
from contextvars import ContextVar
from functools import cache
from typing import NamedTuple

import httpx

from jiyi.network import is_loopback
from jiyi.reflect.feed.addresses import web_url
from jiyi.reflect.feed.failures import FeedError
from jiyi.reflect.feed.locality import Hop

MOST_BYTES = 5_000_000
MOST_REDIRECTS = 5

_HEADERS = {
    "User-Agent": "Jiyi (feed reader)",
    "Accept": "application/rss+xml, application/atom+xml, application/xml;q=0.9, */*;q=0.5",
    "Accept-Encoding": "gzip",
}
_GZIP_OR_ZLIB = 32 + zlib.MAX_WBITS

# httpx logs each address in full, and a feed's may hold a token.
_is_fetching = ContextVar("is_fetching", default=False)
logging.getLogger("httpx").addFilter(lambda _: not _is_fetching.get())


class Download(NamedTuple):
    body: bytes
    content_type: str
    #: Where the redirects ended.
    url: httpx.URL


def download(url: httpx.URL, seconds: float) -> Download:
    """Call it on a thread that runs no event loop."""
    try:
        # Only a task can be stopped at a deadline: httpx's time-outs start again with each byte.
        return asyncio.run(asyncio.wait_for(_follow(url), seconds))
    except TimeoutError:
        raise FeedError("feed.too_slow", seconds=seconds) from None
    except httpx.ConnectError as error:
        # The system's own words, such as a refused certificate. Other errors quote the server.
        raise FeedError("feed.unreachable", cause=str(error) or type(error).__name__) from None
    except (httpx.HTTPError, httpx.InvalidURL, OSError, ValueError, zlib.error) as error:
        raise FeedError("feed.unreachable", cause=type(error).__name__) from None


async def _follow(first: httpx.URL) -> Download:
    _is_fetching.set(True)
    url, must_be_remote = first, False
    for _ in range(MOST_REDIRECTS + 1):
        hop = Hop(url.raw_host.decode(), must_be_remote=must_be_remote)
        await hop.check_name()
        outcome = await _request(url, hop, _login(first, url))
        if isinstance(outcome, Download):
            return outcome
        url, must_be_remote = outcome, not hop.is_local
    raise FeedError("feed.too_many_redirects", limit=MOST_REDIRECTS)


async def _request(url: httpx.URL, hop: Hop, login: httpx.Auth) -> Download | httpx.URL:
    """The feed, or where to ask next. Each hop has its own client, so no cookie is kept."""
    url = url.copy_with(userinfo=b"")
    may_use_proxy = not is_loopback(url.host)
    async with (
        httpx.AsyncClient(verify=_tls(), trust_env=may_use_proxy, timeout=None) as client,
        client.stream(
            "GET", url, headers=_HEADERS, auth=login, extensions={"trace": hop.trace}
        ) as response,
    ):
        if response.next_request:
            if target := web_url(str(response.next_request.url)):
                return target
            raise FeedError("feed.bad_redirect")
        if not response.is_success:
            raise FeedError("feed.refused", status=response.status_code)
        return Download(await _body(response), response.headers.get("content-type", ""), url)


def _login(first: httpx.URL, url: httpx.URL) -> httpx.Auth:
    """The owner's credentials go to the server that they were given for, and never in clear
    if they were given for https."""
    is_same = (url.host, url.port) == (first.host, first.port)
    if first.userinfo and is_same and url.scheme in (first.scheme, "https"):
        return httpx.BasicAuth(first.username, first.password)
    return httpx.Auth()


async def _body(response: httpx.Response) -> bytes:
    """Unpacked here, as httpx would unpack a piece whole, however large it turns out."""
    is_packed = response.headers.get("content-encoding", "").lower() in ("gzip", "deflate")
    unpacker = zlib.decompressobj(_GZIP_OR_ZLIB)
    body = bytearray()
    async for piece in response.aiter_raw():
        body += unpacker.decompress(piece, MOST_BYTES + 1 - len(body)) if is_packed else piece
        if max(len(body), response.num_bytes_downloaded) > MOST_BYTES:
            raise FeedError("feed.too_large", megabytes=MOST_BYTES // 1_000_000)
    return bytes(body)


@cache
def _tls() -> ssl.SSLContext:
    return httpx.create_ssl_context()
