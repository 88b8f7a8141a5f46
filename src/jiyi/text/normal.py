"""One spelling for the many ways in which the same text is typed."""

import re
import unicodedata
from functools import cache, lru_cache

import opencc

from jiyi.locales import Language

#: The Chinese characters, as the inside of a regular expression's character class.
HAN = "\u3400-\u9fff"

_HAN_RUN = re.compile(f"[{HAN}]+")
_FILLING = re.compile(r"[\W_]+")
_PIECE = re.compile(r"[a-z0-9]+|[^\W_]")
_LATIN_WORD = re.compile("[A-Za-z]+")


class _Folding(dict[int, str]):
    """A `str.translate` table that works out each character when it first appears."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        folded = unicodedata.normalize("NFKC", character).lower()
        if _HAN_RUN.fullmatch(folded):
            folded = _simplifier().convert(folded)
        self[code] = folded if len(folded) == 1 else character
        return self[code]


_FOLDING = _Folding(str.maketrans({"‘": "'", "’": "'"}))


@cache
def _simplifier() -> opencc.OpenCC:
    return opencc.OpenCC("t2s")


def fold(text: str) -> str:
    """Lower case, half width and Simplified, one character for one, so offsets carry over."""
    return text.lower() if text.isascii() else text.translate(_FOLDING)


@lru_cache(maxsize=16)
def wording(text: str) -> str:
    """The same for texts that differ only in case, spacing and punctuation."""
    return _FILLING.sub(" ", fold(text)).strip()


def pieces_of(text: str) -> list[str]:
    """Its words and its Chinese characters, folded and in order."""
    return _PIECE.findall(fold(text))


def language_of(text: str) -> Language:
    """Chinese speakers mix in English terms freely, so a modest share of Chinese decides."""
    characters = sum(map(len, _HAN_RUN.findall(text)))
    return "zh" if characters and 2 * characters >= len(_LATIN_WORD.findall(text)) else "en"
