"""Secrets that the kernel hands out, and that run out."""

import secrets
import time

from jiyi.kernel.guard import is_same


class Passes:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._expiries: dict[str, float] = {}

    def issue(self) -> str:
        secret = secrets.token_urlsafe(24)
        self._extend(secret)
        return secret

    def is_valid(self, offered: str) -> bool:
        now = time.monotonic()
        self._expiries = {key: expiry for key, expiry in self._expiries.items() if expiry > now}
        return any(is_same(offered, secret) for secret in self._expiries)

    def spend(self, offered: str) -> bool:
        """True if it was valid. It is not any more."""
        if valid := self.is_valid(offered):
            del self._expiries[offered]
        return valid

    def renew(self, offered: str) -> bool:
        """True if it was valid. Its time starts again."""
        if valid := self.is_valid(offered):
            self._extend(offered)
        return valid

    def _extend(self, secret: str) -> None:
        self._expiries[secret] = time.monotonic() + self._seconds
