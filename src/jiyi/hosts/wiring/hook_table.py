"""The table of hooks that both hosts read: by event, groups of handlers."""

from collections.abc import Iterator
from typing import Any

from jiyi.hosts.wiring import json_text
from jiyi.hosts.wiring.files import ConfigFile

MODULE = "jiyi.hosts.hooks"

Json = dict[str, Any]


def set_hooks(file: ConfigFile, groups: dict[str, Json]) -> None:
    """Leave these as Jiyi's only hooks: by event, a group with one handler."""
    for event, group in groups.items():
        route = next((each for each, _ in _ours(file) if each[1] == event), None)
        if route is None:
            end = len(_table(file).get(event, ()))
            file.text = json_text.put(file.text, ("hooks", event, end), group)
        elif dict(_ours(file))[route] != group["hooks"][0]:
            # In place, because Codex files its trust in a hook under the hook's position.
            file.text = json_text.put(file.text, route, group["hooks"][0])
    unmet = set(groups)
    surplus = []
    for route, _ in _ours(file):
        if route[1] not in unmet:
            surplus.append(route)
        unmet.discard(route[1])
    for route in reversed(surplus):
        is_alone = len(_table(file)[route[1]][route[2]]["hooks"]) == 1
        file.text = json_text.drop(file.text, route[:3] if is_alone else route)


def _ours(file: ConfigFile) -> Iterator[tuple[tuple[str, str, int, str, int], Json]]:
    for event, groups in _table(file).items():
        for group_place, group in enumerate(groups):
            for place, handler in enumerate(group.get("hooks", ())):
                if MODULE in f"{handler.get('command')} {handler.get('args')}":
                    yield ("hooks", event, group_place, "hooks", place), handler


def _table(file: ConfigFile) -> dict[str, list[Json]]:
    table = file.as_json().get("hooks", {})
    if not isinstance(table, dict) or not all(map(_are_groups, table.values())):
        raise file.unusual()
    return table


def _are_groups(groups: Any) -> bool:
    return _are_objects(groups) and all(_are_objects(each.get("hooks", [])) for each in groups)


def _are_objects(values: Any) -> bool:
    return isinstance(values, list) and all(isinstance(each, dict) for each in values)
