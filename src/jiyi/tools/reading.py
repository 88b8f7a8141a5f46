"""The tools that read."""

from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field

from jiyi.clock import now
from jiyi.errors import InvalidInputError
from jiyi.locales import say
from jiyi.results.conversation import ToolReply
from jiyi.results.records import FactKind
from jiyi.results.review import Proposal
from jiyi.tools.lines import PAGE, IdList, cut, hit_line, line, listed
from jiyi.tools.registry import Call, tool

_WHOLE_TEXT = 2000
Reviewed = Literal["concern", "proposal", "judgement"]


@tool("read")
def memory_search(
    call: Call, query: str, page: Annotated[int, Field(ge=1, le=10)] = 1, everywhere: bool = False
) -> str | ToolReply:
    """Search past conversations and facts about the user. everywhere: other workspaces too, if
    the owner agrees."""
    agent = call.agent.model_copy(update={"wide": everywhere and call.approved})
    hits = call.memory.search(query, limit=page * PAGE + 1, user=call.user, agent=agent).hits
    lines = [hit_line(hit) for hit in hits[(page - 1) * PAGE : page * PAGE]]
    text = listed(lines, f"page={page + 1}" if len(hits) > page * PAGE else None)
    if everywhere and not call.approved and not agent.confined:
        unapproved = f"{text}\nOther workspaces were not searched: the owner has not agreed."
        return ToolReply(unapproved, approval=say("review.may_search", query=cut(query, 80)))
    return text


@tool("read")
def memory_recall(call: Call, query: str) -> str:
    """Only the memories that clearly bear on a topic, if any."""
    chosen = call.settings.model_dump(include={"scope", "recall_items", "recall_chars"})
    recalled = call.memory.recall(
        query,
        user=call.user,
        session=call.agent.session,
        workspace=call.agent.workspace,
        profile=False,
        visible_since=now(),  # a compaction may have taken any of this conversation
        settings={**chosen, "context": True, "due": False},
    )
    return listed([hit_line(hit, _WHOLE_TEXT) for hit in recalled.recall.items])


@tool("read")
def memory_get(call: Call, ids: IdList, offset: Annotated[int, Field(ge=0)] = 0) -> str:
    """Read records in full."""
    hits = call.memory.get(ids, **call.scope).hits
    share = _WHOLE_TEXT // min(len(ids) or 1, 4)
    lines = [hit_line(replace(hit, text=hit.text[offset:]), share) for hit in hits]
    is_cut = any(len(hit.text) > offset + share for hit in hits)
    return listed(lines, f"offset={offset + share}" if is_cut else None)


@tool("read")
def memory_list(
    call: Call,
    kind: Literal[
        "fact", "protected", FactKind, "message", "digest", "scene", "portrait", "dream", Reviewed
    ] = "fact",
    unseen: bool = False,
    cursor: str | None = None,
) -> str:
    """List records, newest first. protected: anchors and health. unseen: not yet shown to you."""
    if kind in ("concern", "proposal", "judgement"):
        return _reviewed(call, kind, cursor or "0")
    page = call.memory.records(kind, unseen=unseen, limit=2 * PAGE, cursor=cursor, **call.scope)
    more = page.cursor and f'cursor="{page.cursor}" ({page.total} in all)'
    return listed([hit_line(hit) for hit in page.hits], more)


@tool("read")
def memory_stats(call: Call) -> str:
    """Count what is remembered."""
    stats = call.memory.stats(**call.scope)
    kinds = ", ".join(f"{kind} {count}" for kind, count in stats.kinds.items()) or "nothing"
    return (
        f"Within reach: {kinds}. Open concerns: {stats.open_concerns}. "
        f"Awaiting the owner: {stats.proposals} proposals, {stats.open_questions} questions."
    )


@tool("read")
def memory_lineage(call: Call, id: str) -> str:
    """A record's source words, versions and derivatives."""
    lineage = call.memory.lineage(id, **call.scope)
    sources = [
        line(
            each.message, (each.at.date(), f"by {each.by}", f"{each.start}:{each.end}"), each.words
        )
        for each in lineage.evidence
    ]
    parts = {
        "Sources": sources,
        "Versions": [hit_line(hit) for hit in lineage.versions if len(lineage.versions) > 1],
        "Derived": [hit_line(hit) for hit in lineage.derived],
    }
    lines = [hit_line(lineage.record)]
    for name, found in parts.items():
        lines += [f"{name} ({len(found)}):", *found[-PAGE:]] if found else []
    return listed(lines)


@tool("read")
def memory_audit(call: Call) -> str:
    """Find duplicates, conflicts, stale facts and missing sources."""
    audit = call.memory.audit(**call.scope)
    lines = [", ".join(f"{problem} {count}" for problem, count in audit.counts.items())]
    for problem in audit.counts:
        for finding in [each for each in audit.findings if each.problem == problem][:3]:
            lines += [f"{problem}:", *(hit_line(hit, 120) for hit in finding.records[:3])]
    return listed(lines)


@tool("read")
def memory_export(call: Call) -> str:
    """Export memory to the exports folder."""
    exported = call.memory.export_for(request_id=call.request_id, **call.scope)
    return f"Wrote {exported.records} records to {exported.path}"


def _reviewed(call: Call, kind: str, cursor: str) -> str:
    if not (cursor.isdecimal() and len(cursor) < 9):
        raise InvalidInputError("errors.bad_cursor")
    memory, offset = call.memory, int(cursor)
    if kind == "concern":
        call.require("due")
        concerns = memory.concerns(limit=PAGE, offset=offset, **call.scope)
        lines = [line(x.id, (x.state, x.due and f"due {x.due}"), x.text) for x in concerns.concerns]
        total = concerns.total
    elif kind == "proposal":
        proposals = memory.proposals(limit=PAGE, offset=offset, **call.scope)
        lines, total = list(map(_proposal_line, proposals.proposals)), proposals.total
    else:
        judged = memory.judgements(limit=PAGE, offset=offset, **call.scope)
        lines, total = [], judged.total
        for each in judged.judgements:
            ruling = each.ruling and f"{each.ruling.verdict}, says the {each.ruling.by}"
            lines.append(line(each.id, (each.at.date(), ruling or "no verdict"), each.conclusion))
    return listed(lines, f'cursor="{offset + PAGE}"' if offset + PAGE < total else None)


def _proposal_line(proposal: Proposal) -> str:
    text = proposal.text or "; ".join(hit.text for hit in proposal.targets)
    return line(proposal.id, (proposal.at.date(), proposal.state, proposal.action), text)
