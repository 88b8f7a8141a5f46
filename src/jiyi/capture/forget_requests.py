"""Recognising that the user asks for something to be forgotten."""

import re
from functools import cache

from jiyi.facts import own_sentences
from jiyi.search.terms import terms_of
from jiyi.store.messages import Message
from jiyi.text.rules import LANGUAGES, load_rules


def subject_to_forget(message: Message) -> str | None:
    """The words that name what to forget, which may be none at all. None if it does not ask."""
    if not message.is_own_words:
        return None
    sentences = own_sentences(message.text, message.moment)
    requests = [each for each in sentences if _pattern("forget_request").search(each)]
    return _pattern("forget_filler").sub(" ", " ".join(requests)) if requests else None


@cache
def hint_terms() -> set[int]:
    """Search terms of which every such request holds one."""
    return terms_of(" ".join(_rules("forget_hints")))


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile("\n|".join(_rules(name)), re.VERBOSE)


def _rules(name: str) -> list[str]:
    return [load_rules(__package__, language)[name] for language in LANGUAGES]
