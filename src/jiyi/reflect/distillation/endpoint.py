"""Run a job on an OpenAI-compatible endpoint: DeepSeek, Ollama, llama.cpp."""

import json
import time

import httpx

from jiyi.arguments import Answer, Failure
from jiyi.network import client_for
from jiyi.results.reflection import Job
from jiyi.settings import Settings

_LARGEST_REPLY = 1_000_000
_LONGEST_WAIT_SECONDS = 86_400


def ask(settings: Settings, job: Job) -> Answer:
    """Never raises: whatever goes wrong is the answer."""
    url = settings.llm_url.rstrip("/").removesuffix("/chat/completions") + "/chat/completions"
    messages = [{"role": "system", "content": job.system}, {"role": "user", "content": job.prompt}]
    body = {"model": settings.llm_model, "messages": messages, "max_tokens": job.max_tokens}
    headers = {"Authorization": f"Bearer {settings.llm_key}"} if settings.llm_key else {}
    deadline = time.monotonic() + job.timeout_s
    try:
        with (
            client_for(url, job.timeout_s) as client,
            client.stream("POST", url, json=body | {"temperature": 0}, headers=headers) as response,
        ):
            if not response.is_success:
                return _refusal(response)
            data = bytearray()
            for chunk in response.iter_bytes():
                data += chunk
                # A busy provider keeps the line open with blank lines, so no single read times out.
                if time.monotonic() > deadline or len(data) > _LARGEST_REPLY:
                    return Answer(failure="cut_off" if len(data) > _LARGEST_REPLY else "timeout")
    except httpx.TimeoutException:
        return Answer(failure="timeout")
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError):
        return Answer(failure="unreachable")
    return _read(bytes(data))


def _refusal(response: httpx.Response) -> Answer:
    failure: Failure = "refused"
    if response.status_code == httpx.codes.TOO_MANY_REQUESTS:
        failure = "rate_limited"
    elif response.is_server_error:
        failure = "unreachable"
    asked = response.headers.get("retry-after", "")
    seconds = min(int(asked), _LONGEST_WAIT_SECONDS) if asked.isdecimal() else 0
    return Answer(failure=failure, retry_after_s=seconds)


def _read(data: bytes) -> Answer:
    try:
        completion = json.loads(data)
        choice = completion["choices"][0]
        return Answer(
            text=choice["message"]["content"] or "",
            failure="cut_off" if choice.get("finish_reason") == "length" else None,
            tokens=(completion.get("usage") or {}).get("total_tokens"),
        )
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return Answer(failure="malformed")
