"""The package's set-up against a mirror on loopback, with a stand-in for uv that only reports."""

import base64
import hashlib
import io
import json
import os
import random
import subprocess
import sys
import tarfile
import threading
import zipfile
from contextlib import suppress

import pytest

from tests.support import PATIENCE, eventually, local_server

TAGS = ("win_amd64", "macosx_11_0_arm64", "macosx_10_12_x86_64", "manylinux_2_17_aarch64")
TAGS += ("manylinux_2_17_x86_64",)
UV = f"""#!{sys.executable}
import os, sys
sys.exit(f"error: index {{os.getenv('UV_DEFAULT_INDEX')}}, key {{os.getenv('DEEPSEEK_API_KEY')}}")
"""


class Mirror:
    def __init__(self):
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as wheel:
            wheel.writestr("uv/padding", random.Random(0).randbytes(20_000))
            wheel.writestr("uv-1.0.data/scripts/uv", UV)
            wheel.writestr("uv-1.0.data/scripts/uvx", "")
        self.wheel = content.getvalue()
        self.version = "1.0"
        self.requests = []
        #: While it is clear, a download stops halfway.
        self.flowing = threading.Event()
        self.flowing.set()

    def answer(self, handler):
        self.requests.append(handler)
        names = [f"uv-{self.version}-py3-none-{tag}.whl" for tag in TAGS]
        page = "".join(f'<a href="../../files/{name}#sha256=0">{name}</a>' for name in names)
        start = int(handler.headers.get("Range", "bytes=0-")[6:-1])
        body = page.encode() if handler.path == "/simple/uv/" else self.wheel[start:]
        handler.send_response(206 if start else 200)
        handler.send_header("Content-Length", str(len(body)))
        handler.end_headers()
        with suppress(ConnectionError):
            handler.wfile.write(body[:10_000])
            if len(body) > 10_000 and self.flowing.wait(PATIENCE):
                handler.wfile.write(body[10_000:])


@pytest.fixture
def mirror():
    served = Mirror()
    with local_server(served.answer) as url:
        served.index = f"{url}/simple"
        yield served


@pytest.fixture
def start(archive, mirror, tmp_path, monkeypatch):
    """Starts the package's `jiyi` command, with the mirror in pip's configuration."""
    for name in [name for name in os.environ if name.startswith(("UV_", "PIP_"))]:
        monkeypatch.delenv(name)
    with tarfile.open(archive) as packed:
        packed.extractall(tmp_path, filter="data")
    setup = tmp_path / "package" / "setup"
    pins = json.loads((setup / "pins.json").read_bytes())
    pins["uv"] = {"version": "1.0", "hashes": [hashlib.sha256(mirror.wheel).hexdigest()]}
    (setup / "pins.json").write_text(json.dumps(pins | {"index": mirror.index}))
    monkeypatch.setenv("UV_CONFIG_FILE", str(tmp_path / "uv.toml"))
    monkeypatch.setenv("PIP_CONFIG_FILE", str(tmp_path / "pip.conf"))
    monkeypatch.setenv("DEEPSEEK_API_KEY", "fake-key")
    (tmp_path / "pip.conf").write_text(f"[global]\nindex-url = {mirror.index}\n")
    command = ["node", setup / "cli.js", "--version"]
    return lambda: subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8")


def failure(process):
    _, said = process.communicate(timeout=PATIENCE)
    assert process.returncode == 1
    return said


def test_pips_mirror_and_its_password_serve_uv_too_but_dshs_key_does_not(start, mirror, tmp_path):
    index = mirror.index.replace("//", "//ann:p%40ss@")
    text = f"\ufeff[global]\r\nindex-url = {mirror.index}\r\n[install]\r\nindex_url: {index}\r\n"
    (tmp_path / "pip.conf").write_bytes(text.encode())
    said = failure(start())
    assert "UV_PYTHON_INSTALL_MIRROR" in said
    assert f"index {index}, key None" in said
    signature = f"Basic {base64.b64encode(b'ann:p@ss').decode()}"
    assert [each.headers["Authorization"] for each in mirror.requests] == [signature] * 2


@pytest.mark.parametrize(
    "text", ['index-url = "{}"  # mine', "[[index]]\nurl = '{}/'\ndefault = true"]
)
def test_uvs_own_mirror_outranks_pips(start, mirror, tmp_path, text):
    (tmp_path / "pip.conf").write_text(f"[global]\nindex-url = {mirror.index}/of-pip\n")
    (tmp_path / "uv.toml").write_text(text.format(mirror.index))
    assert "index None" in failure(start())
    assert mirror.requests[0].path == "/simple/uv/"


def test_a_download_that_does_not_match_is_neither_run_nor_kept(start, mirror, tmp_path):
    sound, mirror.wheel = mirror.wheel, mirror.wheel + b"!"
    assert "does not match its published hash" in failure(start())
    assert not any(tmp_path.glob("cache/.jiyi-runtime/uv-*/*"))
    mirror.wheel = sound
    assert "uv says" in failure(start())


def test_a_mirror_that_lags_is_named_in_the_users_language(start, mirror, monkeypatch):
    mirror.version = "0.9"
    monkeypatch.setenv("JIYI_LANGUAGE", "zh")
    assert "镜像源里没有 uv 1.0" in failure(start())


def test_those_who_wait_take_over_from_a_killed_set_up_where_it_stopped(start, mirror, tmp_path):
    mirror.flowing.clear()
    with start() as first:
        eventually(lambda: [x for x in tmp_path.glob("cache/*/uv-*/*.whl") if x.stat().st_size])
        waiting = [start() for _ in range(3)]
        assert all("Downloading the installer" in each.stderr.readline() for each in waiting)
        first.kill()
    mirror.flowing.set()
    assert all("uv says" in failure(each) for each in waiting)
    downloads = [each for each in mirror.requests if each.path.endswith(".whl")]
    assert [each.headers["Range"] for each in downloads] == [None, "bytes=10000-"]
