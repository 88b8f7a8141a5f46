"""Fetch a model's files from a hub, a mirror or a folder: resumed, and checked by hash."""

import hashlib
import shutil
from collections.abc import Callable
from pathlib import Path

import httpx

from jiyi.encoder.catalogue import Model, ModelFile
from jiyi.errors import EncoderError
from jiyi.network import client_for
from jiyi.paths import local_path

#: Receives the number of bytes that are here so far.
Progress = Callable[[int], None]

_ATTEMPTS = 3
_TIMEOUT = httpx.Timeout(60, connect=15)


def download(model: Model, source: str, folder: Path, progress: Progress) -> None:
    """Complete the model's files in `folder`. What an earlier attempt left there is used."""
    finished = 0

    def report(done: int) -> None:
        progress(finished + done)

    for file in model.files:
        target = folder / file.path
        target.parent.mkdir(parents=True, exist_ok=True)
        if source.startswith(("http://", "https://")):
            url = f"{source.rstrip('/')}/{model.repository}/resolve/{model.revision}/{file.path}"
            _fetch(url, target, file.size, report)
        else:
            shutil.copyfile(local_path(source).expanduser() / file.path, target)
        _verify(file, target)
        finished += file.size
        report(0)


def _fetch(url: str, target: Path, size: int, progress: Progress) -> None:
    target.touch()
    failures = 0
    furthest = target.stat().st_size
    while target.stat().st_size < size:
        try:
            return _fetch_rest(url, target, size, progress)
        except httpx.TransportError:
            # A flaky line may drop any number of times, as long as each try gets further.
            have = target.stat().st_size
            failures = 0 if have > furthest else failures + 1
            furthest = max(furthest, have)
            if failures == _ATTEMPTS:
                raise
    return None


def _fetch_rest(url: str, target: Path, size: int, progress: Progress) -> None:
    have = target.stat().st_size
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={have}-"} if have else {})
    with (
        client_for(url, _TIMEOUT) as client,
        client.stream("GET", url, headers=headers, follow_redirects=True) as response,
    ):
        response.raise_for_status()
        resumed = response.status_code == httpx.codes.PARTIAL_CONTENT
        with target.open("ab" if resumed else "wb") as output:
            for chunk in response.iter_bytes():
                output.write(chunk)
                progress(min(output.tell(), size))
                if output.tell() > size:
                    return


def _verify(file: ModelFile, path: Path) -> None:
    with path.open("rb") as content:
        digest = hashlib.file_digest(content, "sha256").hexdigest()
    if digest != file.sha256:
        path.unlink()
        raise EncoderError("encoder.wrong_file", file=file.path)
