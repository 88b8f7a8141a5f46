"""Requests to addresses that the user has given."""

from ipaddress import IPv4Address, IPv6Address, ip_address

import httpx


def client_for(url: str, timeout: float | httpx.Timeout) -> httpx.Client:
    """It follows no redirect, and uses the environment's proxy for all but this machine."""
    return httpx.Client(timeout=timeout, trust_env=not is_loopback(httpx.URL(url).host))


def is_loopback(host: str) -> bool:
    address = literal_address(host)
    return address.is_loopback if address else f".{host.rstrip('.')}".endswith(".localhost")


def literal_address(host: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(host)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address
