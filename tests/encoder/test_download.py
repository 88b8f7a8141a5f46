import hashlib
import random

import httpx
import pytest

from jiyi.encoder.catalogue import Model, ModelFile
from jiyi.encoder.download import download
from jiyi.encoder.provision import provision
from jiyi.errors import EncoderError
from tests.support import local_server

WEIGHTS = random.Random(1).randbytes(50_000)
FILE = ModelFile("part/weights", len(WEIGHTS), hashlib.sha256(WEIGHTS).hexdigest())
MODEL = Model("tiny", "maker/tiny", "abc123", (FILE,))


class Mirror:
    def __init__(self):
        self.content = WEIGHTS
        self.honours_range = True
        #: How many bytes it sends before the line drops, for each request in turn.
        self.drops = iter(())
        self.requests = []

    def __call__(self, handler):
        wanted = handler.headers.get("Range")
        self.requests.append(wanted)
        if handler.path != "/maker/tiny/resolve/abc123/part/weights":
            return handler.send_error(404)
        start = int(wanted[len("bytes=") : -1]) if wanted and self.honours_range else 0
        body = self.content[start:]
        handler.send_response(206 if start else 200)
        handler.send_header("Content-Length", str(len(body)))
        handler.end_headers()
        return handler.wfile.write(body[: next(self.drops, None)])


@pytest.fixture
def mirror():
    mirror = Mirror()
    with local_server(mirror) as mirror.url:
        yield mirror


@pytest.fixture
def fetch(tmp_path):
    def run(source, progress=lambda _: None):
        download(MODEL, source, tmp_path / "files", progress)
        return (tmp_path / "files" / FILE.path).read_bytes()

    return run


def failure_of(source):
    with pytest.raises(EncoderError) as failed:
        provision(MODEL, source, lambda _: None)
    assert not MODEL.folder.exists()
    return str(failed.value)


def test_a_file_is_fetched_once_with_progress(mirror, fetch):
    progress = []
    assert fetch(mirror.url + "/", progress.append) == fetch(mirror.url) == WEIGHTS
    assert mirror.requests == [None]
    assert progress == sorted(progress)
    assert progress[-1] == MODEL.size


def test_a_line_that_keeps_dropping_is_resumed(mirror, fetch):
    mirror.drops = iter([10_000] * 4)
    assert fetch(mirror.url) == WEIGHTS
    assert mirror.requests == [None, *(f"bytes={n}0000-" for n in range(1, 5))]


def test_a_later_attempt_goes_on_where_the_last_gave_up(mirror, fetch):
    mirror.drops = iter([10_000, 0, 0, 0])
    with pytest.raises(httpx.TransportError):
        fetch(mirror.url)
    assert fetch(mirror.url) == WEIGHTS
    assert mirror.requests[-1] == "bytes=10000-"


def test_a_mirror_without_ranges_starts_over(mirror, fetch):
    mirror.honours_range, mirror.drops = False, iter([10_000])
    assert fetch(mirror.url) == WEIGHTS


def test_a_mirror_without_ranges_that_keeps_dropping_is_given_up(mirror):
    mirror.honours_range, mirror.drops = False, iter([20_000, 10_000] * 20)
    assert "could not be downloaded" in failure_of(mirror.url)
    assert len(mirror.requests) < 6


@pytest.mark.parametrize("wrong", [WEIGHTS[::-1], b"<html>", WEIGHTS * 2], ids=len)
def test_a_wrong_file_is_refused_and_not_kept(mirror, wrong):
    mirror.content = wrong
    assert "part/weights does not match" in failure_of(mirror.url)
    assert not list(MODEL.folder.parent.rglob("weights"))


def test_a_folder_can_be_the_source_and_is_checked_too(tmp_path, fetch):
    original = tmp_path / "模型" / FILE.path
    original.parent.mkdir(parents=True)
    original.write_bytes(WEIGHTS)
    assert fetch(str(tmp_path / "模型")) == WEIGHTS
    original.write_bytes(b"another model")
    assert "does not match" in failure_of(str(tmp_path / "模型"))
    assert original.exists()


def test_a_failure_gives_its_cause_and_offers_a_mirror_or_a_folder(mirror):
    message = failure_of(mirror.url + "/elsewhere")
    assert "HTTP 404" in message
    assert "jiyi config set encoder_source https://" in message
    assert "jiyi config set encoder_source FOLDER" in message


def set_proxy(monkeypatch, url):
    for name in ("HTTP_PROXY", "ALL_PROXY", "http_proxy", "all_proxy"):
        monkeypatch.setenv(name, url)
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.setenv(name, "")


def test_a_mirror_on_this_machine_is_reached_without_the_proxy(mirror, fetch, monkeypatch):
    with local_server(lambda handler: handler.send_error(502)) as proxy:
        set_proxy(monkeypatch, proxy)
        assert fetch(mirror.url) == WEIGHTS


@pytest.mark.parametrize("scheme", ["socks5", "socks"])
def test_a_socks_proxy_that_is_down_is_an_ordinary_failure(mirror, monkeypatch, scheme):
    with local_server(mirror) as closed_by_now:
        set_proxy(monkeypatch, closed_by_now.replace("http", scheme))
    monkeypatch.setattr("jiyi.network.is_loopback", lambda _: False)  # as if it were far away
    assert "could not be downloaded" in failure_of(mirror.url)
