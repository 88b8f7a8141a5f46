"""Carry the model's tool calls to the kernel, by way of the owner where one needs approval."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import anyio
from mcp import types
from mcp.server.context import ServerRequestContext
from mcp_types.version import MODERN_PROTOCOL_VERSIONS

from jiyi.errors import JiyiError, KernelError
from jiyi.hosts.mcp import approvals
from jiyi.hosts.mcp.callers import Caller, Callers
from jiyi.hosts.mcp.tether import Tether
from jiyi.kernel.client import Kernel

Json = dict[str, Any]

#: An import or an export takes a while, but a kernel that hangs must not hold up the turn.
_ANSWER_SECONDS = 45


@dataclass
class _Call:
    caller: Caller
    name: str
    arguments: Json | None
    id: str = field(default_factory=lambda: secrets.token_hex(16))
    #: What comes of it without approval.
    reply: Json = field(default_factory=dict)


class Relay:
    def __init__(self, home: Path, folder: str, tether: Tether) -> None:
        self._home = home
        self._tether = tether
        self._callers = Callers(home, folder)
        #: By id, the calls that were handed back with a question.
        self._asked: dict[str, _Call] = {}

    async def call_tool(
        self, context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        # An answer holds for the call that was asked about, whatever is sent along with it.
        if call := self._asked.pop(params.request_state or "", None):
            return await self._finish(call, is_approved=approvals.is_granted(params))
        call = _Call(self._callers.of(context.meta or {}), params.name, params.arguments)
        call.reply = await self._post(call, is_approved=False)
        question = call.reply.get("approval")
        if not question or not approvals.can_ask(context):
            return await self._finish(call, is_approved=False)
        if context.protocol_version in MODERN_PROTOCOL_VERSIONS:
            self._asked[call.id] = call
            return approvals.hand_back(question, call.id)
        return await self._finish(call, is_approved=await approvals.ask(context, question))

    async def profile(self, context: ServerRequestContext[Any]) -> str:
        caller = self._callers.of(context.meta or {})
        place = {"session": caller.session, "workspace": caller.folder}
        return str((await self._ask(lambda kernel: kernel.call("profile", place)))["text"])

    async def _finish(self, call: _Call, *, is_approved: bool) -> types.CallToolResult:
        reply = await self._post(call, is_approved=True) if is_approved else call.reply
        content = types.TextContent(type="text", text=reply["text"])
        return types.CallToolResult(content=[content], is_error=bool(reply["error"]))

    async def _post(self, call: _Call, *, is_approved: bool) -> Json:
        def post(kernel: Kernel) -> Json:
            chosen = {"name": call.name, "arguments": call.arguments}
            known = {"agent": call.caller.introduce(self._home, kernel), "request_id": call.id}
            return kernel.call("tool", chosen | known | {"approved": is_approved})

        try:
            return await self._ask(post)
        except JiyiError as error:
            return {"text": f"{error.code}: {error}", "error": error.code}

    async def _ask(self, work: Callable[[Kernel], Json]) -> Json:
        with anyio.move_on_after(_ANSWER_SECONDS):
            return await anyio.to_thread.run_sync(self._tether.use, work, abandon_on_cancel=True)
        raise KernelError("dsh.kernel_down")
