"""Work out all that the new records need, so that storing them is quick."""

import re
from collections import Counter
from dataclasses import dataclass, field

from jiyi.capture.claims import read_claims
from jiyi.capture.drafts import Draft, without_words
from jiyi.exchange.intake.merging import renamed
from jiyi.exchange.intake.sifting import Verdicts
from jiyi.exchange.intake.spool import Spool
from jiyi.exchange.intake.staging import Entry, Staged, screened
from jiyi.exchange.jobs import Job
from jiyi.mind.peculiar import codes_in
from jiyi.search.analysis import analyse
from jiyi.store.messages import Message

#: This many messages have their facts when the import returns. The rest is left to the background.
_READ_AT_ONCE = 2000
_POSSESSIVE = re.compile(r"\b(?:my|our)\b|我们?[的家]", re.IGNORECASE)


@dataclass
class Drafted:
    drafts: Spool[Draft]
    kinds: Counter[str] = field(default_factory=Counter)
    masked: int = 0
    proposals: list[str] = field(default_factory=list)
    #: What the source still holds of the user's forgotten words, which new records may repeat.
    forgotten: list[Message] = field(default_factory=list)


def draft_new(drafted: Drafted, staged: Staged, verdicts: Verdicts, job: Job) -> None:
    job.begin("checking", staged.entries.size)
    hushing = verdicts.hushing
    for batch in staged.entries:
        drafts = []
        for entry in batch:
            key = entry.message.id
            if key in hushing.requests or key in hushing.off_record:
                # Its tombstone keeps it out of a replay too.
                row = without_words(entry.message)._replace(off_record=key in hushing.requests)
                drafts.append(Draft(row, frozenset()))
            elif verdicts.is_new(key):
                drafts.append(_draft(drafted, staged, entry, verdicts.aliases))
        drafted.drafts.add(drafts)
        job.advance(len(batch))
    if drafted.kinds and verdicts.forgotten:
        messages = (entry.message for batch in staged.entries for entry in batch)
        drafted.forgotten = [x for x in messages if x.id in verdicts.forgotten and _is_peculiar(x)]


def _is_peculiar(message: Message) -> bool:
    """Unlike "run the tests" or talk of a film, it tells of the user."""
    if not message.is_own_words:
        return False
    is_own_code = _POSSESSIVE.search(message.text) and codes_in(message.text)
    return bool(is_own_code) or any(claim.kind for claim in read_claims(message))


def _draft(drafted: Drafted, staged: Staged, entry: Entry, aliases: dict[str, str]) -> Draft:
    message = entry.message
    if entry.screened_for < len(staged.secrets):  # a source need not be in order of time
        message, _ = screened(message, staged.secrets)
    drafted.masked += entry.is_masked or message is not entry.message
    drafted.kinds[message.kind] += 1
    if message.kind == "proposal":
        drafted.proposals.append(message.id)
    if message.detail:
        message = message._replace(detail=renamed(message.detail, aliases))
    # The owner's decisions on a confined fact are filed by its message, which must be read first.
    can_wait = message.kind == "message" and not message.confined
    if can_wait and message.is_own_words and drafted.kinds["message"] > _READ_AT_ONCE:
        message = message._replace(unread=True)
    claims = () if message.unread else read_claims(message)
    # An export's workspaces are filed already.
    workspace = None if staged.is_own else entry.workspace
    return Draft(message, frozenset(), analyse(message), claims, workspace=workspace)
