"""The words of a message that give it away by themselves: codes and names."""

import re

from jiyi.facts.extract.tasks import names_work
from jiyi.search.terms import tokens_of

#: Letters with digits, or a long number: a locker, a plate, a phone. Not a year or a small count.
_CODE = re.compile(r"(?=.*\d)(?=.*\D).{4,}|\d{5,}")
#: Versions and standards; decades, ordinals and times of day.
_ORDINARY = re.compile(
    r"(?:sha|md|utf|base|ipv|python|java|node|vue|es|html|http|oauth|tls|aes|rsa|iso|rfc|int|float"
    r"|win|ubuntu|cuda|gpt|x|v)-?\d[\d._]*|i18n|l10n|a11y"
    r"|(?:19|20)\d0'?s|\d+(?:st|nd|rd|th)|\d\d?:\d\d(?:-\d\d?:\d\d|[ap]m)?",
    re.IGNORECASE,
)
#: A capitalised word inside a sentence.
_NAME = re.compile(r"(?:(?<=[\w,] )|(?<=[DM]r\. ))[A-Z][a-z]{3,}\b")
_CALENDAR = re.compile(r"\w+(?:day|uary|mber)s?|March|April|July|August|October")


def codes_in(text: str) -> list[str]:
    tokens = set(tokens_of(text))
    return [each for each in tokens if _CODE.fullmatch(each) and not _ORDINARY.fullmatch(each)]


def names_in(text: str) -> list[str]:
    return [
        each for each in _NAME.findall(text) if not (_CALENDAR.fullmatch(each) or names_work(each))
    ]
