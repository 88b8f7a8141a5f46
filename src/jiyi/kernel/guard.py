"""What a request must pass before any of it is acted on."""

import asyncio
import json
import re
import secrets
from contextlib import suppress
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request

from jiyi.locales import say

_DISCARD_SECONDS = 2
_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?", re.IGNORECASE)


def refuse_foreign(request: Request) -> None:
    """A web page can make a browser call loopback, directly or through a name that it owns."""
    host = request.headers.get("host", "")
    own_origin = f"http://{host}"
    if not _LOOPBACK.fullmatch(host) or request.headers.get("origin", own_origin) != own_origin:
        raise HTTPException(403, say("errors.foreign_request"))


def bearer(request: Request) -> str:
    scheme, _, offered = request.headers.get("authorization", "").partition(" ")
    return offered if scheme.lower() == "bearer" else ""


def is_same(offered: str, secret: str) -> bool:
    return secrets.compare_digest(offered.encode(errors="replace"), secret.encode())


def has_token(request: Request, token: str) -> bool:
    return is_same(bearer(request), token)


def admit(request: Request, token: str) -> None:
    refuse_foreign(request)
    if not has_token(request, token):
        raise HTTPException(401, say("errors.no_token"), {"WWW-Authenticate": "Bearer"})


async def discard_body(request: Request) -> None:
    """Closing on a client that is still sending resets the connection, and loses the reply."""
    if request.headers.get("expect", "").lower() == "100-continue":
        return
    # RuntimeError means that the body has been read already.
    with suppress(RuntimeError, ClientDisconnect, TimeoutError):
        async with asyncio.timeout(_DISCARD_SECONDS):
            async for _ in request.stream():
                pass


async def read_object(request: Request, limit: int) -> dict[str, Any]:
    """The body as a JSON object. An empty body is an empty object."""
    too_large = int(request.headers.get("content-length", 0)) > limit
    body = bytearray()
    if not too_large:
        async for chunk in request.stream():
            body += chunk
            if too_large := len(body) > limit:
                break
    if too_large:
        raise HTTPException(413, say("errors.too_large", limit=limit))
    media_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    if body and media_type != "application/json":
        raise HTTPException(415, say("errors.json_only"))
    try:
        value = json.loads(body or b"{}")
    except (ValueError, RecursionError) as error:
        raise HTTPException(400, say("errors.bad_json", cause=error)) from None
    if not isinstance(value, dict):
        raise HTTPException(400, say("errors.bad_json", cause=type(value).__name__))
    return value
