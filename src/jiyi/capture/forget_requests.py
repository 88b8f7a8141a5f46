"""Recognising that the user asks for something to be forgotten."""

from functools import cache

from jiyi.facts import own_sentences
from jiyi.search.terms import terms_of
from jiyi.store.messages import Message
from jiyi.text.rules import LANGUAGES, load_rules, pattern_for


def subject_to_forget(message: Message) -> str | None:
    """The words that name what to forget, which may be none at all. None if it does not ask."""
    if not message.is_own_words:
        return None
    sentences = own_sentences(message.text, message.moment)
    requests = [
        each for each in sentences if pattern_for(__package__, "forget_request").search(each)
    ]
    return (
        pattern_for(__package__, "forget_filler").sub(" ", " ".join(requests)) if requests else None
    )


@cache
def hint_terms() -> set[int]:
    """Search terms of which every such request holds one."""
    hints = (load_rules(__package__, language)["forget_hints"] for language in LANGUAGES)
    return terms_of(" ".join(hints))
