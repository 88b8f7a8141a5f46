"""Build the npm package that `dsh plugin add` takes. Run it as `python scripts/dev.py pack`.

It holds the shell, Jiyi's wheel, and the versions and hashes of all that its set-up downloads.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import metadata, resources
from pathlib import Path
from typing import get_args

from jiyi import __version__
from jiyi.hosts.dsh.installer import shell_files
from jiyi.hosts.dsh.packages import MANIFEST, NAME
from jiyi.hosts.dsh.patch import ROW_ID
from jiyi.locales import Language, say

ROOT = Path(__file__).resolve().parent.parent
#: The Pythons that the set-up accepts. It downloads the last of them if the machine has none.
PYTHONS = ">=3.11,<3.14"
UV = (sys.executable, "-m", "uv", "--no-python-downloads")


def uv(*arguments: object, given: str = "") -> str:
    command = [*UV, *map(str, arguments)]
    done = subprocess.run(
        command, cwd=ROOT, input=given, stdout=subprocess.PIPE, encoding="utf-8", check=False
    )
    if done.returncode:
        sys.exit(f"uv {arguments[0]} failed.")
    return done.stdout


def resolve(*arguments: object, given: str = "") -> str:
    """Requirements with their hashes, and with nothing about this machine or its mirror."""
    bare = ("--no-header", "--no-annotate", "--no-progress")
    return uv("pip", "compile", "--generate-hashes", *bare, *arguments, given=given)


def libraries(*target: str) -> str:
    return resolve("pyproject.toml", "-c", "constraints.txt", "--only-binary", ":all:", *target)


def uv_requirement() -> str:
    return resolve("-", given=f"uv=={metadata.version('uv')}")


def default_index() -> str:
    """The one that uv uses where nothing is configured, whatever is configured here."""
    command = [*UV, "pip", "compile", "-", "--no-config", "--offline"]
    plain = {name: value for name, value in os.environ.items() if not name.startswith("UV_")}
    done = subprocess.run(
        [*command, "--emit-index-url"], env=plain, input=b"", capture_output=True, check=True
    )
    return re.findall(r"^--index-url (\S+)", done.stdout.decode(), re.MULTILINE)[0]


def write_json(path: Path, value: object) -> None:
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(json.dumps(value, indent=2, ensure_ascii=False).encode() + b"\n")


def add_shell(package: Path) -> None:
    for name, content in shell_files().items():
        (package / name).write_bytes(content)
    setup = resources.files("jiyi.hosts.dsh") / "plugin" / "setup"
    shutil.copytree(str(setup), package / "setup", ignore=shutil.ignore_patterns("__pycache__"))
    (package / "setup" / "cli.js").chmod(0o755)
    shutil.copy(ROOT / "LICENSE", package)


def add_manifest(package: Path) -> None:
    manifest = json.loads((package / MANIFEST).read_bytes())
    manifest["engines"] = {"dsh": ">=0.2.1-0"}
    manifest["bin"] = {"jiyi": "setup/cli.js"}
    manifest["exports"] |= {
        "./icon": "./setup/icon.svg",
        "./locale/*": "./locale/*",
        f"./{MANIFEST}": f"./{MANIFEST}",
    }
    manifest["dsh"]["bundle"] = {"patch": "./cordis.patch.yml"}
    write_json(package / MANIFEST, manifest)
    # The id is that of `jiyi install dsh`'s row, and DSH loads one row for each id.
    write_json(package / "cordis.patch.yml", [{"insert": [{"id": ROW_ID, "name": NAME}]}])
    for language in get_args(Language):
        meta = {key: say(f"dsh.{key}", language) for key in ("title", "description")}
        write_json(package / "locale" / f"{language}.json", {"meta": meta})


def add_runtime(setup: Path, pythons: str, requirements: str) -> None:
    uv("build", "--wheel", "--quiet", "--no-create-gitignore", "--out-dir", setup)
    (setup / "requirements.txt").write_text(requirements, encoding="utf-8")
    hashes = re.findall(r"sha256:(\w+)", uv_requirement())
    pins = {
        "wheel": next(setup.glob("*.whl")).name,
        "python": pythons,
        "index": default_index(),
        "uv": {"version": metadata.version("uv"), "hashes": hashes},
    }
    write_json(setup / "pins.json", pins)


@contextmanager
def packing(target: Path, pythons: str, requirements: str) -> Iterator[Path]:
    """The package's folder, which is archived as `target` after the block."""
    with tempfile.TemporaryDirectory(prefix="jiyi-plugin-") as folder:
        package = Path(folder, "package")
        package.mkdir()
        add_shell(package)
        add_manifest(package)
        add_runtime(package / "setup", pythons, requirements)
        yield package
        target.parent.mkdir(parents=True, exist_ok=True)
        with tarfile.open(target, "w:gz", compresslevel=6) as archive:
            archive.add(package, "package", filter=anonymous)


def anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
    return member


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "dist")
    target = parser.parse_args().folder / f"{NAME}-{__version__}.tgz"
    with packing(target, PYTHONS, libraries("--universal", "--python-version", "3.11")):
        pass
    print(target)


if __name__ == "__main__":
    main()
