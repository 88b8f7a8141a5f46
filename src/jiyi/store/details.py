"""What a written record says about itself, beside its text. These are stored, and hold no words."""

from datetime import date
from functools import lru_cache
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict

from jiyi.facts.claims import Kind


class Detail(BaseModel):
    model_config = ConfigDict(frozen=True)

    @classmethod
    @lru_cache(maxsize=8192)
    def read(cls, stored: str | None) -> Self:
        return cls.model_validate_json(stored or "{}")

    def stored(self) -> str:
        return self.model_dump_json(exclude_defaults=True)


class Framing(Detail):
    """How a text is to be kept as a fact, where the rules make nothing of it."""

    kind: Kind = "note"
    due: date | None = None
    #: It follows the person, rather than staying in its workspace.
    personal: bool = False
    #: The fact that it takes the place of.
    replaces: str | None = None


class Quoted(Framing):
    """A clause of the user's own message."""

    start: int
    end: int
    #: The fact that the rules had already made of it.
    known: str | None = None


Action = Literal["remember", "replace", "forget", "finish", "drop"]
#: Why a proposal has to wait for the owner.
Doubt = Literal[
    "no_quote",
    "quote_not_found",
    "not_asserted",
    "value_not_in_quote",
    "quote_is_older",
    "quote_unrelated",
    "imported",
    "user_asked",
    "user_may_ask",
    "model_suggested",
]


class Proposed(Framing):
    action: Action = "remember"
    reason: Doubt
    #: What is to be forgotten, finished or dropped.
    targets: tuple[str, ...] = ()
    #: The messages in which the user asked to forget. They go with the targets.
    requests: tuple[str, ...] = ()


class Form(Detail):
    """A record whose text has one field to a line, or that is one of a numbered series."""

    number: int = 0
    fields: tuple[str, ...] = ()

    def values_in(self, text: str) -> dict[str, str]:
        return dict(zip(self.fields, text.split("\n"), strict=False))


class Built(Form):
    """A digest, a note, a scene, a portrait or a dream."""

    #: The ids of the messages or facts that it is about.
    sources: tuple[str, ...] = ()
    #: The earlier scenes or portraits that it takes the place of.
    replaces: tuple[str, ...] = ()
    #: For a digest: the host's names for the model that the turn was with.
    provider: str | None = None
    model: str | None = None
