"""Jiyi's npm package in DSH's profiles, where `dsh plugin add` puts it."""

import json
import shutil
from contextlib import suppress
from pathlib import Path

from jiyi.errors import HostError

NAME = "dsh-jiyi"
MANIFEST = "package.json"


def installed(dsh_home: Path) -> dict[Path, str]:
    """The folder of each profile that has the package, with its version there."""
    found = {}
    for manifest in sorted(dsh_home.glob(f"profiles/*/{MANIFEST}")):
        with suppress(OSError, ValueError, LookupError, TypeError):  # DSH cannot load it either
            if NAME in json.loads(manifest.read_bytes())["dsh"]["profile"]["bundles"]:
                found[manifest.parent] = version_in(_folder(manifest.parent))
    return found


def version_in(folder: Path) -> str:
    """Empty if the folder holds no package."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        return str(json.loads((folder / MANIFEST).read_bytes())["version"])
    return ""


def manifest_without(profile: Path) -> bytes:
    """The profile's manifest as `dsh plugin remove` would leave it, which needs pnpm."""
    try:
        manifest = json.loads((profile / MANIFEST).read_bytes())
        manifest["dsh"]["profile"]["bundles"].remove(NAME)
        manifest.get("dependencies", {}).pop(NAME, None)
    except AttributeError as error:
        raise HostError("dsh.manifest_invalid", path=profile / MANIFEST) from error
    return json.dumps(manifest, indent=2, ensure_ascii=False).encode() + b"\n"


def delete(profile: Path) -> None:
    """What a link leads to is the user's, or pnpm's, and stays."""
    folder = _folder(profile)
    if folder.resolve() != folder.parent.resolve() / NAME:
        folder.unlink()
    elif folder.exists():
        shutil.rmtree(folder)


def _folder(profile: Path) -> Path:
    return profile / "node_modules" / NAME
