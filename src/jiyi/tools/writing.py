"""The tools that write. None of them can do more than propose, short of the user's own words."""

from dataclasses import replace
from datetime import date
from typing import Annotated, Literal

from pydantic import Field

from jiyi.errors import InvalidInputError, StaleError
from jiyi.locales import say
from jiyi.results.conversation import ToolReply
from jiyi.results.review import Proposed, Verdict
from jiyi.tools.lines import IdList, cut, hit_line, line, listed
from jiyi.tools.registry import Call, tool

_OUTCOMES = {
    "admitted": "Remembered, in the user's own words:",
    "known": "Already known:",
    "waiting": "Proposal {proposal} awaits the owner, and has no effect until then. {reason}",
    "rejected": "The owner has rejected this. Do not propose it again.",
    "archived": "Archived; erased for good once the owner approves. Tell the user which:",
    "unclear": "Nothing was changed. If any of these is meant, call again with its id:",
    "nothing": "Nothing matches.",
}


@tool("write")
def memory_remember(
    call: Call,
    text: str,
    quote: str | None = None,
    kind: Literal["identity", "preference", "rule", "promise", "note"] | None = None,
    due: Annotated[date | None, Field(description="YYYY-MM-DD")] = None,
) -> str:
    """Keep a lasting fact that automatic memory may miss. quote: the user's exact, whole clause
    that states it; text must say no more. Without one the owner must approve. A promise is a
    concern to follow up."""
    proposed = call.memory.propose(
        text, quote=quote, kind=kind, due=due, request_id=call.request_id, **call.scope
    )
    return _outcome(proposed)


@tool("write")
def memory_update(
    call: Call,
    id: str,
    text: str | None = None,
    quote: str | None = None,
    state: Literal["done", "dropped"] | None = None,
) -> str:
    """Replace a fact (quote: the user's newer clause), or propose a concern's end (state)."""
    memory, request_id = call.memory, call.request_id
    if state:
        return _outcome(memory.propose_closing(id, state, request_id=request_id, **call.scope))
    if not (text := text or quote):
        raise InvalidInputError("errors.nothing_to_update", fields="text, state")
    proposed = memory.propose(text, quote=quote, replaces=id, request_id=request_id, **call.scope)
    return _outcome(proposed)


@tool("write")
def memory_forget(
    call: Call, ids: IdList | None = None, query: str | None = None
) -> str | ToolReply:
    """Use when the user asks you to forget something. Give ids, or a query for it."""
    memory, request_id = call.memory, call.request_id
    proposed = memory.propose_forgetting(
        ids, query=query or None, request_id=request_id, **call.scope
    )
    if proposed.proposal is None or proposed.reason == "model_suggested":
        return _outcome(proposed)
    if call.approved:
        memory.approve([proposed.proposal], user=call.user, request_id=request_id)
        erased = [hit_line(replace(hit, state="active")) for hit in proposed.records]
        return "\n".join(["Erased for good. Tell the user which:", *erased])
    texts = "; ".join(cut(hit.text, 80) for hit in proposed.records)
    return ToolReply(_outcome(proposed), approval=say("review.may_erase", texts=texts))


@tool("write")
def memory_import(call: Call, path: str) -> str:
    """Propose the facts in an export or text file, from the workspace or the exports folder."""
    offered = call.memory.propose_file(path, request_id=call.request_id, **call.scope)
    return (
        f"Proposals that await the owner: {offered.waiting}. "
        f"Already known: {offered.known}. Rejected before: {offered.rejected}."
    )


@tool("projects")
def memory_project(
    call: Call,
    task: str | None = None,
    progress: str | None = None,
    next: str | None = None,
    blockers: str | None = None,
    revision: int | None = None,
) -> str | ToolReply:
    """Read (no arguments) or update this workspace's state for later conversations. revision: the
    one you read. Up to 200 characters each; "" clears."""
    if {task, progress, next, blockers} == {None}:
        call.require("read")
        return _project(call)
    call.require("write")
    try:
        call.memory.update_project(
            task=task,
            progress=progress,
            next=next,
            blockers=blockers,
            revision=revision,
            request_id=call.request_id,
            **call.scope,
        )
    except StaleError as error:
        return ToolReply(f"{error.code}: {error}\n{_project(call)}", error.code)
    return _project(call)


@tool("write")
def memory_judge(
    call: Call,
    conclusion: str = "",
    basis: str = "",
    disproof: str = "",
    id: str | None = None,
    verdict: Verdict | None = None,
) -> str:
    """Record your conclusion, its basis and what would disprove it; or a verdict on one (id)."""
    memory, request_id = call.memory, call.request_id
    if id and verdict:
        memory.verdict(id, verdict, request_id=request_id, **call.scope)
        return f"Verdict on {id} recorded. The owner's outranks it."
    (made,) = memory.judge(conclusion, basis, disproof, request_id=request_id, **call.scope).ids
    return f"Judgement {made} recorded."


def _outcome(proposed: Proposed) -> str:
    reason = say(f"review.{proposed.reason}", "en") if proposed.reason else ""
    if proposed.reason == "value_not_in_quote":
        reason += " If the quote alone will do, call again with it as the text."
    summary = _OUTCOMES[proposed.result].format(proposal=proposed.proposal, reason=reason)
    return "\n".join([summary, *map(hit_line, proposed.records)])


def _project(call: Call) -> str:
    latest = call.memory.projects(limit=1, **call.scope).projects
    if not latest:
        return "This workspace has no project state yet (revision 0)."
    project = latest[0]
    lines = [
        line(project.id, (name, field.at.date(), f"by {field.by}"), field.value)
        for name, field in project.fields.items()
    ]
    return listed([f"Revision {project.revision}.", *lines])
