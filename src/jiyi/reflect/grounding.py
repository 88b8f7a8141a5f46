"""Hold what a model wrote against the records that it says it rests on."""

import re
from collections.abc import Iterable, Sequence

from jiyi.capture.writing import whole
from jiyi.curation.caller import Caller
from jiyi.curation.wording import gist_of
from jiyi.facts import Fact
from jiyi.facts.keys import weight
from jiyi.results.records import Hit
from jiyi.store.citations import Span
from jiyi.text.normal import fold, wording

#: A number, a version, an identifier, or a capitalised word that does not open a sentence.
_EXACT = re.compile(
    r"[A-Za-z_./-]*\d[\w./:-]*(?<![./:-])|[A-Za-z]+(?:[_./][A-Za-z]+)+|(?<![.!?:]\s)(?<!^)\b[A-Z][A-Za-z]+",
    re.ASCII,
)
_CLAUSE_END = re.compile(r"[，；。;,]|\. | but ")
_NOT_NAMES = ("user", "assistant")
#: A summary may bring this share of words of its own. More is invention, or a translation.
_NEW_WORDS = 0.3
#: In bytes. Less would be found in nearly any text.
_SHORTEST_QUOTE = 6


def is_faithful(text: str, sources: Sequence[str]) -> bool:
    """Whether `text` keeps to the sources' language, figures and names."""
    held = "\n".join(sources)
    exact = set(_EXACT.findall(fold(held))) | set(re.findall(r"[a-z]+", fold(held)))
    if any(fold(each) not in {*exact, *_NOT_NAMES} for each in _EXACT.findall(text)):
        return False
    said, known = gist_of(text), gist_of(held)
    return bool(said.words) and weight(said.words - known.words) <= _NEW_WORDS * weight(said.words)


def keeps_values(text: str, facts: Iterable[Fact]) -> bool:
    """Whether each fact's name, place or rule stands in `text` word for word, in its own sense."""
    return all(_keeps(text, fact) for fact in facts)


def _keeps(text: str, fact: Fact) -> bool:
    said, has_core = gist_of(fact.text), fact.value != fact.text or fact.kind == "rule"
    exact = [fact.value] if has_core else _EXACT.findall(fact.text)
    if not all(wording(each) in wording(text) for each in exact):
        return False
    # The clause that tells of it. "Likes ramen, hates cilantro" must not pass for the reverse.
    core = gist_of(fact.value).words
    clauses = [gist_of(clause) for clause in _CLAUSE_END.split(text)]
    own = max(
        clauses, key=lambda clause: (len(clause.words & core), len(clause.words & said.words))
    )
    # "My sister is June" has a word for whose name it is, which belongs with the name.
    role = said.words - core if fact.slot.startswith(("kin:", "pet:")) else frozenset()
    is_misplaced = (
        role
        and not role & own.words
        and any(role & each.words and each.words - role for each in clauses)
    )
    return own.negated == said.negated and not is_misplaced


def facts_quoted(quotes: Iterable[str], facts: Sequence[Fact]) -> list[Fact]:
    """The facts that hold these quotes. If any quote is in none of them, there are none."""
    found: dict[Fact, None] = {}
    for quote in map(wording, quotes):
        holders = [fact for fact in facts if quote in wording(fact.text)]
        if not holders or len(quote.encode()) < _SHORTEST_QUOTE:
            return []
        found[min(holders, key=lambda fact: len(fact.text))] = None
    return list(found)


def spans_of(caller: Caller, ids: Iterable[str]) -> list[Span]:
    """Where these facts and records were said."""
    sources, spans = caller.mind.biographies.sources, []
    for key in ids:
        if fact := caller.viewpoint.fact(key):
            told = {each.claim_id: each for each in (fact.sources[0], fact.sources[-1])}.values()
            spans += [Span(sources[each.message_id].serial, each.start, each.end) for each in told]
        else:
            spans += map(whole, caller.mind.by_id(caller.connection, [key]))
    return spans


def home_of(caller: Caller, sources: Iterable[Fact | Hit]) -> str | None:
    """The workspace that all of the sources reach, of those that reach the caller's."""
    if caller.mind.places.seal_of(caller.viewpoint.home):
        return caller.viewpoint.home
    return max(filter(None, (each.workspace for each in sources)), key=len, default=None)
