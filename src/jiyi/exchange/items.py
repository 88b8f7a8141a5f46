"""What every source is read into. These are also the lines of Jiyi's own export."""

from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, Field

from jiyi.arguments import Folder, Moment, Name, Tag, Text
from jiyi.capture.secrets import redact
from jiyi.store.decisions import DecisionKind
from jiyi.store.messages import RecordKind, Role

#: Of the export format. It grows only when an older Jiyi would misread a file.
VERSION = 1
#: The `size` of a tombstone whose source does not say how long the message was.
UNKNOWN_SIZE = 1

Id = Annotated[str, Field(pattern=r"^[0-9a-f]{16}$")]
Place = Annotated[int, Field(ge=0, lt=2**31)]


class Cite(NamedTuple):
    """Characters of the record that has this id."""

    id: Id
    start: Place
    end: Place


class Ordered(BaseModel):
    #: They are stored in this order, whatever that of the file. Those without one come last.
    order: int = 2**63


class Record(Ordered):
    type: Literal["record"] = "record"
    #: Where a source has none, it is made of the record itself.
    id: Id | None = None
    kind: RecordKind = "message"
    at: Moment
    role: Role = "user"
    session: Annotated[Text, Field(max_length=1024)] = ""
    workspace: Folder | None = None
    speaker: Name | None = None
    ref: Name | None = None
    tags: Annotated[list[Tag], Field(max_length=16)] = []
    confined: bool = False
    partial: bool = False
    detail: dict[str, Any] | None = None
    cites: list[Cite] = []
    text: Text
    #: False if `at` is only the time of its file.
    is_dated: bool = True
    #: A record of which this is a mere part, and which therefore stands for it where it is known.
    part_of: Id | None = None


class Tombstone(BaseModel):
    type: Literal["tombstone"] = "tombstone"
    id: Id
    kind: RecordKind = "message"
    at: Moment
    role: Role = "user"
    #: In bytes, of what was forgotten. It is 0 for what was never kept.
    size: Annotated[int, Field(ge=0, le=2**21)] = UNKNOWN_SIZE
    #: The session in which it was said off the record.
    off_record_in: Name | None = None


class Ruling(Ordered):
    type: Literal["decision"] = "decision"
    kind: DecisionKind
    subject: Folder
    choice: Folder = ""
    at: Moment


class Usage(BaseModel):
    type: Literal["use"] = "use"
    record: Name
    times: Place
    at: Moment


Item = Record | Tombstone | Ruling | Usage


def masked(label: str) -> str:
    return redact(label, session="", known=frozenset()).text
