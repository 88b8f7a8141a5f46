"""What crosses the bridge, in each direction."""

from datetime import datetime
from typing import NamedTuple

from pydantic import BaseModel

#: On all that Jiyi pushes, and on what Hindsight makes of it.
TAG = "jiyi"


class Document(NamedTuple):
    id: str
    text: str
    at: datetime
    #: Tells Hindsight's reader whose words these are.
    context: str


class Named(BaseModel):
    id: str


class Unit(Named):
    """One memory of a bank."""

    text: str
    document_id: str | None = None
    tags: list[str] | None = None
    mentioned_at: str | None = None
    date: str | None = None
    state: str | None = None


def record_of(document_id: str) -> str:
    return [*document_id.split(":"), ""][1]
