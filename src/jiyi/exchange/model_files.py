"""The files that a model may write and read: it chooses no path to write, and few to read."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path

from jiyi.capture.claims import LONGEST_FACT
from jiyi.curation.caller import Caller
from jiyi.errors import InvalidInputError
from jiyi.paths import as_typed, local_path
from jiyi.settings import Settings
from jiyi.store import messages
from jiyi.workspaces import locate

_LARGEST_FILE = 1_000_000
_LIST_MARK = re.compile(r"\s*(?:[-*+•]|\d+[.)、])\s*(?:\[[ xX]\]\s*)?")


def exports_folder(home: Path, settings: Settings) -> Path:
    """Outside the data folder, of which forgetting answers for every byte."""
    if settings.exports_folder:
        return local_path(settings.exports_folder).expanduser().absolute()
    return home.with_name(f"{home.name}-exports")


def readable_path(caller: Caller, name: str, exports: Path) -> Path:
    """`name` in the workspace or the exports folder, with links followed."""
    folder = caller.agent and caller.agent.workspace
    roots = [local_path(folder)] if folder and Path(folder).is_absolute() else []
    roots = [Path(os.path.realpath(root)) for root in (*roots, exports)]
    paths = [Path(os.path.realpath(root / local_path(name))) for root in roots]
    inside = [path for path in paths if any(map(path.is_relative_to, roots))]
    allowed = [path for path in inside if not _is_sealed_off(caller, path)]
    if not allowed:
        raise InvalidInputError("errors.outside_reach", folder=exports)
    return next(filter(Path.is_file, allowed), allowed[0])


def statements_in(caller: Caller, path: Path) -> Iterator[str]:
    """The facts of an export, less those forgotten here, or else each line of a text."""
    try:
        if not path.is_file():
            raise FileNotFoundError("no such file")
        if path.stat().st_size > _LARGEST_FILE:
            raise InvalidInputError("errors.file_too_large", path=path, limit=_LARGEST_FILE)
        lines = [line for line in path.read_text(encoding="utf-8-sig").splitlines() if line.strip()]
        rows = [json.loads(line) for line in lines] if path.suffix == ".jsonl" else None
    except (OSError, ValueError) as error:
        raise InvalidInputError("errors.file_unreadable", path=path, cause=error) from error
    if rows is None:
        texts = [_LIST_MARK.sub("", line, 1) for line in lines if not line.startswith("#")]
    else:
        facts = [row for row in rows if isinstance(row, dict) and row.get("type") == "fact"]
        origins = [str(row.get("id")).partition(".")[0] for row in facts]
        erased = messages.erased(caller.connection, caller.mind.user, origins)
        texts = [
            str(row.get("text", ""))
            for row, x in zip(facts, origins, strict=True)
            if x not in erased
        ]
    return (text.strip() for text in texts if 0 < len(text.strip()) <= LONGEST_FACT)


def _is_sealed_off(caller: Caller, path: Path) -> bool:
    place, places = locate(as_typed(str(path.parent))), caller.mind.places
    seal = places.seal_of(places.key_for(place)) if place else None
    return seal is not None and seal not in caller.viewpoint.reached_by
