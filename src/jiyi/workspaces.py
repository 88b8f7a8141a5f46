"""Which workspace a folder belongs to, and whose memory reaches it."""

import os
import sys
import unicodedata
from dataclasses import dataclass
from pathlib import Path, PurePosixPath, PureWindowsPath

from jiyi.paths import as_typed, local_path

_IGNORES_CASE = sys.platform in ("win32", "darwin")


@dataclass(frozen=True, slots=True)
class Workspace:
    #: What is said here is filed under this key.
    key: str
    #: The keys whose memory reaches here: this workspace and the folders above it.
    reached_by: frozenset[str]
    #: The key of the folder itself, which may lie deep in its repository or in a linked work tree.
    folder: str

    @property
    def named(self) -> str:
        """What the owner means by naming it. A folder that is not there is not its repository."""
        return self.key if local_path(self.folder).is_dir() else self.folder


def locate(folder: str | None) -> Workspace | None:
    """The workspace of `folder`. Anything but a path of this machine is a client's own key."""
    if not folder:
        return None
    if Path(folder).is_absolute():
        start = Path(os.path.realpath(local_path(folder)))  # `resolve` fails on a loop of links
        keys = [_local_key(_main_work_tree(start) or start), _local_key(start)]
    elif PureWindowsPath(folder).drive:
        keys = [PureWindowsPath(folder).as_posix().lower()]
    else:
        keys = [PurePosixPath(folder).as_posix()]
    reached_by = frozenset(above for key in keys for above in lineage(key))
    return Workspace(keys[0], reached_by, keys[-1])


def lineage(key: str) -> list[str]:
    """The keys of the folders above, and then the key itself."""
    above = [key[:cut] for cut, character in enumerate(key) if character == "/" and cut]
    return [*above, key]


def is_within(key: str, folder: str) -> bool:
    return key.startswith(folder) and key[len(folder) : len(folder) + 1] in ("", "/")


def _main_work_tree(start: Path) -> Path | None:
    home = Path.home().resolve()
    try:
        for folder in (start, *start.parents):
            # A repository of dotfiles must not make all of the user's projects one.
            if folder != home and (folder / ".git").exists():
                main = _main_of(folder)
                return folder if main == home else main
    except (OSError, ValueError):  # a folder that cannot be inspected stands for itself
        pass
    return None


def _main_of(work_tree: Path) -> Path:
    marker = work_tree / ".git"
    if marker.is_dir():
        return work_tree
    pointer = os.fsdecode(marker.read_bytes()).removeprefix("gitdir:")
    git_folder = (work_tree / pointer.strip()).resolve()
    if git_folder.parent.name != "worktrees":  # a submodule is a repository of its own
        return work_tree
    common = git_folder.parent.parent
    return common.parent if common.name == ".git" else common


def _local_key(folder: Path) -> str:
    key = unicodedata.normalize("NFC", as_typed(folder.as_posix()))
    return key.lower() if _IGNORES_CASE else key
