"""The panel's files and words, and the policy under which a browser may use them."""

import base64
import hashlib
import json
import posixpath
import re
from functools import cache
from pathlib import Path, PurePosixPath
from typing import get_args

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from jiyi.locales import Language, catalogue, say

_FOLDER = Path(__file__).parent.parent / "panel"
#: Not `mimetypes`: on Windows it asks the registry, which often calls a script plain text.
_MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".json": "application/json",
    ".mjs": "text/javascript",
    ".svg": "image/svg+xml",
}
_AREAS = ("panel", "kinds", "review", "reflection")
_IMPORT_MAP = re.compile(rb'<script type="importmap">(.*?)</script>', re.DOTALL)
_PRELOADS = b"<!-- preloads -->"
_FIRST_MODULES = ("main.js", "app.js")
_MODULE_IMPORT = re.compile(rb" from '(\.[^']+)'")
_STYLE_IMPORT = re.compile(rb"@import '([^']+)';")


def respond(request: Request, path: str) -> Response:
    if (content := _files().get(path)) is None:
        raise HTTPException(404)
    headers = _headers() | {"ETag": f'"{_digest(content)}"'}
    if request.headers.get("if-none-match") == headers["ETag"]:
        return Response(status_code=304, headers=headers)
    return Response(content, headers=headers, media_type=_MEDIA_TYPES[PurePosixPath(path).suffix])


def signed_out() -> Response:
    lines = [say("panel.signed_out", language) for language in get_args(Language)]
    return PlainTextResponse("\n".join(lines), 401, _headers())


@cache
def _files() -> dict[str, bytes]:
    """Read all at once, so that an upgrade under a running kernel cannot mix two versions."""
    paths = (path for path in _FOLDER.rglob("*") if path.suffix in _MEDIA_TYPES)
    files = {path.relative_to(_FOLDER).as_posix(): path.read_bytes() for path in paths}
    files["index.html"] = files["index.html"].replace(_PRELOADS, _preloads(files))
    files["styles/index.css"] = _STYLE_IMPORT.sub(
        lambda found: files[f"styles/{found[1].decode()}"], files["styles/index.css"]
    )
    return files | {f"words/{each}.json": _words(each) for each in get_args(Language)}


def _preloads(files: dict[str, bytes]) -> bytes:
    """Links to all that the first view imports, or a browser would find it one level at a time."""
    modules = list(_FIRST_MODULES)
    for module in modules:  # it grows as it is read
        for relative in _MODULE_IMPORT.findall(files[module]):
            path = posixpath.normpath(f"{module}/../{relative.decode()}")
            if path not in modules:
                modules.append(path)
    return "".join(f'<link rel="modulepreload" href="{path}" />' for path in modules).encode()


def _words(language: Language) -> bytes:
    catalogues = {area: catalogue(language, area) for area in _AREAS}
    return json.dumps(catalogues, ensure_ascii=False).encode()


@cache
def _headers() -> dict[str, str]:
    (import_map,) = _IMPORT_MAP.findall(_files()["index.html"])
    policy = [
        "default-src 'none'",
        f"script-src 'self' 'sha256-{_digest(import_map)}'",
        "style-src 'self'",
        "img-src 'self'",
        "connect-src 'self'",
        "base-uri 'none'",
        "form-action 'none'",
        "frame-ancestors 'self'",
        # With no policy allowed, no string can become markup or code.
        "require-trusted-types-for 'script'",
        "trusted-types 'none'",
    ]
    return {
        "Cache-Control": "no-cache",
        "Content-Security-Policy": "; ".join(policy),
        "Cross-Origin-Resource-Policy": "same-origin",
        "Referrer-Policy": "same-origin",
        "X-Content-Type-Options": "nosniff",
    }


def _digest(content: bytes) -> str:
    return base64.b64encode(hashlib.sha256(content).digest()).decode()
