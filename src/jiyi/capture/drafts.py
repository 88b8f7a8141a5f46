"""Make incoming messages ready to store: no secrets, a stable id, and all that is derived."""

import hashlib
import json
import re
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from jiyi.arguments import Ending, NewMessage
from jiyi.capture.claims import read_claims
from jiyi.capture.secrets import redact
from jiyi.clock import now, offset_seconds, to_micros
from jiyi.facts import Claim, is_off_record
from jiyi.search.analysis import analyse
from jiyi.store.citations import Span
from jiyi.store.messages import Message
from jiyi.text.normal import fold
from jiyi.text.rules import LANGUAGES, load_rules
from jiyi.workspaces import Workspace, locate

#: Characters kept of one message.
LONGEST_MESSAGE = 256 * 1024
#: Read past the cut, so that a secret lying across it is still recognised.
_OVERLAP = 4096


@dataclass(slots=True)
class Draft:
    message: Message
    #: Of the secrets that were removed from it.
    fingerprints: frozenset[int]
    analysis: bytes = b""
    claims: tuple[Claim, ...] = ()
    #: It asks, and says nothing else, that the message before it be kept off the record.
    retracts: bool = False
    #: The user's known secrets when it was drafted.
    screened_for: frozenset[int] = frozenset()
    workspace: Workspace | None = None
    cites: Sequence[Span] = ()
    ending: Ending | None = None


def draft_messages(
    user: str, incoming: Sequence[NewMessage], known_secrets: frozenset[int], *, confined: bool
) -> list[Draft]:
    """Drafts in order of time. Blank messages give none."""
    arrival = now()
    folders = {folder: locate(folder) for folder in {each.workspace for each in incoming}}
    timed = [
        (each.at or arrival + timedelta(microseconds=place), each)
        for place, each in enumerate(incoming)
        if each.text and not each.text.isspace()
    ]
    drafts = []
    known = known_secrets
    for at, each in sorted(timed, key=lambda pair: pair[0]):
        visible = each.text[: LONGEST_MESSAGE + _OVERLAP]
        clean = redact(visible, session=each.session, known=known)
        if clean.fingerprints:
            known |= clean.fingerprints
        workspace = folders[each.workspace]
        message = Message(
            serial=0,
            id=message_id(user, each.session, each.ref),
            live=True,
            off_record=False,
            unread=False,
            confined=confined,
            partial=each.partial or len(each.text) > LONGEST_MESSAGE,
            at=to_micros(at),
            utc_offset=offset_seconds(at),
            role=each.role,
            session=each.session,
            workspace=workspace.key if workspace else None,
            speaker=each.speaker,
            ref=each.ref,
            tags="\n".join(dict.fromkeys(each.tags)) or None,
            kind="message",
            detail=None,
            text=clean.text[:LONGEST_MESSAGE],
        )
        drafts.append(_draft(message, clean.fingerprints))
        drafts[-1].screened_for = known_secrets
        drafts[-1].workspace = workspace
        drafts[-1].ending = each.ending if each.role == "assistant" else None
    return drafts


def screen_again(draft: Draft, known_secrets: frozenset[int]) -> None:
    """Mask the secrets that another process or thread has met since the draft was made."""
    message = draft.message
    if not message.live or len(known_secrets) == len(draft.screened_for):  # they are only added
        return
    text = redact(message.text, session=message.session, known=known_secrets).text
    if text != message.text:
        draft.message = message._replace(text=text)
        draft.analysis = analyse(draft.message)
        draft.claims = () if message.unread else read_claims(draft.message)


def without_words(message: Message) -> Message:
    """The tombstone of a message that is never stored."""
    return message._replace(live=False, workspace=None, speaker=None, ref=None, tags=None, text="")


def message_id(user: str, session: str, ref: str | None) -> str:
    """A hash of where the message came from and never of its words, so it can outlive them."""
    if ref is None:
        return secrets.token_hex(8)
    origin = json.dumps([user, session, ref])
    return hashlib.sha256(origin.encode()).hexdigest()[:16]


def _draft(message: Message, fingerprints: frozenset[int]) -> Draft:
    if message.is_own_words and is_off_record(message.text):
        tombstone = without_words(message)._replace(off_record=True)
        return Draft(tombstone, fingerprints, retracts=is_bare_request(message.text))
    return Draft(message, fingerprints, analyse(message))


def is_bare_request(text: str) -> bool:
    if text.rstrip().endswith((":", "：")):  # what it is about is still to come
        return False
    rest = fold(text)
    for language in LANGUAGES:
        rest = re.sub(load_rules(__package__, language)["bare_request"], "", rest, flags=re.VERBOSE)
    return not re.search(r"\w", rest)
