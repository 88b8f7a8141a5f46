"""Items that fail are counted in the store, so that none is tried for ever, even over restarts."""

import logging

from sqlalchemy import Connection

from jiyi.clock import now, to_micros
from jiyi.mind.mind import Mind
from jiyi.mind.minds import Minds, decide
from jiyi.store import derived, messages
from jiyi.store.decisions import Decision

log = logging.getLogger(__name__)


def failure(message_id: str, stage: str, cause: str) -> Decision:
    """`cause` is a class or a code. An error's own message may quote what was said."""
    return Decision("failed", message_id, f"{stage}:{cause}", to_micros(now()))


def success(message_id: str) -> Decision:
    return Decision("failed", message_id, "", to_micros(now()))


def note_failure(minds: Minds, user: str, message_id: str, stage: str, error: Exception) -> bool:
    """Count it, and tell whether the item is now set aside."""
    log.error("A message failed in %s", stage, exc_info=error)
    with minds.writing(user) as (connection, mind):
        decide(connection, mind, failure(message_id, stage, type(error).__name__))
        return mind.states.is_set_aside(message_id)


def try_again(connection: Connection, mind: Mind) -> list[str]:
    """Clear every count, and put what was set aside back in line."""
    stages = {key: run[-1].choice.partition(":")[0] for key, run in mind.states.failures.items()}
    waiting = mind.by_id(connection, list(filter(mind.states.is_set_aside, stages)))
    unread = [each.serial for each in waiting if stages[each.id] == "reading"]
    messages.mark_read(connection, unread, read=False)
    if unencoded := [each.serial for each in waiting if stages[each.id] == "encoding"]:
        derived.blank(connection, unencoded, [str(mind.vectors_kind)])
        mind.index.vectors.present[mind.index.rows_of(unencoded)] = False
        for serial in unencoded:
            mind.unsaved_vectors.pop(serial, None)
    decide(connection, mind, *map(success, stages))
    return list(stages)
