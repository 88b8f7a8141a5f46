"""A function's own signature is the schema of its arguments, and their check."""

import inspect
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError, create_model

from jiyi.arguments import without_blanks
from jiyi.errors import InvalidInputError, describe_invalid


class Signature:
    """Of a function whose first parameter is not the caller's to give."""

    def __init__(self, function: Callable[..., Any]) -> None:
        signature = inspect.signature(function)
        self.name = function.__name__
        self.parameters = list(signature.parameters.values())[1:]
        self.returns = signature.return_annotation

    @cached_property
    def model(self) -> type[BaseModel]:
        fields: dict[str, Any] = {
            each.name: (each.annotation, ... if each.default is each.empty else each.default)
            for each in self.parameters
        }
        config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)
        return create_model(f"{self.name}_request", __config__=config, **fields)

    def checked(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        try:
            return vars(self.model.model_validate(without_blanks(arguments)))
        except ValidationError as error:
            raise InvalidInputError("errors.bad_argument", cause=describe_invalid(error)) from None
