"""Build the npm package with all that its set-up would download, for a machine with no network.

Run it as `python scripts/dev.py pack-offline`, on any system.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import unquote, urlsplit

import httpx
from pack_plugin import ROOT, libraries, packing, uv, uv_requirement

from jiyi import __version__
from jiyi.encoder.catalogue import MODELS
from jiyi.encoder.download import download
from jiyi.hosts.dsh.packages import NAME
from jiyi.network import client_for
from jiyi.paths import default_home
from jiyi.settings import load_settings

PYTHON = "3.12"
#: For each system: its name for uv's resolver, its name in uv's Pythons, and its wheels' tags.
SYSTEMS = {
    "windows-x64": ("x86_64-pc-windows-msvc", "windows-x86_64-none", ["win_amd64"]),
    "linux-x64": (
        "x86_64-manylinux_2_28",
        "linux-x86_64-gnu",
        ["manylinux2014_x86_64", *(f"manylinux_2_{minor}_x86_64" for minor in range(17, 29))],
    ),
}


def add_wheels(folder: Path, requirements: str, tags: list[str]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        listing = Path(scratch, "requirements.txt")
        listing.write_text(requirements + uv_requirement(), encoding="utf-8")
        pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--require-hashes"]
        target = [f"--python-version={PYTHON}", *(f"--platform={tag}" for tag in tags)]
        subprocess.run([*pip, *target, "--dest", folder, "-r", listing], check=True)


def add_python(mirror: Path, kind: str) -> None:
    """Laid out as a mirror, from which uv installs it and checks it against its own hash."""
    listing = ("python", "list", "--only-downloads", "--all-platforms", "--all-arches")
    url = json.loads(uv(*listing, "--output-format", "json", f"cpython-{PYTHON}-{kind}"))[0]["url"]
    release, name = unquote(urlsplit(url).path).split("/")[-2:]
    (mirror / release).mkdir(parents=True)
    with client_for(url, httpx.Timeout(60)) as client:
        archive = client.get(url, follow_redirects=True).raise_for_status()
    (mirror / release / name).write_bytes(archive.content)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "dist")
    parser.add_argument("--system", choices=SYSTEMS, default="windows-x64")
    chosen = parser.parse_args()
    platform, kind, tags = SYSTEMS[chosen.system]
    requirements = libraries("--python-platform", platform, "--python-version", PYTHON)
    target = chosen.folder / f"{NAME}-{__version__}-{chosen.system}-offline.tgz"
    with packing(target, PYTHON, requirements) as package:
        offline = package / "setup" / "offline"
        add_python(offline / "python", kind)
        add_wheels(offline / "wheels", requirements, tags)
        source = load_settings(default_home()).encoder_source
        download(MODELS["default"], source, offline / "encoder", lambda _: None)
    print(target)


if __name__ == "__main__":
    main()
