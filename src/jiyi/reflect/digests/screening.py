"""A host's summariser saw all of the prompt: what Jiyi gave, and what was not to be kept."""

import re
from collections.abc import Sequence

from jiyi.capture.subject import classify
from jiyi.locales import Language
from jiyi.search.terms import telling_terms
from jiyi.text.normal import language_of

#: A line repeats a given item if it has this share of the item's terms.
_REPEATED_SHARE = 0.5
#: These terms of an item are the conversation's own too, if it has this share of them.
_OWN_SHARE = 0.8
_PIECE = re.compile(r"(?<=[。；！？])|(?<=[.!?;])\s+")
_ABOUT_THE_FRAME = re.compile(r"jiyi-(?:profile|recall|persona)", re.IGNORECASE)
_THE_USER = re.compile(r"\b(?:user|they|their)\b|用户", re.IGNORECASE)
#: The words with which any summary speaks of a conversation.
_NARRATION = (
    "user assistant asked wanted discussed summary conversation 用户 助手 要求 询问 讨论 总结 对话"
)


def screened(
    summary: str, said: Sequence[str], given: Sequence[str], *, has_gaps: bool
) -> list[str]:
    """The summary's lines, less the sentences that repeat what was `given`.

    If the conversation `has_gaps`, nobody knows any more what was in them. A sentence then stays
    only if all of its words are in what was `said` and kept.
    """
    own = set().union(*map(telling_terms, said))
    foreign = [
        terms
        for terms in map(telling_terms, given)
        if terms and len(terms & own) < _OWN_SHARE * len(terms)
    ]
    language = language_of(" ".join(said))
    allowed = own | telling_terms(_NARRATION)

    def is_kept(sentence: str) -> bool:
        terms = telling_terms(sentence)
        if _ABOUT_THE_FRAME.search(sentence) or (has_gaps and not (terms and terms <= allowed)):
            return False
        is_own = len(terms & own) * 2 >= len(terms)
        # In other words or another language, what was given about the user can only be guessed at.
        if foreign and not is_own and _may_be_of_the_user(sentence, language):
            return False
        shared = (
            terms & each for each in foreign if len(terms & each) >= _REPEATED_SHARE * len(each)
        )
        return all(each <= own for each in shared)

    lines = (" ".join(filter(is_kept, filter(None, _PIECE.split(x)))) for x in summary.splitlines())
    return [line for line in lines if line.strip()]


def _may_be_of_the_user(sentence: str, language: Language) -> bool:
    is_translated = language_of(sentence) != language
    return is_translated or bool(_THE_USER.search(sentence)) or classify(sentence).sphere == "life"
