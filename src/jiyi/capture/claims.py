"""The claims of a record: by the rules and, for what someone vouched for, whatever they miss."""

from collections.abc import Sequence
from dataclasses import replace

from jiyi.capture.subject import classify
from jiyi.facts import Claim, extract
from jiyi.facts.keys import key_of
from jiyi.store.details import Framing, Quoted
from jiyi.store.messages import Message
from jiyi.text.normal import fold

#: How the sessions of the owner's notes begin. A note is an anchor unless facts say all of it.
NOTE_SESSION = "jiyi-note:"
#: In characters.
LONGEST_FACT = 400

#: The acts that mean the same with no conversation around them.
_SELF_CONTAINED = ("state", "owe", "borrow")
#: The rules file these kinds under their own name, and a later word about one looks there.
_OWN_SLOTS = ("promise", "anchor")


def read_claims(message: Message) -> tuple[Claim, ...]:
    if not message.is_own_words:
        return ()
    claims = extract(message.text, message.moment)
    if message.kind == "statement":
        return _stated(message.text, claims, Framing.read(message.detail))
    if message.session.startswith(NOTE_SESSION) and not _says_it_all(claims, message.text):
        return (*claims, _anchor(message))
    return claims


def quoted_claims(message: Message, quote: Quoted) -> tuple[Claim, ...]:
    if quote.known:
        return ()
    return (_verbatim(message.text[quote.start : quote.end], quote.start, quote),)


def _stated(text: str, claims: Sequence[Claim], framing: Framing) -> tuple[Claim, ...]:
    """The owner chose these words, so the fact has all of them."""
    read = [replace(each, corrects=False) for each in claims if each.act in _SELF_CONTAINED]
    if len(read) > 1 and _says_it_all(read, text) and framing.kind != "anchor":
        return tuple(read)
    if len(read) != 1 or (framing.kind in _OWN_SLOTS and read[0].kind != framing.kind):
        return (_verbatim(text, 0, framing),)
    due = framing.due or read[0].due
    personal = framing.personal if framing.replaces else read[0].personal
    return (replace(read[0], start=0, end=len(text), text=text, due=due, personal=personal),)


def _verbatim(text: str, start: int, framing: Framing) -> Claim:
    kind = "note" if framing.kind == "debt" else framing.kind
    return Claim(
        "state",
        start,
        start + len(text),
        kind=kind,
        slot=kind if kind in _OWN_SLOTS else "",
        key=key_of(text),
        value=text,
        text=text,
        due=framing.due,
        personal=framing.personal,
        health=kind != "promise" and classify(text).topic == "health",
    )


def _says_it_all(claims: Sequence[Claim], text: str) -> bool:
    covered = sum(
        end - start for start, end in {(claim.start, claim.end) for claim in claims if claim.kind}
    )
    return covered >= 0.8 * len(text.strip()) or any(claim.kind == "anchor" for claim in claims)


def _anchor(note: Message) -> Claim:
    text = note.text.strip()[:LONGEST_FACT]
    framing = Framing(kind="anchor", personal=note.workspace is None)
    return replace(_verbatim(text, 0, framing), key=fold(text), health=False)
