"""Recognising that the user asks for something to be forgotten."""

from functools import cache

from jiyi.facts import own_sentences
from jiyi.search.terms import terms_of
from jiyi.store.messages import Message
from jiyi.text.normal import fold
from jiyi.text.rules import LANGUAGES, load_rules, pattern_for


def subject_to_forget(message: Message) -> str | None:
    """The words that name what to forget, which may be none at all. None if it does not ask."""
    if not message.is_own_words:
        return None
    request, filler = (pattern_for(__package__, x) for x in ("forget_request", "forget_filler"))
    for sentence in own_sentences(message.text, message.moment):
        if request.search(sentence) and not pattern_for(__package__, "forget_idiom").search(
            sentence
        ):
            return filler.sub(" ", sentence)
    return None


def mentions_removal(message: Message) -> bool:
    """Whether it might be such a request in words that the rules do not know."""
    sentences = " ".join(own_sentences(message.text, message.moment))
    is_idiom = pattern_for(__package__, "forget_idiom").search(sentences) is not None
    return not is_idiom and pattern_for(__package__, "removal").search(sentences) is not None


def specific_words(text: str) -> str:
    """Without the nouns by which people point at a thing, and that its own words seldom have."""
    return pattern_for(__package__, "generic").sub(" ", fold(text))


@cache
def hint_terms() -> set[int]:
    """Search terms of which every such request holds one."""
    hints = (load_rules(__package__, language)["forget_hints"] for language in LANGUAGES)
    return terms_of(" ".join(hints))
