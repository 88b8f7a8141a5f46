"""What the readers of all formats share: the owner's options, and a place for complaints."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

from pydantic import ValidationError

from jiyi.capture.drafts import message_id
from jiyi.errors import InvalidInputError, describe_invalid
from jiyi.locales import say

T = TypeVar("T")
R = TypeVar("R")
Json = dict[str, Any]
DateOrder = Literal["dmy", "mdy", "ymd"]

_MOST_NAMED = 10
#: What reading data of another shape than the expected one raises.
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError)


class UnusableError(ValueError):
    """One line or record cannot be used, for a reason that is worded for people."""


@dataclass
class Reading:
    user: str
    #: For each of Jiyi's names, the source's.
    mapping: Mapping[str, str] = field(default_factory=dict)
    dates: DateOrder | None = None
    encoding: str | None = None
    skip_bad: bool = False
    #: Set by an export that holds one workspace.
    workspace: str | None = None
    #: Set by a model's export, which holds facts but not their messages.
    is_excerpt: bool = False
    skipped: int = 0
    _remarks: list[str] = field(default_factory=list)
    _left_out: Counter[str] = field(default_factory=Counter)

    def id_for(self, session: str, ref: str) -> str:
        return message_id(self.user, session, ref)

    def each(
        self,
        name: str,
        unit: str,
        parts: Iterable[tuple[object, T]],
        read: Callable[[T], Iterable[R]],
    ) -> Iterator[R]:
        """Read the numbered `parts` of the file `name`. `unit` is the key of a part's name."""
        for number, part in parts:
            try:
                found = list(read(part))
            except _MALFORMED as error:
                self.complain(say(unit, name=name, number=number), _cause_of(error))
            else:
                yield from found

    def complain(self, place: str, cause: str) -> None:
        if not self.skip_bad:
            raise InvalidInputError("exchange.bad_part", place=place, cause=cause) from None
        self.skipped += 1
        if self.skipped <= _MOST_NAMED:
            self.remark(say("exchange.skipped", place=place, cause=cause))

    def remark(self, note: str) -> None:
        self._remarks.append(note)

    def count(self, key: str, number: int = 1) -> None:
        """Count towards the note that has this key."""
        self._left_out[key] += number

    def notes(self) -> list[str]:
        counts = self._left_out + Counter({"exchange.more_skipped": self.skipped - _MOST_NAMED})
        return self._remarks + [say(key, count=count) for key, count in counts.items()]


def _cause_of(error: Exception) -> str:
    """Values stay out of it: they may hold a secret."""
    if isinstance(error, UnusableError):
        return str(error)
    if isinstance(error, ValidationError):
        return say("exchange.invalid", cause=describe_invalid(error).removeprefix(": "))
    if isinstance(error, KeyError):
        return say("exchange.field_missing", field=error.args[0])
    return say("exchange.unexpected_shape")
