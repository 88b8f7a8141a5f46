"""Reading and replacing the files of a host, which belong to the user."""

import os
import shutil
from pathlib import Path


def content_of(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None


def write_in_place(path: Path, data: bytes) -> None:
    """Replace a file in one step, keeping its permissions and any link that leads to it."""
    if content_of(path) == data:
        return  # a running host reloads on every write
    target = path.resolve()
    draft = target.with_name(f"{target.name}.{os.getpid()}.tmp")
    try:
        draft.touch()
        if target.exists():
            shutil.copymode(target, draft)
        draft.write_bytes(data)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
