"""Requests to addresses that the user has given."""

import httpx

_LOOPBACK = ("127.0.0.1", "localhost", "::1")


def client_for(url: str, timeout: float | httpx.Timeout) -> httpx.Client:
    """It follows no redirect, and uses the environment's proxy for all but this machine."""
    return httpx.Client(timeout=timeout, trust_env=httpx.URL(url).host not in _LOOPBACK)
