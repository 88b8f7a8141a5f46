"""A feed's address, which may hold a password or a token that nobody else is to see."""

import hashlib
import re
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import quote

import httpx

from jiyi.capture.secrets import MASK
from jiyi.errors import InvalidInputError

_PORTS = range(1, 65536)
_CREDENTIAL_NAME = re.compile("token|key|secret|auth|pass|pwd|sig|code|hash", re.IGNORECASE)
#: A part of a path or a query that is no word: long, with letters and digits run together.
_TOKEN_LIKE = re.compile(r"(?=[\w-]*\d[a-z])(?=[\w-]*[a-z]\d)[\w-]{16,}", re.IGNORECASE)
#: Masking anything shorter would spoil ordinary words in the items.
_SHORTEST_SECRET = 6


def web_url(written: str) -> httpx.URL | None:
    """None unless it is a whole http or https address."""
    try:
        url = httpx.URL(written.strip())
        has_host = bool(url.host) and "%" not in url.host
    except (httpx.InvalidURL, ValueError):
        return None
    is_web = url.scheme in ("http", "https") and (url.port is None or url.port in _PORTS)
    return url if has_host and is_web else None


@dataclass(frozen=True, repr=False)
class Address:
    #: As the settings have it. A file that was edited by hand may hold anything.
    written: str

    @cached_property
    def url(self) -> httpx.URL | None:
        return web_url(self.written)

    def checked_url(self) -> httpx.URL:
        if self.url is None:
            raise InvalidInputError("feed.bad_address")
        return self.url

    @cached_property
    def id(self) -> str:
        return hashlib.sha256(str(self.url or self.written).encode()).hexdigest()[:8]

    @property
    def host(self) -> str:
        """All that a model is told: any other part may be what grants access."""
        return self.url.host if self.url else "?"

    @cached_property
    def shown(self) -> str:
        """For the owner."""
        if self.url is None:
            return "?"
        bare = self.without_secrets(str(self.url.copy_with(userinfo=b"")))
        return bare.replace("://", f"://{MASK}@", 1) if self.url.userinfo else bare

    def without_secrets(self, text: str) -> str:
        """A private feed often repeats its own token in its links."""
        for secret in self._secrets:
            text = text.replace(secret, MASK)
        return text

    @cached_property
    def _secrets(self) -> list[str]:
        if self.url is None:
            return []
        url = self.url
        named = [value for name, value in url.params.multi_items() if _CREDENTIAL_NAME.search(name)]
        found = {url.password or url.username, *named, *_TOKEN_LIKE.findall(url.raw_path.decode())}
        found |= {quote(secret, safe="") for secret in found}
        long_enough = (secret for secret in found if len(secret) >= _SHORTEST_SECRET)
        return sorted(long_enough, key=len, reverse=True)
