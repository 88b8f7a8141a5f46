"""Keep of a model's reply what its sources bear out, and nothing else."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from jiyi.capture.intake import take_in
from jiyi.capture.writing import draft_record, one_line
from jiyi.curation.caller import Caller
from jiyi.curation.proposals import propose_fact
from jiyi.curation.quotes import Quote, doubt_about, in_context, locate_words
from jiyi.curation.wording import gist_of
from jiyi.errors import InvalidInputError
from jiyi.facts import Fact
from jiyi.reflect.distillation.batches import Batch, holding
from jiyi.reflect.distillation.replies import FactEntry, NoteEntry, Reply, Summary
from jiyi.reflect.dreams import add_dream
from jiyi.reflect.grounding import facts_quoted, home_of, is_faithful, keeps_values, spans_of
from jiyi.search.terms import telling_terms
from jiyi.store.details import Built
from jiyi.store.messages import Message, RecordKind

_MOST_FACTS, _MOST_NOTES, _MOST_SCENES, _MOST_DREAMS = 8, 4, 3, 3
_FEWEST_TERMS = 3
#: In characters, on each side of a note's quote: what its pronouns may refer to.
_CONTEXT = 200
_SENTENCE_START = re.compile(r"(?:^|[.!?。！？\n])[\s*`•-]*$")
_SENTENCE_END = re.compile(r"[*`)）]*(?:[.!。！\n]|$)")


def harvest(caller: Caller, batch: Batch, reply: Reply, depth: int) -> None:
    """The sources are read afresh: some may have been forgotten while the model was at work."""
    if not batch.digests:
        _dreams(caller, reply)
        return
    said = caller.hits.visible(caller.mind.by_id(caller.connection, batch.messages))
    for fact in (reply.facts or [])[:_MOST_FACTS]:
        _fact(caller, [each for each in said if each.is_own_words], fact)
    for note in (reply.notes or [])[:_MOST_NOTES]:
        _note(caller, [each for each in said if each.role == "assistant"], note)
    for scene in (reply.scenes or [])[:_MOST_SCENES] if depth >= 2 else ():
        _summary(caller, "scene", scene, holding(caller.viewpoint))
    viewpoint = caller.viewpoint
    is_walled_in = viewpoint.confined or caller.mind.places.seal_of(viewpoint.home)
    if depth >= 3 and reply.portrait and not is_walled_in:
        personal = [fact for fact in holding(viewpoint) if fact.workspace is None]
        _summary(caller, "portrait", reply.portrait, personal)


def _fact(caller: Caller, said: Sequence[Message], entry: FactEntry) -> None:
    """What the user did not assert is dropped: nobody asked for it, so nobody should review it."""
    quotes = map(in_context, _quotes(said, entry.quote))
    quote = next((x for x in quotes if doubt_about(caller.mind, x, x.words, None) is None), None)
    if quote is None:
        return
    replaced = facts_quoted([entry.replaces or ""], holding(caller.viewpoint))
    old = replaced[0] if replaced and replaced[0].sources[-1].at < quote.message.moment else None
    with suppress(InvalidInputError):  # too many proposals wait already
        propose_fact(caller, quote.words, quote.words, entry.kind or "note", old=old)


def _note(caller: Caller, replies: Sequence[Message], entry: NoteEntry) -> None:
    quote = next(_quotes(replies, entry.quote), None)
    if quote is None or len(telling_terms(quote.words)) < _FEWEST_TERMS:
        return
    message, text = quote.message, one_line(entry.text)
    around = message.text[max(quote.start - _CONTEXT, 0) : quote.end + _CONTEXT]
    if not (is_faithful(text, [around]) and gist_of(text).negated == gist_of(quote.words).negated):
        if not _is_sentence(quote):
            return
        text = one_line(quote.words)  # the wording is the model's, but the sentence is real
    if _is_noted(caller, quote, text):
        return
    author = replace(caller.author(), at=message.moment, session=message.session)
    author = replace(author, cites=[quote.span], ref=f"note at {message.id} {quote.start}")
    draft = draft_record(caller.mind, author, "note", [text], Built(sources=(message.id,)))
    take_in(caller.connection, caller.mind, [draft])


def _is_sentence(quote: Quote) -> bool:
    """A part of one may mean the opposite of the whole."""
    before, after = quote.message.text[: quote.start], quote.message.text[quote.end :]
    return bool(_SENTENCE_START.search(before[-20:]) and _SENTENCE_END.match(after))


def _is_noted(caller: Caller, quote: Quote, text: str) -> bool:
    """Whether a note says it already, or the assistant was only repeating a fact."""
    mind, gist = caller.mind, gist_of(text)
    rows = mind.index.keywords.holding(telling_terms(text))
    rows = rows[mind.index.of_kind("note")[rows]]
    notes = mind.by_serial(caller.connection, mind.index.serial[rows].tolist())
    if any(note.workspace == quote.message.workspace for note in notes):
        return True
    return any(gist.words <= gist_of(fact.text).words for fact in holding(caller.viewpoint))


def _summary(caller: Caller, kind: RecordKind, entry: Summary, known: Sequence[Fact]) -> None:
    mind, text = caller.mind, one_line(entry.text)
    facts = facts_quoted(entry.quotes, known)
    texts = [fact.text for fact in facts]
    if len(facts) < 2 or len(text) > sum(map(len, texts)):
        return
    if not (is_faithful(text, texts) and keeps_values(text, facts)):
        return
    ids, home = {fact.id for fact in facts}, home_of(caller, facts)
    series = [each for each in caller.hits.standing(mind.shelf.all(kind)) if each.workspace == home]
    standing = {each.id: set(Built.read(each.detail).sources) for each in series}
    if any(ids <= sources for sources in standing.values()):
        return
    # A scene takes the place of those that it has most of. There is one portrait at a time.
    replaced = [
        key for key, its in standing.items() if kind == "portrait" or 2 * len(ids & its) > len(its)
    ]
    versions = (Built.read(each.detail).number for each in mind.shelf.all("portrait"))
    number = max(versions, default=0) + 1 if kind == "portrait" else 0
    detail = Built(number=number, sources=tuple(sorted(ids)), replaces=tuple(replaced))
    # The id comes from the sources, so one that the owner has forgotten is not made again.
    ref = f"{kind} of {' '.join(detail.sources)}"
    author = replace(
        caller.author(), workspace=home, cites=spans_of(caller, detail.sources), ref=ref
    )
    take_in(caller.connection, mind, [draft_record(mind, author, kind, [text], detail)])


def _dreams(caller: Caller, reply: Reply) -> None:
    for entry in (reply.dreams or [])[:_MOST_DREAMS]:
        links = facts_quoted(entry.quotes, holding(caller.viewpoint))
        with suppress(InvalidInputError):  # it links fewer than two, or is blank
            add_dream(caller, entry.guess, entry.basis, [fact.id for fact in links])


def _quotes(said: Sequence[Message], words: str) -> Iterator[Quote]:
    return (quote for message in said for quote in locate_words(message, words))
