"""Put a question to the owner through the client. Anything but a plain yes is a no."""

from typing import Any

from mcp import MCPError, types
from mcp.server.context import ServerRequestContext

from jiyi.locales import say

_QUESTION, _FIELD = "approval", "agree"


def can_ask(context: ServerRequestContext[Any]) -> bool:
    capabilities = context.session.client_capabilities
    offer = capabilities.elicitation if capabilities else None
    # An offer that names no mode means forms.
    return offer is not None and (offer.form is not None or offer.url is None)


async def ask(context: ServerRequestContext[Any], question: str) -> bool:
    """For the protocol's versions in which a server may send a request."""
    try:
        answer = await context.session.elicit_form(question, _form(), context.request_id)
    except MCPError:
        return False
    return _is_yes(answer)


def hand_back(question: str, state: str) -> types.InputRequiredResult:
    """For the later versions, in which the client repeats its call with the answer."""
    form = types.ElicitRequestFormParams(message=question, requested_schema=_form())
    requests: types.InputRequests = {_QUESTION: types.ElicitRequest(params=form)}
    return types.InputRequiredResult(input_requests=requests, request_state=state)


def is_granted(repeated: types.CallToolRequestParams) -> bool:
    return _is_yes((repeated.input_responses or {}).get(_QUESTION))


def _form() -> dict[str, Any]:
    # A client that runs unattended may accept a form that has no fields.
    field = {"type": "boolean", "title": say("agents.agree")}
    return {"type": "object", "properties": {_FIELD: field}, "required": [_FIELD]}


def _is_yes(answer: object) -> bool:
    if not isinstance(answer, types.ElicitResult) or answer.action != "accept":
        return False
    return (answer.content or {}).get(_FIELD) is True
