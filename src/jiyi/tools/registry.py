"""`@tool` makes a function's signature and docstring the tool's definition."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypedDict, TypeVar

from jiyi.arguments import Agent
from jiyi.errors import DisabledError, InvalidInputError, JiyiError, NotFoundError
from jiyi.results.conversation import ToolReply
from jiyi.settings import Settings
from jiyi.signatures import Signature

if TYPE_CHECKING:
    from jiyi.memory import Memory

Function = Callable[..., str | ToolReply]
F = TypeVar("F", bound=Function)

#: Definitions are sent with every request. The rest of a schema is checked here, and not said.
_WORTH_SAYING = ("type", "enum", "items", "description")


class Scope(TypedDict):
    user: str
    agent: Agent


@dataclass(frozen=True, slots=True)
class Call:
    """All about a call that the host says, and that the model therefore cannot choose."""

    memory: "Memory"
    user: str
    agent: Agent
    settings: Settings
    request_id: str | None
    #: The owner has agreed to what the last reply asked.
    approved: bool

    @property
    def scope(self) -> Scope:
        return {"user": self.user, "agent": self.agent}

    def require(self, *switches: str) -> None:
        for switch in switches:
            if switch in self.settings.switched_off:
                raise DisabledError("errors.switched_off", switch=switch)


@dataclass(frozen=True, slots=True)
class _Tool:
    function: Function
    signature: Signature
    switches: tuple[str, ...]


_TOOLS: dict[str, _Tool] = {}


def tool(*switches: str) -> Callable[[F], F]:
    """The tool is offered while all of `switches` are on."""

    def register(function: F) -> F:
        _TOOLS[function.__name__] = _Tool(function, Signature(function), switches)
        return function

    return register


def definitions() -> list[dict[str, Any]]:
    return [
        {
            "name": name,
            "description": " ".join(str(inspect.getdoc(each.function)).split()),
            "parameters": _compact(each.signature.model.model_json_schema()),
            "switches": list(each.switches),
        }
        for name, each in _TOOLS.items()
    ]


def run(name: str, arguments: object, call: Call, *, is_silenced: bool) -> ToolReply:
    """A refusal is a reply too: the model reads its cause, and can do better."""
    try:
        if name not in _TOOLS:
            raise NotFoundError("errors.no_tool", name=name)
        chosen = _TOOLS[name]
        call.require(*chosen.switches)
        if is_silenced:
            raise DisabledError("errors.paused")
        if not isinstance(arguments, Mapping | None):
            raise InvalidInputError("errors.bad_json", cause=type(arguments).__name__)
        reply = chosen.function(call, **chosen.signature.checked(arguments or {}))
    except JiyiError as error:
        return ToolReply(f"{error.code}: {error}", error.code)
    return ToolReply(reply) if isinstance(reply, str) else reply


def _compact(schema: dict[str, Any]) -> dict[str, Any]:
    properties = {}
    for name, described in schema["properties"].items():
        merged = {**described, **described.get("anyOf", [{}])[0]}
        properties[name] = {key: merged[key] for key in _WORTH_SAYING if key in merged}
    required = {"required": schema["required"]} if "required" in schema else {}
    return {"type": "object", "properties": properties, **required}
