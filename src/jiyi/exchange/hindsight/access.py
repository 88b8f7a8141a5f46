"""The only way to a server."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from jiyi.arguments import OWNER
from jiyi.exchange.hindsight import discovery
from jiyi.exchange.hindsight.links import BridgeError, Link

if TYPE_CHECKING:
    from jiyi.exchange.hindsight.client import Client


@contextmanager
def reaching(link: Link) -> Iterator["Client"]:
    """The owner has confirmed its address. It has taken the token, and answered as Hindsight."""
    from jiyi.exchange.hindsight.client import Client  # most starts need no HTTP library

    if link.confirmed != link.address:
        raise BridgeError("bridge.unconfirmed", address=link.address)
    token = link.token
    if not token and link.user == OWNER:
        token = discovery.token_for(link.address, link.bank)
    with closing(Client(link, token)) as client:
        client.greet()
        yield client
