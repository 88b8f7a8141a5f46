"""The OpenAPI description, made from the operations' own signatures."""

from typing import Any

from pydantic import TypeAdapter

from jiyi import __version__
from jiyi.operations.registry import OPERATIONS, Operation

_ERROR = {"type": "object", "properties": {"error": {"type": "string"}}, "required": ["error"]}


def describe_api() -> dict[str, Any]:
    schemas, definitions = TypeAdapter.json_schemas(
        [
            (name, "validation", TypeAdapter(each.signature.model))
            for name, each in OPERATIONS.items()
        ]
        + [(name, "serialization", each.reply) for name, each in OPERATIONS.items()],
        ref_template="#/components/schemas/{model}",
    )
    paths: dict[str, Any] = {
        f"/v1/{name}": {
            "post": _call(each, schemas[name, "serialization"])
            | {"requestBody": {"required": True, **_json(schemas[name, "validation"])}}
        }
        for name, each in OPERATIONS.items()
    }
    health = _call(OPERATIONS["health"], schemas["health", "serialization"])
    paths["/health"] = {"get": health | {"operationId": "get_health"}}
    paths["/v1/hold"] = {"get": _control("hold", "Keeps the kernel running until it is closed.")}
    paths["/v1/lease"] = {"post": _control("lease", "Keeps the kernel running for ten minutes.")}
    paths["/v1/stop"] = {"post": _control("stop", "Ends the kernel once its calls are answered.")}
    paths["/v1/ticket"] = {"post": _control("ticket", "Gives a `url` that opens the panel, once.")}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Jiyi", "version": __version__},
        "security": [{"token": []}],
        "paths": paths,
        "components": {
            "schemas": definitions["$defs"],
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _call(operation: Operation, reply: dict[str, Any]) -> dict[str, Any]:
    return {
        "operationId": operation.name,
        "description": operation.description,
        "responses": {
            "200": {"description": "Done.", **_json(reply)},
            "default": {"description": "Refused or failed, with the cause.", **_json(_ERROR)},
        },
    }


def _control(name: str, description: str) -> dict[str, Any]:
    responses = {"200": {"description": "Done."}}
    return {"operationId": name, "description": description, "responses": responses}


def _json(schema: dict[str, Any]) -> dict[str, Any]:
    return {"content": {"application/json": {"schema": schema}}}
