"""Which of a source's decisions and uses apply here."""

import re
from collections.abc import Iterable, Mapping
from typing import get_args

from jiyi.mind.places import Mode, Places
from jiyi.store.decisions import Decision
from jiyi.store.uses import Use

_ID = re.compile(r"[0-9a-f]{16}")
#: Of these, the last one on a subject holds. All others add up.
_SETTINGS = ("mark", "answer", "review", "concern", "workspace", "paused")


def renamed(text: str, aliases: Mapping[str, str]) -> str:
    """`text`, naming each record by the id that it has here."""
    return _ID.sub(lambda found: aliases.get(found[0], found[0]), text) if aliases else text


def new_decisions(
    incoming: Iterable[Decision], here: list[Decision], places: Places
) -> list[Decision]:
    """None overrules a later one that was made here, and none opens a folder that is closed."""
    known = set(here)
    latest = {_matter_of(each): each.at for each in sorted(here, key=lambda each: each.at)}
    latest.pop(None, None)
    return [
        decision
        for decision in incoming
        if decision not in known and decision.at >= latest.get(_matter_of(decision), decision.at)
        if not (decision.kind == "workspace" and _would_open(decision, places))
    ]


def new_uses(incoming: Mapping[str, Use], here: Mapping[str, Use]) -> dict[str, Use]:
    """What has to be added for each count to be the higher of the two."""
    lacking = {}
    for record, use in incoming.items():
        known = here.get(record, Use(0, 0))
        if use.times > known.times:
            lacking[record] = Use(use.times - known.times, use.last_at)
    return lacking


def _matter_of(decision: Decision) -> tuple[str, str] | None:
    if decision.kind == "archived":
        return "archived", decision.choice
    if decision.kind == "unarchived":
        return "archived", decision.subject
    return (decision.kind, decision.subject) if decision.kind in _SETTINGS else None


def _would_open(decision: Decision, places: Places) -> bool:
    strictness = get_args(Mode).index
    return strictness(decision.choice) < strictness(places.modes.get(decision.subject, "open"))
