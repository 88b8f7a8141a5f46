"""Hindsight's REST API, as far as the bridge uses it."""

import time
from collections.abc import Iterator, Sequence
from http import HTTPStatus
from typing import Any, Generic, TypeVar
from urllib.parse import quote

import httpx
from pydantic import BaseModel, ValidationError

from jiyi.exchange.hindsight.forms import TAG, Document, Named, Unit
from jiyi.exchange.hindsight.links import BridgeError, Link
from jiyi.network import client_for

_SECONDS = 60
#: Hindsight may have a language model read each document before it answers.
_SECONDS_TO_RETAIN = 300
_SECONDS_TO_CONNECT = 10
_ATTEMPTS, _LONGEST_WAIT_SECONDS = 3, 5
_PAGE = 200
_REFUSALS = {401: "bridge.unauthorised", 403: "bridge.unauthorised", 429: "bridge.rate_limited"}


Item = TypeVar("Item", bound=Named)
Reply = TypeVar("Reply", bound=BaseModel)


class _Page(BaseModel, Generic[Item]):
    items: list[Item]
    total: int


class _Banks(BaseModel):
    banks: list[Any]


class _Recalled(BaseModel):
    results: list[Unit]


class _Retained(BaseModel):
    success: bool


class _MissingError(BridgeError):
    """The server has answered 404."""


class Client:
    def __init__(self, link: Link, token: str) -> None:
        self._names = {"address": link.address, "bank": link.bank}
        self._banks = f"{link.address}/v1/default/banks"
        self._bank = f"{self._banks}/{quote(link.bank, safe='')}"
        try:
            self._http = client_for(link.address, _SECONDS)
        except (httpx.InvalidURL, ValueError, OSError) as error:
            cause = type(error).__name__  # a proxy's address may hold a password
            raise BridgeError("bridge.unreachable", cause=cause, **self._names) from None
        if token:
            self._http.headers["Authorization"] = f"Bearer {token}"

    def close(self) -> None:
        self._http.close()

    def greet(self) -> None:
        """Afterwards, a 404 means that a bank or a document is missing, and not the service."""
        try:
            self._read(_Banks, self._request("GET", self._banks, params={"limit": 1}))
        except _MissingError:
            raise BridgeError("bridge.not_hindsight", **self._names) from None

    def our_documents(self) -> set[str]:
        try:
            return {each.id for each in self._listed(_Page[Named], "documents", tags=TAG)}
        except _MissingError:  # the first push makes the bank
            return set()

    def units(self) -> Iterator[Unit]:
        """Newest first."""
        return self._listed(_Page[Unit], "memories/list")

    def recall(self, query: str) -> list[Unit]:
        response = self._request("POST", f"{self._bank}/memories/recall", json={"query": query})
        return self._read(_Recalled, response).results

    def retain(self, documents: Sequence[Document]) -> None:
        """Not queued: a deletion could then come before the document. An id replaces its own."""
        items = [
            {
                "document_id": each.id,
                "content": each.text,
                "timestamp": each.at.isoformat(),
                "context": each.context,
                "tags": [TAG],
            }
            for each in documents
        ]
        body = {"items": items, "async": False}
        response = self._request("POST", f"{self._bank}/memories", _SECONDS_TO_RETAIN, json=body)
        if not self._read(_Retained, response).success:
            raise BridgeError("bridge.failed", status=response.status_code, **self._names)

    def delete(self, document_id: str) -> bool:
        """False if it was not there."""
        try:
            self._request("DELETE", f"{self._bank}/documents/{quote(document_id, safe='')}")
        except _MissingError:
            return False
        return True

    def _listed(self, form: type[_Page[Item]], path: str, **filters: str) -> Iterator[Item]:
        """A write meanwhile shifts the pages, so an item may come twice."""
        offset = 0
        while True:
            query = {"limit": _PAGE, "offset": offset, **filters}
            page = self._read(form, self._request("GET", f"{self._bank}/{path}", params=query))
            yield from page.items
            offset += len(page.items)
            if offset >= page.total or not page.items:
                return

    def _request(
        self, method: str, url: str, seconds: float | None = None, **content: Any
    ) -> httpx.Response:
        timeout = httpx.Timeout(seconds or _SECONDS, connect=_SECONDS_TO_CONNECT)
        for attempt in range(1, _ATTEMPTS + 1):
            try:
                response = self._http.request(method, url, timeout=timeout, **content)
            except httpx.TimeoutException:
                raise BridgeError("bridge.timed_out", **self._names) from None
            except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
                cause = error if isinstance(error, httpx.ConnectError) else type(error).__name__
                raise BridgeError("bridge.unreachable", cause=cause, **self._names) from None
            wait = _wait_asked(response)
            if wait is None or attempt == _ATTEMPTS:
                break
            time.sleep(wait)
        self._raise_for(response)
        return response

    def _raise_for(self, response: httpx.Response) -> None:
        """The server's own words are left out: they may quote what was sent, token and all."""
        status = response.status_code
        if status == HTTPStatus.NOT_FOUND:
            raise _MissingError("bridge.no_bank", **self._names)
        if not response.is_success:
            key = "bridge.redirected" if response.is_redirect else "bridge.failed"
            raise BridgeError(_REFUSALS.get(status, key), status=status, **self._names)

    def _read(self, form: type[Reply], response: httpx.Response) -> Reply:
        try:
            return form.model_validate_json(response.content)
        except ValidationError:
            raise BridgeError("bridge.not_hindsight", **self._names) from None


def _wait_asked(response: httpx.Response) -> int | None:
    """The seconds after which to try again, if the server is busy and they are few."""
    if response.status_code not in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE):
        return None
    asked = response.headers.get("Retry-After", "1")
    return int(asked) if asked.isdecimal() and int(asked) <= _LONGEST_WAIT_SECONDS else None
