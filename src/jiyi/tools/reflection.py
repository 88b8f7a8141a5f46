"""The tools for distillation and dreams."""

from jiyi.tools.lines import IdList
from jiyi.tools.registry import Call, tool


@tool("write", "distill")
def memory_distill(call: Call) -> str:
    """Distil recent turns into facts and scenes now, in the background."""
    standing = call.memory.distill(**call.scope)
    if standing.state in ("due", "running"):
        return "Distillation has started. Its results come in the background."
    return f"Nothing was started: distillation is {standing.state.replace('_', ' ')}."


@tool("write", "dream")
def memory_dream(call: Call, guess: str, basis: str, ids: IdList) -> str:
    """Note a guess that links two or more distant memories. It stays unverified."""
    added = call.memory.add_dream(guess, basis, ids, request_id=call.request_id, **call.scope)
    return f"Dream {added.ids[0]} is kept as a guess. Only the owner can confirm it."
