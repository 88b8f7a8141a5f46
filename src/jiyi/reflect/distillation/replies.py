"""What a model may answer. One bad entry costs only itself."""

import json
import re
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, OnErrorOmit, ValidationError, WrapValidator

from jiyi.arguments import Line, Text

_OPENING = re.compile(r'\{\s*["}]')
_THINKING = re.compile(r"<think>.*?</think>", re.DOTALL)
Quotes = Annotated[list[Line], Field(max_length=60)]


def _or_none(value: Any, validate: Any) -> Any:
    try:
        return validate(value)
    except ValidationError:
        return None


class FactEntry(BaseModel):
    quote: Line
    kind: Annotated[
        Literal["identity", "preference", "rule", "promise", "note"] | None, WrapValidator(_or_none)
    ] = None
    replaces: Line | None = None


class NoteEntry(BaseModel):
    quote: Line
    text: Line


class Summary(BaseModel):
    quotes: Quotes
    text: Annotated[Text, Field(max_length=2000)]


class DreamEntry(BaseModel):
    guess: Line
    basis: Line
    quotes: Quotes


class Reply(BaseModel):
    facts: list[OnErrorOmit[FactEntry]] | None = None
    notes: list[OnErrorOmit[NoteEntry]] | None = None
    scenes: list[OnErrorOmit[Summary]] | None = None
    portrait: Annotated[Summary | None, WrapValidator(_or_none)] = None
    dreams: list[OnErrorOmit[DreamEntry]] | None = None


def read_reply(text: str) -> Reply | None:
    """The JSON object in `text`, whatever fence or remarks surround it. None if there is none."""
    text = _THINKING.sub("", text)
    opening = _OPENING.search(text)
    try:
        found, _ = json.JSONDecoder().raw_decode(text, opening.start() if opening else len(text))
        reply = Reply.model_validate(found)
    except (ValueError, RecursionError):
        return None
    # An object with none of the keys is some other text's, and says nothing about these turns.
    return reply if reply.model_fields_set or not found else None
