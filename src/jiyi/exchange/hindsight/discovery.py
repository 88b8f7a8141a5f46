"""The address and the bank that Hindsight's coding-agents integration is set to use under DSH."""

import json
import os
import re
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic.alias_generators import to_camel

from jiyi.errors import InvalidInputError, describe_invalid
from jiyi.exchange.hindsight.links import Address, Token
from jiyi.paths import local_path
from jiyi.workspaces import Workspace, is_within, locate

_HARNESS = "dsh"
#: Where that integration goes if its file names no address.
_CLOUD = "https://api.hindsight.vectorize.io"


class _Server(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel)

    server_mode: str = ""
    api_url: Address = _CLOUD
    api_port: int = 9077
    api_token: Token = Field("", repr=False)

    @property
    def address(self) -> str:
        return f"http://127.0.0.1:{self.api_port}" if self.server_mode == "daemon" else self.api_url


class _BankOverrides(_Server):
    bank: str = ""


class _Configuration(_Server):
    bank_id: str = ""
    dynamic_bank_id: bool | None = None
    bank_id_template: str = "coding-agent::{gitProject}"
    map_path_to_bank: dict[str, str] = {}
    resolve_worktrees: bool = True
    banks: dict[str, _BankOverrides] = {}


class Suggestion(NamedTuple):
    address: str
    #: Empty if it depends on a folder, and none was given.
    bank: str
    #: The folder, if the bank is that folder's alone.
    workspace: str | None
    has_token: bool


def suggestion(folder: str | None) -> Suggestion | None:
    if (configuration := _read()) is None:
        return None
    bank, is_its_own = _bank_for(configuration, folder)
    server: _Server = configuration
    if overrides := configuration.banks.get(bank):
        server, bank = _overridden(configuration, overrides), overrides.bank or bank
    return Suggestion(server.address, bank, folder if is_its_own else None, bool(server.api_token))


def token_for(address: str, bank: str) -> str:
    """Hindsight's own token, which goes to no address but the one that it was written for."""
    if (configuration := _read()) is None:
        return ""
    own = [each for name, each in configuration.banks.items() if (each.bank or name) == bank]
    servers = [*(_overridden(configuration, each) for each in own), configuration]
    return next((each.api_token for each in servers if each.address == address), "")


def _overridden(server: _Server, overrides: _BankOverrides) -> _Server:
    return server.model_copy(update=overrides.model_dump(exclude_unset=True, exclude={"bank"}))


def _read() -> _Configuration | None:
    """Weakest first: the environment, the file, and the file's section for DSH."""
    path = Path(os.environ.get("HINDSIGHT_CONFIG") or "~/.hindsight/coding-agent.json").expanduser()
    values: dict[str, Any] = {
        to_camel(name): os.environ.get(f"HINDSIGHT_{name.upper()}")
        for name in _Configuration.model_fields
        if name not in ("map_path_to_bank", "banks")
    }
    try:
        file = json.loads(path.read_bytes()) if path.exists() else {}
        for layer in (file, file.get("harnesses", {}).get(_HARNESS, {})):
            banks = {**values.get("banks", {}), **layer.get("banks", {})}
            values |= {**layer, "banks": banks}
        given = {name: value for name, value in values.items() if value not in (None, "", {})}
        return _Configuration.model_validate(given) if given else None
    except ValidationError as error:
        cause = describe_invalid(error)
    except (OSError, ValueError, AttributeError, TypeError) as error:
        cause = str(error)
    raise InvalidInputError("bridge.bad_configuration", path=path, cause=cause)


def _bank_for(configuration: _Configuration, folder: str | None) -> tuple[str, bool]:
    """Its name, and whether that comes from the folder."""
    if (place := locate(folder)) and (mapped := _mapped(configuration, place)):
        return mapped, True
    is_dynamic = configuration.dynamic_bank_id
    if is_dynamic is False or (is_dynamic is None and configuration.bank_id):
        return configuration.bank_id or "coding", False
    names = {
        "harness": _HARNESS,
        "channel": os.environ.get("HINDSIGHT_CHANNEL_ID") or "default",
        "user": os.environ.get("HINDSIGHT_USER_ID") or "anonymous",
    }
    template = configuration.bank_id_template
    needs_folder = "{project}" in template or "{gitProject}" in template
    if needs_folder:
        if not folder or not place:
            return "", False
        project = PurePath(folder).name
        repository = _name_on_disk(place.key) if configuration.resolve_worktrees else project
        names |= {"project": project, "gitProject": repository}
    return re.sub(r"\{(\w+)\}", lambda x: names.get(x[1], "unknown"), template), needs_folder


def _mapped(configuration: _Configuration, place: Workspace) -> str | None:
    banks = {
        above.folder: bank
        for path, bank in configuration.map_path_to_bank.items()
        if (above := locate(os.path.expanduser(path)))  # noqa: PTH111
        and is_within(place.folder, above.folder)
    }
    return banks[max(banks, key=len)] if banks else None


def _name_on_disk(key: str) -> str:
    """A key is in lower case where the system ignores case. A bank's name is not."""
    path = local_path(key)
    siblings = path.parent.glob("*") if path.is_absolute() else ()
    alike = [each.name for each in siblings if each.name.lower() == path.name.lower()]
    return alike[0] if len(alike) == 1 else path.name
