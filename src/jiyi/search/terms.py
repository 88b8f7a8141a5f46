"""Search terms, as 32-bit numbers: word stems, Chinese characters, their pairs and their sounds.

Terms are stored with each message, so a change here needs a migration that derives them again.
"""

import json
import re
import string
import threading
import unicodedata
import zlib
from functools import cache, lru_cache
from importlib.metadata import distribution
from itertools import pairwise
from pathlib import Path

import numpy as np
import Stemmer
from numpy.typing import NDArray

from jiyi.search.cues import cues
from jiyi.text.normal import HAN, fold

# A character is its code point, and a pair is two of them side by side. The rest fit around these.
_FIRST_SOUND = 0x1000_0000
_FIRST_PAIR = 0x3400_0000
_FIRST_WORD = 0xA000_0000
_WORD_RANGE = 0x1_0000_0000 - _FIRST_WORD

_HAN_RUN = re.compile(f"[{HAN}]+")
_LETTER = rf"[^\W_{HAN}]"
#: A word, or an identifier such as settle_batch, src/app.py or ERR-4012.
_TOKEN = re.compile(rf"{_LETTER}+(?:[_./:'’-]{{1,2}}{_LETTER}+)*")
_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|\d+")
_CLITIC = re.compile(r"['’](?:s|t|d|m|re|ve|ll)$", re.IGNORECASE)
_LONGEST_TOKEN = 120

_stemmer = Stemmer.Stemmer("english", 0)
_stemmer_lock = threading.Lock()  # a stemmer works in one shared buffer


def terms_of(text: str) -> set[int]:
    """All that a passage can be found by."""
    terms = {term for token in tokens_of(text) for term in token_terms(token)}
    for run in han_runs(text):
        terms.update(character_terms(run))
        for pair in pairs_of(run):
            terms.add(pair)
            terms.add(sound_of(pair))
    return terms


def tokens_of(text: str) -> list[str]:
    return _TOKEN.findall(unicodedata.normalize("NFKC", text))


def han_runs(text: str) -> list[str]:
    return [] if text.isascii() else _HAN_RUN.findall(fold(text))


@lru_cache(maxsize=30_000)
def token_terms(token: str) -> tuple[int, ...]:
    """The stems of a token's parts, and the whole of it when it has several."""
    if token.lower().replace("’", "'") in cues().empty_words:
        return ()
    parts = [part.lower() for part in _PART.findall(_CLITIC.sub("", token[:_LONGEST_TOKEN]))]
    words = [part for part in parts if part not in cues().empty_words]
    if len(parts) > 1:
        words.append("".join(parts))  # so userId, user_id and userid are one term
    return tuple(word_term(word) for word in words)


def word_term(word: str) -> int:
    return _hashed(stem_of(word))


def stem_of(word: str) -> str:
    if not word.isascii():
        letters = unicodedata.normalize("NFD", word)
        word = "".join(letter for letter in letters if not unicodedata.combining(letter))
    with _stemmer_lock:
        stem: str = _stemmer.stemWord(cues().base_forms.get(word, word))
    return stem


@lru_cache(maxsize=256)
def respellings(word: str) -> NDArray[np.uint64]:
    """The terms of every spelling that is one slip of the finger away."""
    with _stemmer_lock:
        stems = _stemmer.stemWords(_slips(word))
    checksums = np.fromiter(map(zlib.crc32, map(str.encode, stems)), np.uint64)
    return np.sort(_FIRST_WORD + checksums % _WORD_RANGE)


@cache
def everyday_terms() -> frozenset[int]:
    """Words so common that they count for little, even where a small store holds them once."""
    return frozenset(terms_of(cues().everyday_words))


def telling_terms(text: str) -> set[int]:
    """Words and pairs of characters, without the everyday ones."""
    words = {term for token in tokens_of(text) for term in token_terms(token)}
    for run in han_runs(text):
        # Pairs across a function word, such as 我对, change when another speaker says it.
        words.update(pairs_of(run, solid=True))
    return words - everyday_terms()


def terms_to_hold(text: str, *, alone: bool = False) -> set[int]:
    """The terms of a passage that holds these words. With `alone`, single characters too."""
    words = {term for token in tokens_of(text) for term in token_terms(token)}
    for run in han_runs(text):
        pairs = pairs_of(run, solid=True)
        words.update(pairs)
        if alone or not pairs:
            words.update(character_terms(run))
    return words - everyday_terms() if alone else words


def character_terms(run: str) -> list[int]:
    empty = cues().empty_characters
    return [ord(character) for character in run if character not in empty]


def pairs_of(run: str, *, solid: bool = False) -> list[int]:
    """Neighbouring characters, of which one or, if `solid`, both say something."""
    empty, most_empty = cues().empty_characters, 0 if solid else 1
    return [
        ord(first) << 16 | ord(second)
        for first, second in pairwise(run)
        if (first in empty) + (second in empty) <= most_empty
    ]


def is_character(term: int) -> bool:
    return term < _FIRST_SOUND


def is_pair(term: int) -> bool:
    return _FIRST_PAIR <= term < _FIRST_WORD


def sound_of(pair: int) -> int:
    """One term for all pairs that sound alike, as a pinyin keyboard confuses them."""
    syllables = _syllables()
    return _FIRST_SOUND | syllables[pair >> 16] << 14 | syllables[pair & 0xFFFF]


def _hashed(stem: str) -> int:
    return _FIRST_WORD + zlib.crc32(stem.encode()) % _WORD_RANGE


def _slips(word: str) -> list[str]:
    slips = []
    for cut in range(1, len(word) + 1):  # the first letter is rarely the wrong one
        head, tail, rest = word[:cut], word[cut:], word[cut + 1 :]
        slips += [head + rest, head + rest[:1] + tail[:1] + rest[1:]]
        slips += [head + letter + end for letter in string.ascii_lowercase for end in (tail, rest)]
    return slips


@cache
def _syllables() -> list[int]:
    """A number for each character's toneless reading, by code point."""
    # Only the table is read: importing pypinyin would load its phrase book too.
    table = distribution("pypinyin").locate_file("pypinyin/pinyin_dict.json")
    readings = json.loads(Path(str(table)).read_bytes())
    syllables = [0] * 0xA000
    for code, reading in readings.items():
        if int(code) < len(syllables):
            syllables[int(code)] = _syllable_number(reading.partition(",")[0])
    return syllables


@cache
def _syllable_number(reading: str) -> int:
    toneless = unicodedata.normalize("NFD", reading).encode("ascii", "ignore")
    return zlib.crc32(toneless) % (1 << 14)
