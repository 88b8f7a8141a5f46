"""A message that is off the record takes the reply with it, and sometimes the turn before."""

from collections.abc import Sequence

import numpy as np
from sqlalchemy import Connection

from jiyi.capture.drafts import Draft, without_words
from jiyi.mind.erasure import erase
from jiyi.mind.footprint import footprint_of
from jiyi.mind.mind import Mind
from jiyi.store import messages
from jiyi.store.messages import Message

#: How far back "don't remember that" can point, in microseconds.
RETRACTION_REACH = 10 * 60 * 1_000_000


def drop_replies(mind: Mind, drafts: Sequence[Draft]) -> None:
    """Turn into tombstones the drafts that answer a message which was off the record."""
    last_said: dict[str, Message] = {}
    for draft in drafts:
        message = draft.message
        if message.kind != "message":
            continue
        if message.role == "user":
            last_said[message.session] = message
        elif _answers_off_record(mind, message, last_said.get(message.session)):
            draft.message = without_words(message)


def erase_turn_before(connection: Connection, mind: Mind, request: Message) -> None:
    """Erase the user's last message before `request`, and the replies since."""
    index = mind.index
    earlier_marks = [at for at in mind.silences.muted(request.session) if at < request.at]
    earliest = max([request.at - RETRACTION_REACH, *earlier_marks])
    rows = np.flatnonzero(index.in_session(request.session) & index.live())
    at = index.place["at"][rows]
    recent = (at > earliest) & (at <= request.at)
    spoken = at[recent & ~index.place["assistant"][rows]]
    if len(spoken):
        serials = set(index.serial[rows[recent & (at >= spoken.max())]].tolist())
        ids = [each.id for each in messages.by_serial(connection, serials)]
        erase(connection, mind, footprint_of(connection, mind, ids))


def _answers_off_record(mind: Mind, reply: Message, in_batch: Message | None) -> bool:
    marks = [at for at in mind.silences.muted(reply.session) if at <= reply.at]
    if in_batch and in_batch.off_record:
        marks.append(in_batch.at)
    elif in_batch and in_batch.at >= max(marks, default=in_batch.at):
        return False
    if not marks:
        return False
    place = mind.index.place[np.flatnonzero(mind.index.in_session(reply.session))]
    spoke_since = ~place["assistant"] & (place["at"] > max(marks)) & (place["at"] <= reply.at)
    return not spoke_since.any()
