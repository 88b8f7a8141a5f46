"""The panel's routes, and how a browser is let in without ever seeing the kernel's token.

A ticket in the address is exchanged, once, for a session key. The page keeps that key in its own
storage, which no other port can read. A cookie would be sent to every port of 127.0.0.1, so the
only one that is set opens the panel's files and nothing else. A host that relays for its own page
sends the token itself.
"""

import secrets
from collections.abc import Awaitable, Callable

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from jiyi.kernel import guard, panel_files
from jiyi.kernel.lifetime import Lifetime
from jiyi.kernel.passes import Passes
from jiyi.locales import say
from jiyi.operations.registry import OPERATIONS, Operation

Perform = Callable[[Operation, Request], Awaitable[Response]]

_TICKET_SECONDS = 300
_IDLE_SESSION_SECONDS = 24 * 3600
_PRIVATE = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}


class Panel:
    def __init__(self, token: str, lifetime: Lifetime, perform: Perform) -> None:
        self._token = token
        self._lifetime = lifetime
        self._perform = perform
        self._tickets = Passes(_TICKET_SECONDS)
        self._sessions = Passes(_IDLE_SESSION_SECONDS)
        self._files_key = secrets.token_urlsafe(24)

    def routes(self) -> list[Route]:
        return [
            Route("/v1/ticket", self._ticket, methods=["POST"]),
            Route("/panel/session", self._sign_in, methods=["POST"]),
            Route("/panel/call/{name}", self._call, methods=["POST"]),
            Route("/panel/{path:path}", self._file),
        ]

    async def _ticket(self, request: Request) -> Response:
        guard.admit(request, self._token)
        self._lifetime.renew_lease()
        return JSONResponse({"url": f"{request.base_url}panel/?ticket={self._tickets.issue()}"})

    async def _sign_in(self, request: Request) -> Response:
        guard.refuse_foreign(request)
        if not self._tickets.spend(guard.bearer(request)):
            raise HTTPException(401, say("panel.signed_out"))
        return JSONResponse({"key": self._sessions.issue()}, headers=_PRIVATE)

    async def _call(self, request: Request) -> Response:
        guard.refuse_foreign(request)
        if self._sessions.renew(guard.bearer(request)):
            self._lifetime.renew_lease()
        elif not guard.has_token(request, self._token):
            raise HTTPException(401, say("panel.signed_out"))
        if (operation := OPERATIONS.get(request.path_params["name"])) is None:
            raise HTTPException(404)
        response = await self._perform(operation, request)
        response.headers.update(_PRIVATE)
        return response

    async def _file(self, request: Request) -> Response:
        guard.refuse_foreign(request)
        # Kernels of other data folders set cookies for the same host.
        cookie = f"jiyi-{request.url.port}"
        has_ticket = self._tickets.is_valid(request.query_params.get("ticket", ""))
        has_cookie = guard.is_same(request.cookies.get(cookie, ""), self._files_key)
        if not (has_ticket or has_cookie or guard.has_token(request, self._token)):
            return panel_files.signed_out()
        response = panel_files.respond(request, request.path_params["path"] or "index.html")
        if has_ticket:
            response.set_cookie(
                cookie, self._files_key, path="/panel/", httponly=True, samesite="strict"
            )
        return response
