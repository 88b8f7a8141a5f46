"""The server: what it offers, and how it tells the client when a switch changes that."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import anyio
from mcp import MCPError, ServerSession, stdio_server, types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import NotificationOptions, Server
from mcp.server.subscriptions import InMemorySubscriptionBus, ListenHandler, ToolsListChanged
from mcp_types.version import MODERN_PROTOCOL_VERSIONS

from jiyi import __version__
from jiyi.errors import InvalidInputError, JiyiError
from jiyi.hosts.mcp.calls import Relay
from jiyi.hosts.mcp.catalogue import offered
from jiyi.hosts.mcp.tether import Tether
from jiyi.locales import say
from jiyi.settings import load_settings

Context = ServerRequestContext[Any]

_PROFILE = types.Resource(
    uri="jiyi://profile",
    name="profile",
    description="What is known about the user and this project. Read it at the start.",
    mime_type="text/plain",
)
_INSTRUCTIONS = (
    "Long-term memory of the user and their projects, shared by all their agents. Search it when "
    "they refer to something earlier, and use it when they ask you to remember or to forget."
)
_WATCH_SECONDS = 1


class _Offer:
    def __init__(self, home: Path, relay: Relay) -> None:
        self._home = home
        self._relay = relay
        self._switched_off: list[str] = []
        self._read_switches()
        self.changes = InMemorySubscriptionBus()
        #: A client of an earlier protocol version, which is told of changes unasked.
        self._listener: ServerSession | None = None

    async def list_tools(self, context: Context, _params: object) -> types.ListToolsResult:
        if context.protocol_version not in MODERN_PROTOCOL_VERSIONS:
            self._listener = context.session
        tools = [
            types.Tool(name=x["name"], description=x["description"], input_schema=x["parameters"])
            for x in offered(self._read_switches())
        ]
        return types.ListToolsResult(tools=tools)

    async def list_resources(self, _context: Context, _params: object) -> types.ListResourcesResult:
        return types.ListResourcesResult(resources=[_PROFILE])

    async def read_resource(
        self, context: Context, params: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult:
        if params.uri != _PROFILE.uri:
            raise MCPError(types.INVALID_PARAMS, say("agents.no_resource", uri=params.uri))
        try:
            text = await self._relay.profile(context)
        except JiyiError as error:
            raise MCPError(types.INTERNAL_ERROR, str(error)) from error
        content = types.TextResourceContents(uri=params.uri, mime_type="text/plain", text=text)
        return types.ReadResourceResult(contents=[content])

    async def watch_switches(self) -> None:
        known = self._switched_off
        while True:
            await anyio.sleep(_WATCH_SECONDS)
            if self._read_switches() != known:
                known = self._switched_off
                await self.changes.publish(ToolsListChanged())
                if self._listener:
                    await self._listener.send_tool_list_changed()

    def _read_switches(self) -> list[str]:
        with suppress(InvalidInputError):  # a call will name the fault in the settings
            self._switched_off = load_settings(self._home).switched_off
        return self._switched_off


async def serve(home: Path, folder: str) -> None:
    """Serve one client until it closes the connection."""
    tether = Tether(home)
    relay = Relay(home, folder, tether)
    offer = _Offer(home, relay)
    server: Server[Any] = Server(
        "jiyi",
        version=__version__,
        instructions=_INSTRUCTIONS,
        on_list_tools=offer.list_tools,
        on_call_tool=relay.call_tool,
        on_list_resources=offer.list_resources,
        on_read_resource=offer.read_resource,
        on_subscriptions_listen=ListenHandler(offer.changes),
    )
    options = server.create_initialization_options(NotificationOptions(tools_changed=True))
    async with stdio_server() as (incoming, outgoing), anyio.create_task_group() as tasks:
        tether.hold()
        tasks.start_soon(offer.watch_switches)
        await server.run(incoming, outgoing, options)
        tasks.cancel_scope.cancel()
