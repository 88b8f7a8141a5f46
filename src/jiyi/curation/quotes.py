"""A model's fact is admitted only as a whole clause that the user asserted, and that holds it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sqlalchemy import Connection

from jiyi.capture.claims import LONGEST_FACT
from jiyi.capture.subject import classify
from jiyi.clock import now, to_micros
from jiyi.context.hits import HitMaker
from jiyi.context.viewpoint import Viewpoint
from jiyi.curation.wording import gist_of, holds_value
from jiyi.facts import Fact, Kind, asserts, with_context
from jiyi.facts.extract.tasks import names_work
from jiyi.facts.keys import weight
from jiyi.mind.biography import quoted_id
from jiyi.mind.mind import Mind
from jiyi.mind.minds import decide
from jiyi.search.cues import cues
from jiyi.search.terms import telling_terms
from jiyi.store.citations import Span
from jiyi.store.decisions import Decision
from jiyi.store.details import Doubt, Quoted
from jiyi.store.messages import Message
from jiyi.text.normal import fold, pieces_of
from jiyi.when import due_date

_MESSAGES_SEARCHED = 30
_OF_THE_PERSON = ("name", "identity", "preference")


class Quote(NamedTuple):
    message: Message
    start: int
    end: int

    @property
    def words(self) -> str:
        return self.message.text[self.start : self.end]

    @property
    def span(self) -> Span:
        return Span(self.message.serial, self.start, self.end)


def locate_words(message: Message, words: str) -> Iterator[Quote]:
    """Where the message has these words, however they are cased, spaced and punctuated."""
    pieces = pieces_of(words)
    if pieces:
        pattern = r"(?<![a-z0-9])" * pieces[0].isascii() + r"[\W_]*".join(map(re.escape, pieces))
        for found in re.finditer(
            pattern + r"(?![a-z0-9])" * pieces[-1].isascii(), fold(message.text)
        ):
            yield Quote(message, *found.span())


def find_quotes(connection: Connection, viewpoint: Viewpoint, words: str) -> list[Quote]:
    """The places, newest first, where the user said this within the viewpoint's reach."""
    mind, index = viewpoint.mind, viewpoint.mind.index
    reaching = viewpoint.passages() & ~index.place["assistant"][: index.size]
    # A quote can lie across two passages, and a very short one has no terms.
    rows = index.keywords.holding(telling_terms(words), 0.5)
    here = (reaching & index.in_session(viewpoint.session or "")).nonzero()[0]
    whole = index.keywords.holding(telling_terms(words))
    pools = (whole[reaching[whole]], rows[reaching[rows]], here)
    serials = {each for pool in pools for each in index.serial[pool[-_MESSAGES_SEARCHED:]].tolist()}
    messages = HitMaker(connection, viewpoint).visible(mind.by_serial(connection, serials))
    spoken = [each for each in messages if each.is_own_words]
    spoken.sort(key=lambda each: each.at, reverse=True)
    return [quote for message in spoken for quote in locate_words(message, words)]


def in_context(quote: Quote) -> Quote:
    message = quote.message
    return Quote(message, *with_context(message.text, message.moment, quote.start, quote.end))


def doubt_about(mind: Mind, quote: Quote, text: str, old: Fact | None) -> Doubt | None:
    """Why the quote cannot stand for `text`, in the place of `old`. None if it can."""
    message = quote.message
    voices = mind.biographies.of(message).person.voices
    is_earnest = voices.is_owner_in_earnest(message.id, message.session, message.moment)
    is_whole = asserts(message.text, message.moment, quote.start, quote.end)
    if not (is_earnest and is_whole) or len(quote.words) > LONGEST_FACT:
        return "not_asserted"
    if not holds_value(quote.words, text):
        return "value_not_in_quote"
    if old is None or _known(mind, quote) is old:
        return None
    if old.until:  # the rules may have made this very change already
        is_made = (known := _known(mind, quote)) and known.id == old.superseded_by
        return None if is_made else "quote_unrelated"
    if message.moment <= old.sources[-1].at:
        return "quote_is_older"
    return None if _bears_on(mind, quote, old) else "quote_unrelated"


def admit(
    connection: Connection, mind: Mind, quote: Quote, kind: Kind, old: Fact | None
) -> tuple[str, bool]:
    """Make a fact of a quote that is beyond doubt. Returns its id, and whether anything changed."""
    message, known = quote.message, _known(mind, quote)
    if known and (old is None or old is known or old.until):
        return known.id, False
    quoted = Quoted(
        start=quote.start,
        end=quote.end,
        kind=kind,
        due=due_date(quote.words, message.moment) if kind == "promise" else None,
        personal=old.workspace is None if old else follows_the_person(quote.words, kind),
        replaces=old.id if old else None,
        known=known.id if known else None,
    )
    decide(connection, mind, Decision("quoted", message.id, quoted.stored(), to_micros(now())))
    fact = known or mind.biographies.fact(quoted_id(message.id, quoted))
    assert fact is not None
    return fact.id, True


def follows_the_person(text: str, kind: Kind) -> bool:
    """The model chooses the kind, so the kind alone must not carry words out of a project."""
    subject = classify(text)
    is_about_them = kind in _OF_THE_PERSON or (kind != "rule" and subject.sphere == "life")
    return subject.travels or (is_about_them and not names_work(text))


def _known(mind: Mind, quote: Quote) -> Fact | None:
    """The fact that was already made of these words."""
    for fact in mind.facts_of(quote.message):
        source = fact.source_in(quote.message.id)
        shared = min(source.end, quote.end) - max(source.start, quote.start)
        if 2 * shared > min(source.end - source.start, quote.end - quote.start):
            return fact
    return None


def _bears_on(mind: Mind, quote: Quote, old: Fact) -> bool:
    """Otherwise any remark would do to strike out any fact."""
    # A balance changes by the ledger's arithmetic, and a wrong end to an allergy is dangerous.
    if old.kind == "debt" or old.health:
        return False
    if (new := _known(mind, quote)) and old.slot:
        return old.kind == "identity" and new.slot == old.slot
    was, now_is = gist_of(old.text), gist_of(quote.words)
    is_on_its_matter = (
        was.order[:1] == now_is.order[:1]
        and weight(was.words & now_is.words) >= weight(was.words) / 2
    )
    # "Coffee spilt" starts like "I love coffee", and a taste or a home does not change by the way.
    tells_of_change = cues().found("change", fold(quote.words)) or was.negated != now_is.negated
    return is_on_its_matter and (tells_of_change or not old.slot)
