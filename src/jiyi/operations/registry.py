"""`@operation` checks a method's arguments, and lists it for HTTP and the CLI."""

import inspect
from collections.abc import Callable, Mapping
from functools import cached_property, wraps
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar

from pydantic import TypeAdapter

from jiyi.signatures import Signature

if TYPE_CHECKING:
    from jiyi.operations.core import Core

C = TypeVar("C", bound="Core")
P = ParamSpec("P")
R = TypeVar("R")


class Operation:
    def __init__(self, method: Callable[..., Any]) -> None:
        self.name = method.__name__
        self.description = inspect.getdoc(method) or ""
        self._method = method
        self.signature = Signature(method)

    @cached_property
    def reply(self) -> TypeAdapter[Any]:
        return TypeAdapter(self.signature.returns)

    def run(self, core: "Core", arguments: Mapping[str, Any]) -> Any:
        checked = self.signature.checked(arguments)
        with core.in_foreground():
            return self._method(core, **checked)


OPERATIONS: dict[str, Operation] = {}


def operation(method: Callable[Concatenate[C, P], R]) -> Callable[Concatenate[C, P], R]:
    described = OPERATIONS[method.__name__] = Operation(method)
    names = [each.name for each in described.signature.parameters if each.kind != each.KEYWORD_ONLY]

    @wraps(method)
    def checked(core: C, /, *positional: P.args, **named: P.kwargs) -> R:
        if len(positional) > len(names):
            raise TypeError(f"{described.name}() takes {len(names)} positional arguments at most")
        result: R = described.run(core, dict(zip(names, positional, strict=False), **named))
        return result

    return checked
