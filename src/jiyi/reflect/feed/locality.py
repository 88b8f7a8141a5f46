"""Keeps a remote server from steering a request into this machine or its network."""

import asyncio
import socket
from ipaddress import ip_network
from typing import Any

from jiyi.network import is_loopback, literal_address
from jiyi.reflect.feed.failures import FeedError

#: Proxy programs that take over DNS hand these out in place of every remote address.
_STAND_INS = ip_network("198.18.0.0/15")


class Hop:
    """One request. `must_be_remote` once a remote server has had a say in where it goes."""

    def __init__(self, host: str, *, must_be_remote: bool) -> None:
        self._host = host
        self._must_be_remote = must_be_remote
        self._is_direct = False
        self.is_local = _names_local(host)

    async def check_name(self) -> None:
        """Before connecting. Through a proxy this is the only check that can be made."""
        if self._must_be_remote and (self.is_local or await _resolves_to_local(self._host)):
            raise FeedError("feed.to_local")

    async def trace(self, event: str, info: dict[str, Any]) -> None:
        """Before sending. A name can resolve differently the second time, so ask the socket."""
        if event == "connection.connect_tcp.started":
            self._is_direct = info["host"] == self._host
        elif event == "connection.connect_tcp.complete" and self._is_direct:
            stream = info["return_value"]
            self.is_local = _names_local(stream.get_extra_info("server_addr")[0])
            if self.is_local and self._must_be_remote:
                await stream.aclose()
                raise FeedError("feed.to_local")


def _names_local(host: str) -> bool:
    address = literal_address(host)
    if address is None:
        return is_loopback(host)
    return not address.is_global and address not in _STAND_INS


async def _resolves_to_local(host: str) -> bool:
    try:
        found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except socket.gaierror:
        return False  # behind a proxy, this machine may know no outside names
    return any(_names_local(str(address[0])) for *_, address in found)
