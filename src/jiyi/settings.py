"""Settings. Strongest first: environment, a host's configuration, `settings.json`, defaults."""

import json
import logging
import os
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from jiyi.errors import InvalidInputError, describe_invalid
from jiyi.paths import make_private_folder, write_private
from jiyi.results.records import Kind

log = logging.getLogger(__name__)

FILE_NAME = "settings.json"


SWITCHES = (
    "context", "capture", "persona", "read", "write", "distill", "dream", "projects", "due", "feed",
)  # fmt: skip
#: A kernel reads these once, when it starts.
NEED_RESTART = ("encoder",)
#: Where words may be sent or written is not a request's to say.
_OWNERS_ONLY = ("llm_url", "llm_key", "feeds", "exports_folder")


def _from_json(value: Any) -> Any:
    """The environment and the command line give text."""
    return json.loads(value) if isinstance(value, str) else value


Quotas = Annotated[dict[Kind, Annotated[int, Field(ge=0, le=100)]], BeforeValidator(_from_json)]


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    recall_items: int = Field(8, ge=0, le=50)
    recall_chars: int = Field(1400, ge=300, le=20_000)
    profile_chars: int = Field(2000, ge=300, le=20_000)
    questions_per_conversation: int = Field(6, ge=0, le=50)
    #: The most items of a kind in a recall block.
    recall_quotas: Quotas = {"digest": 3, "scene": 2, "portrait": 1}
    #: The percentage of the profile that a kind may take while another has to wait.
    profile_quotas: Quotas = {
        "identity": 35, "preference": 35, "rule": 35, "promise": 25, "debt": 15, "note": 15,
    }  # fmt: skip
    digest_min_chars: int = Field(60, ge=0, le=100_000)
    distill_every: int = Field(8, ge=1, le=64)
    distill_depth: int = Field(2, ge=1, le=3)
    llm_daily_tokens: int = Field(100_000, ge=0, le=10**9)
    llm_timeout_s: int = Field(120, ge=1, le=3000)
    llm_provider: str = ""
    llm_model: str = ""
    llm_url: str = Field("", pattern=r"^(?:https?://[!-~]+)?$")
    #: Never shown again, in any reply.
    llm_key: str = Field("", pattern=r"^[!-~]*$", exclude=True, repr=False)
    exports_folder: str = ""
    feeds: Annotated[list[str], Field(max_length=20), BeforeValidator(_from_json)] = []
    feed_days: int = Field(7, ge=1, le=90)
    context: bool = True
    capture: bool = True
    persona: bool = True
    read: bool = True
    write: bool = True
    distill: bool = True
    dream: bool = True
    projects: bool = True
    due: bool = True
    feed: bool = True
    scope: Literal["user", "session"] = "user"
    encoder: Literal["default", "minilm", "none"] = "default"
    encoder_source: str = Field("https://huggingface.co", min_length=1)
    # Read by the DSH shell.
    deadline_ms: int = Field(400, ge=50, le=10_000)
    first_deadline_ms: int = Field(5000, ge=50, le=60_000)
    auto_start: bool = True

    @cached_property
    def switched_off(self) -> list[str]:
        return [name for name in SWITCHES if not getattr(self, name)]

    def for_host(self, overrides: Mapping[str, Any] | None) -> Self:
        """These settings under a host's configuration. A bad value must not cost the turn."""
        settings = self
        for name, value in (overrides or {}).items():
            if name not in Settings.model_fields:
                log.warning("A host's setting was ignored: its name is unknown")
                continue
            if name in _OWNERS_ONLY or os.environ.get(variable_for(name)):
                continue
            try:
                settings = self.model_validate({**settings.model_dump(), name: value})
            except ValidationError as error:
                log.warning("A host's setting was ignored: %s", describe_invalid(error))
        return settings


def variable_for(name: str) -> str:
    return f"JIYI_{name.upper()}"


def load_settings(home: Path, **chosen: Any) -> Settings:
    """The settings in force for `home`. `chosen` values outrank every other source."""
    from_environment = {
        name: value
        for name in Settings.model_fields
        if (value := os.environ.get(variable_for(name)))
    }
    return _checked(home, {**read_settings_file(home), **from_environment, **chosen})


def read_settings_file(home: Path) -> dict[str, Any]:
    path = home / FILE_NAME
    try:
        values = json.loads(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError as error:
        raise InvalidInputError("errors.settings_inaccessible", path=path, cause=error) from error
    except ValueError as error:
        raise InvalidInputError("errors.settings_unreadable", path=path, cause=error) from error
    if not isinstance(values, dict):
        raise InvalidInputError("errors.settings_unreadable", path=path, cause="{…}")
    return values


def save_settings(home: Path, changes: Mapping[str, object]) -> None:
    """Check some settings and write them to the file. None restores a default."""
    values = read_settings_file(home)
    for name, value in changes.items():
        if value is None and name in values:
            del values[name]
        elif value is not None or name not in Settings.model_fields:
            values[name] = getattr(_checked(home, {name: value}), name)
    path = home / FILE_NAME
    try:
        make_private_folder(home)
        write_private(path, json.dumps(values, ensure_ascii=False, indent=2) + "\n")
    except OSError as error:
        raise InvalidInputError("errors.settings_inaccessible", path=path, cause=error) from error


def _checked(home: Path, values: Mapping[str, Any]) -> Settings:
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        cause = describe_invalid(error)
        raise InvalidInputError("errors.bad_setting", path=home / FILE_NAME, cause=cause) from None
