"""Store digests and summaries, each under an id that makes a replay change nothing."""

from collections.abc import Iterable, Sequence

from sqlalchemy import Connection

from jiyi.arguments import Compaction, Ending, NewMessage
from jiyi.capture.drafts import Draft, message_id
from jiyi.capture.intake import take_in
from jiyi.capture.writing import Author, draft_record, whole
from jiyi.clock import now
from jiyi.context.hits import HitMaker
from jiyi.context.receipts import record_of
from jiyi.context.viewpoint import Viewpoint
from jiyi.ids import holder_of
from jiyi.mind.mind import Mind
from jiyi.reflect.digests.outline import outline
from jiyi.reflect.digests.screening import screened
from jiyi.search.index import NOBODY
from jiyi.store import messages
from jiyi.store.details import Built
from jiyi.store.messages import Message

#: In characters.
_LONGEST_SUMMARY = 20_000


def keep_digests(
    connection: Connection, mind: Mind, endings: dict[str, Ending], shortest: int
) -> list[Message]:
    """Digest the turns that these replies, by id, have ended."""
    drafts = []
    for reply in sorted(mind.by_id(connection, endings), key=lambda each: each.at):
        turn = [*asked_before(connection, mind, reply), reply]
        is_put_away = any(each.id in mind.states.archived for each in turn)
        if len(turn) > 1 and not is_put_away and sum(len(each.text) for each in turn) >= shortest:
            drafts.append(_digest(mind, turn, endings[reply.id]))
    return [draft.message for draft in take_in(connection, mind, drafts)]


def asked_before(connection: Connection, mind: Mind, reply: Message) -> list[Message]:
    """The user's messages since the reply before this one."""
    index, serials = mind.index, set()
    row = index.before[index.first_rows([reply.serial])[0]]
    while row != NOBODY and not index.place["assistant"][row]:
        serials.add(int(index.serial[row]))
        row = index.before[row]
    return sorted(mind.by_serial(connection, serials), key=lambda each: each.at)


def keep_summary(
    connection: Connection, mind: Mind, summary: NewMessage, compaction: Compaction
) -> list[Message]:
    """Keep of a host's summary what is the conversation's own, and was meant to be kept."""
    ids = {message_id(mind.user, summary.session, ref) for ref in compaction.covers}
    covered = [each for each in mind.by_id(connection, ids) if each.id not in mind.states.archived]
    if not covered:
        return []
    given = {record_of(item) for item in compaction.given}
    hits = HitMaker(connection, Viewpoint.inspecting(mind)).by_id(given).values()
    holders = {holder_of(key) for key in given}
    has_gaps = len(covered) < len(ids) or bool(messages.erased(connection, mind.user, holders))
    text = summary.text[:_LONGEST_SUMMARY]
    lines = screened(text, [x.text for x in covered], [x.text for x in hits], has_gaps=has_gaps)
    if not lines:
        return []
    last = max(covered, key=lambda each: each.at)
    # What the summariser was given may be in there yet, so forgetting that takes the summary too.
    author = _beside(last, [*covered, *mind.by_id(connection, holders)], summary.ref, summary)
    draft = draft_record(mind, author, "summary", ["\n".join(lines)], Built())
    return [each.message for each in take_in(connection, mind, [draft])]


def _digest(mind: Mind, turn: Sequence[Message], ending: Ending) -> Draft:
    *asked, reply = turn
    lines = outline("\n".join(each.text for each in asked), reply.text, ending)
    sources = tuple(each.id for each in turn)
    detail = Built(sources=sources, provider=ending.provider, model=ending.model)
    return draft_record(
        mind, _beside(reply, turn, f"digest of {reply.id}"), "digest", lines, detail
    )


def _beside(
    last: Message, sources: Iterable[Message], ref: str | None, said: NewMessage | None = None
) -> Author:
    at = (said.at or now()) if said else last.moment
    cites = [whole(each) for each in sources]
    return Author("assistant", at, last.workspace, last.session, last.confined, cites, ref)
