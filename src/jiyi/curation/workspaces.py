"""The owner's view of workspaces, and moving one's memory to another."""

from pathlib import Path

import numpy as np

from jiyi.clock import from_micros, to_micros
from jiyi.curation.caller import Caller
from jiyi.errors import InvalidInputError, NotFoundError
from jiyi.mind.mind import Mind
from jiyi.mind.minds import decide
from jiyi.mind.places import Move, strictest
from jiyi.paths import local_path
from jiyi.results.review import WorkspaceSummary
from jiyi.store.decisions import Decision
from jiyi.workspaces import Workspace, is_within


def summarise(mind: Mind) -> list[WorkspaceSummary]:
    """Those that have memory or a mode, last used first."""
    index = mind.index
    place = index.place[: index.size][index.openings()]
    counts = np.bincount(place["workspace"], minlength=len(index.workspaces))
    latest = np.full(len(counts), np.iinfo(np.int64).min)
    np.maximum.at(latest, place["workspace"], place["at"])
    used = {key: number for key, number in index.workspaces.items() if key and counts[number]}
    keys = sorted(used, key=lambda key: latest[used[key]], reverse=True)
    return [
        WorkspaceSummary(
            workspace=key,
            mode=mind.places.mode_of(key),
            records=int(counts[used[key]]) if key in used else 0,
            last_used=from_micros(int(latest[used[key]])).astimezone() if key in used else None,
            exists=not Path(key).is_absolute() or local_path(key).is_dir(),
        )
        for key in dict.fromkeys([*keys, *mind.places.modes])
    ]


def move(caller: Caller, source: Workspace, target: Workspace) -> None:
    mind, at = caller.mind, to_micros(caller.viewpoint.at)
    old, new = _key_with_memory(mind, source), mind.places.key_for(target)
    if is_within(new, old):
        raise InvalidInputError("errors.move_into_itself", source=old)
    places, moving = mind.places, Move(old, new, at)
    left = [key for key in places.modes if is_within(key, old)]
    modes = {moving.key(key): places.modes[key] for key in left}
    if places.seal_of(old) not in (None, places.seal_of(new)) and modes.get(new) != "off":
        modes[new] = "sealed"  # a move must not be a way out
    stricter = {key: strictest([mode, places.mode_of(key)]) for key, mode in modes.items()}
    decide(
        caller.connection,
        mind,
        *(Decision("workspace", key, mode, at) for key, mode in stricter.items()),
        Decision("moved", old, new, at),
    )


def _key_with_memory(mind: Mind, source: Workspace) -> str:
    used = [each.workspace for each in summarise(mind) if each.records]
    for folder in (source.folder, source.named):
        if any(is_within(key, folder) for key in used):
            return folder
    raise NotFoundError("errors.no_workspace", workspace=source.folder)
