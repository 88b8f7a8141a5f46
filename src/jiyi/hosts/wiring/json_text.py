"""Edit JSON as text, so that every byte outside the edit stays as its owner wrote it."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

#: The keys and indexes that lead to a value.
Route = Sequence[str | int]

_GAP = re.compile(r"[\s,:]*")
_MARGIN = re.compile(r"^[ \t]+", re.MULTILINE)
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    key: str | int
    start: int
    value_start: int
    end: int


def put(text: str, route: Route, value: Any) -> str:
    """Set a value, and make the containers that lead to it. An index past the end appends."""
    opening, members = _container(text, route[:0])
    for depth, key in enumerate(route):
        member = _named(members, key)
        if member is None:
            for inner in reversed(route[depth + 1 :]):
                value = [value] if isinstance(inner, int) else {inner: value}
            label = f"{json.dumps(key)}: " if isinstance(key, str) else ""
            added = _line(text, depth + 1) + label + _written(text, value, depth + 1)
            if members:
                return f"{text[: members[-1].end]},{added}{text[members[-1].end :]}"
            closing = _after_gap(text, opening + 1)
            return text[: opening + 1] + added + _line(text, depth) + text[closing:]
        if depth + 1 < len(route):
            opening, members = member.value_start, _members(text, member.value_start)
    assert member
    return text[: member.value_start] + _written(text, value, len(route)) + text[member.end :]


def drop(text: str, route: Route) -> str:
    """Remove a value, and the containers that this leaves empty."""
    opening, members = _container(text, route[:-1])
    member = _named(members, route[-1])
    assert member
    place = members.index(member)
    if place:
        return text[: members[place - 1].end] + text[member.end :]
    if len(members) > 1:
        return text[: member.start] + text[members[1].start :]
    if len(route) > 1:
        return drop(text, route[:-1])
    return text[: opening + 1] + text[_after_gap(text, member.end) :]


def _container(text: str, route: Route) -> tuple[int, list[_Member]]:
    opening = _after_gap(text, 0)
    for key in route:
        member = _named(_members(text, opening), key)
        assert member
        opening = member.value_start
    return opening, _members(text, opening)


def _members(text: str, opening: int) -> list[_Member]:
    members: list[_Member] = []
    start = _after_gap(text, opening + 1)
    while text[start] not in "}]":
        key, value_start = len(members), start
        if text[opening] == "{":
            key, key_end = _DECODER.raw_decode(text, start)
            value_start = _after_gap(text, key_end)
        end = _DECODER.raw_decode(text, value_start)[1]
        members.append(_Member(key, start, value_start, end))
        start = _after_gap(text, end)
    return members


def _named(members: list[_Member], key: str | int) -> _Member | None:
    """Of two with one key, parsers take the last."""
    return next((each for each in reversed(members) if each.key == key), None)


def _after_gap(text: str, place: int) -> int:
    gap = _GAP.match(text, place)
    assert gap
    return gap.end()


def _written(text: str, value: Any, depth: int) -> str:
    written = json.dumps(value, ensure_ascii=False, indent=_indent(text))
    return written.replace("\n", _line(text, depth))


def _line(text: str, depth: int) -> str:
    return ("\r\n" if "\r\n" in text else "\n") + _indent(text) * depth


def _indent(text: str) -> str:
    margin = _MARGIN.search(text)
    return margin[0] if margin else "  "
