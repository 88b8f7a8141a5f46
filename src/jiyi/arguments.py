"""The types of the operations' arguments, with their limits."""

import re
from collections.abc import Mapping
from datetime import date, datetime
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

OWNER = "owner"
DEFAULT_SESSION = "default"
MOST_PER_REQUEST = 1000

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_NEVER_EMPTY = ("ref", "speaker", "due", "cursor", "quote", "kind")


def _storable(value: Any) -> Any:
    # Half an emoji, cut by a client, is no reason to lose the message.
    return _UNSTORABLE.sub("\ufffd", value) if isinstance(value, str) else value


def _iso_8601(value: Any) -> Any:
    # Pydantic would read 2024, or "20240612", as seconds since 1970.
    if isinstance(value, date):
        return value
    try:
        return datetime.fromisoformat(value)
    except (ValueError, TypeError):
        raise ValueError("write the time as 2024-06-12 or 2024-06-12T09:30:00+08:00") from None


def _with_zone(moment: datetime) -> datetime:
    if not 1900 <= moment.year <= 2999:
        raise ValueError("the year must be between 1900 and 2999")
    if moment.tzinfo:
        return moment
    # Windows has no local time zone for dates before 1970.
    local = moment.replace(year=max(moment.year, 1972)).astimezone()
    return moment.replace(tzinfo=local.tzinfo)


Text = Annotated[str, BeforeValidator(_storable)]
Name = Annotated[str, Field(min_length=1, max_length=512), BeforeValidator(_storable)]
Tag = Annotated[str, Field(pattern=r"^[^\n]{1,64}$"), BeforeValidator(_storable)]
Folder = Annotated[str, Field(max_length=4096), BeforeValidator(_storable)]
#: Its offset is the speaker's time zone. Without one it is this machine's local time.
Moment = Annotated[datetime, BeforeValidator(_iso_8601), AfterValidator(_with_zone)]
Ids = Annotated[list[Name], Field(max_length=10 * MOST_PER_REQUEST)]
#: A fact, or one field of a project or a judgement.
Line = Annotated[str, Field(max_length=400), BeforeValidator(_storable)]
ProjectLine = Annotated[str, Field(max_length=200), BeforeValidator(_storable)]
Offset = Annotated[int, Field(ge=0, le=2**31)]
HostSettings = dict[str, Any] | None
Limit = Annotated[int, Field(ge=1, le=MOST_PER_REQUEST)]


def without_blanks(arguments: Any) -> Any:
    """Clients send null, or an empty name, for what they do not have. Both mean the default."""
    if not isinstance(arguments, Mapping):
        return arguments
    return {
        name: value
        for name, value in arguments.items()
        if value is not None and not (name in _NEVER_EMPTY and value == "")
    }


class Fork(BaseModel):
    """The conversation that a session was forked from, and the time of the last thing it took."""

    model_config = ConfigDict(extra="forbid")

    session: Name
    until: Moment


class Agent(BaseModel):
    """A model that is calling, as its host describes it. It sees what reaches its conversation."""

    model_config = ConfigDict(extra="forbid")

    session: Name = DEFAULT_SESSION
    workspace: Folder | None = None
    #: The refs of the user's messages in the turn under way. By default, the session's last.
    said: Ids | None = None
    #: The ids of the items in blocks that it can still see.
    seen: Ids = []
    #: It runs under `scope = "session"`.
    confined: bool = False
    #: The owner has let it look into other workspaces, apart from sealed ones.
    wide: bool = False

    _without_blanks = model_validator(mode="before")(without_blanks)


class Origin(BaseModel):
    """Names a message as its host knows it."""

    model_config = ConfigDict(extra="forbid")

    session: Name
    ref: Name


class Ending(BaseModel):
    """Says that a reply ends its turn, which is then digested, and what the turn did."""

    model_config = ConfigDict(extra="forbid")

    tools: Annotated[list[Name], Field(max_length=50)] = []
    files: Annotated[list[Name], Field(max_length=50)] = []
    #: The host's names for the model that answered, which is the one to distil the turn.
    provider: Name | None = None
    model: Name | None = None


class Compaction(BaseModel):
    """Says that a message is a host's summary of the conversation so far."""

    model_config = ConfigDict(extra="forbid")

    #: The refs of the messages that it covers, and the ids of the items that were given there.
    covers: Ids
    given: Ids = []


Failure = Literal["cut_off", "malformed", "timeout", "rate_limited", "refused", "unreachable"]


class Answer(BaseModel):
    """What came of a call to a language model."""

    model_config = ConfigDict(extra="forbid")

    text: Text = ""
    failure: Failure | None = None
    #: In and out together, as the provider counted them.
    tokens: Annotated[int, Field(ge=0, le=10**7)] | None = None
    retry_after_s: Annotated[int, Field(ge=0, le=86_400)] = 0


class NewMessage(BaseModel):
    """Something that was said. Storing the same `ref` again in a session changes nothing."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    text: Text
    ref: Name | None = None
    session: Name = DEFAULT_SESSION
    at: Moment | None = None
    role: Literal["user", "assistant"] = "user"
    #: A name, for histories with several people. Such a message gives no facts about the user.
    speaker: Name | None = None
    workspace: Folder | None = None
    tags: Annotated[list[Tag], Field(max_length=16)] = []
    #: The client has cut it short.
    partial: bool = False
    ending: Ending | None = None
    compaction: Compaction | None = None

    _without_blanks = model_validator(mode="before")(without_blanks)
