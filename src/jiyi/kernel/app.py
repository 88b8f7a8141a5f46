"""HTTP for `Memory`: each operation is `POST /v1/<name>`, with its arguments as the body."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from jiyi import __version__
from jiyi.errors import DisabledError, InvalidInputError, JiyiError, NotFoundError, StaleError
from jiyi.kernel import guard, logs
from jiyi.kernel.client import BODY_LIMIT, BULK_BODY_LIMIT
from jiyi.kernel.lifetime import Lifetime
from jiyi.kernel.openapi import describe_api
from jiyi.kernel.ordering import ConversationQueues
from jiyi.kernel.panel import Panel
from jiyi.locales import addressing, say
from jiyi.memory import Memory
from jiyi.operations.registry import OPERATIONS, Operation

log = logging.getLogger(__name__)

_STATUS = {InvalidInputError: 422, NotFoundError: 404, StaleError: 409, DisabledError: 403}
_UNAVAILABLE = 503
_BULKY = ("ingest", "withdrawn")


class Api:
    def __init__(
        self, memory: Memory, token: str, lifetime: Lifetime, stop: Callable[[], None]
    ) -> None:
        self._memory = memory
        self._token = token
        self._lifetime = lifetime
        self._stop = stop
        self._queues = ConversationQueues()
        self._threads = ThreadPoolExecutor(16, "jiyi-request")
        #: Set it to end the holds, which would otherwise keep the server from closing.
        self.closing = asyncio.Event()

    def application(self) -> Starlette:
        routes = [
            Route(f"/v1/{name}", partial(self._call, operation), methods=["POST"])
            for name, operation in OPERATIONS.items()
        ]
        routes += Panel(self._token, self._lifetime, self._perform).routes()
        routes += [
            Route("/health", self._health),
            Route("/openapi.json", self._openapi),
            Route("/v1/hold", self._hold),
            Route("/v1/lease", self._lease, methods=["POST"]),
            Route("/v1/stop", self._shut_down, methods=["POST"]),
        ]
        handlers = {HTTPException: _refusal, ClientDisconnect: _abandoned}
        return Starlette(routes=routes, exception_handlers=handlers)

    async def _call(self, operation: Operation, request: Request) -> Response:
        guard.admit(request, self._token)
        return await self._perform(operation, request)

    async def _perform(self, operation: Operation, request: Request) -> Response:
        limit = BULK_BODY_LIMIT if operation.name in _BULKY else BODY_LIMIT
        with self._memory.in_foreground():
            body = await guard.read_object(request, limit)
            async with self._queues.in_turn(body):
                return await self._run(operation, body, request.headers.get("accept-language", ""))

    async def _health(self, request: Request) -> Response:
        guard.refuse_foreign(request)
        if not guard.has_token(request, self._token):
            return JSONResponse({"version": __version__})
        return await self._run(OPERATIONS["health"], {}, "")

    async def _openapi(self, request: Request) -> Response:
        guard.admit(request, self._token)
        return JSONResponse(describe_api())

    async def _hold(self, request: Request) -> Response:
        guard.admit(request, self._token)

        async def until_closed() -> AsyncIterator[bytes]:
            with self._lifetime.held():
                yield b"\n"
                await self.closing.wait()

        return StreamingResponse(until_closed(), media_type="text/plain")

    async def _lease(self, request: Request) -> Response:
        guard.admit(request, self._token)
        self._lifetime.renew_lease()
        return JSONResponse({})

    async def _shut_down(self, request: Request) -> Response:
        guard.admit(request, self._token)
        self._stop()
        return JSONResponse({"holders": self._lifetime.holders})

    async def _run(self, operation: Operation, body: dict[str, Any], language: str) -> Response:
        def answer() -> Response:
            with addressing(language):
                return self._answer(operation, body)

        return await asyncio.get_running_loop().run_in_executor(self._threads, answer)

    def _answer(self, operation: Operation, body: dict[str, Any]) -> Response:
        try:
            reply = operation.reply.dump_json(operation.run(self._memory, body))
        except JiyiError as error:
            status = _STATUS.get(type(error), _UNAVAILABLE)
            log.warning("%s answered %d: %s", operation.name, status, error.key)
            return _error(status, str(error))
        except Exception as error:
            log.exception("%s failed", operation.name)
            place = self._memory.home / logs.FILE_NAME
            return _error(500, say("errors.internal", kind=type(error).__name__, log=place))
        return Response(reply, media_type="application/json")


async def _refusal(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    await guard.discard_body(request)
    response = _error(error.status_code, error.detail)
    response.headers.update(error.headers or {})
    return response


async def _abandoned(_request: Request, _error: Exception) -> Response:
    """The client left before it had sent its body. That is no failure of the kernel's."""
    return Response(status_code=400)


def _error(status: int, message: str) -> Response:
    return JSONResponse({"error": message.encode(errors="replace").decode()}, status)
