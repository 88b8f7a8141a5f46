"""The text around recalled words, which marks them as history and which they cannot break."""

import re
from dataclasses import replace
from functools import cache

from jiyi.locales import Language, say
from jiyi.results.records import Block, Dated, Hit
from jiyi.text.normal import fold


def _spaced(name: str) -> str:
    return "".join(rf"(?:[^\w<]|_)*+{letter}" for letter in name)


# A tag of ours or the host's, or a chat template's control token, however it is spaced or spelt.
_FRAME_LIKE = re.compile(rf"<(?={_spaced('jiyi')}|{_spaced('system')}|\|)")
_ANGLE = re.compile("[<＜﹤]")
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\U000e0000-\U000e007f]")
_LINE_BREAK = re.compile(r"[\x00-\x1f\x7f\x85\u2028\u2029][\s\x00-\x1f]*")

_ROLES = ("user", "assistant", "guest")
#: The kinds that a line names, as they are not what someone said in conversation.
_SAID_TO_BE = ("project", "digest", "note", "scene", "portrait", "dream")


def inert(text: str) -> str:
    """`text` on one line, with nothing in it that could open or close a frame."""
    return unframed(_LINE_BREAK.sub(" ", _INVISIBLE.sub("", text)).strip())


def unframed(text: str) -> str:
    if not _ANGLE.search(text):
        return text
    for match in _FRAME_LIKE.finditer(fold(text)):
        text = f"{text[: match.start()]}‹{text[match.end() :]}"
    return text


class BlockWriter:
    """Collects lines under a frame for as long as they fit the budget, frame included."""

    def __init__(self, name: str, language: Language, budget: int) -> None:
        self.language = language
        self.items: list[Hit] = []
        self._opening, self._closing = _frame(name, language)
        self._lines: list[str] = []
        self.room = budget - len(self._opening) - len(self._closing) - 1

    def add(self, line: str, *items: Hit) -> bool:
        if len(line) + 1 > self.room:
            return False
        self.room -= len(line) + 1
        self._lines.append(line)
        self.items.extend(items)
        return True

    def block(self) -> Block:
        if not self._lines:
            return Block()
        return Block("\n".join([self._opening, *self._lines, self._closing]), self.items)


def framed(name: str, language: Language, text: str) -> str:
    opening, closing = _frame(name, language)
    return f"{opening}\n{text}\n{closing}"


def joined(first: Block, second: Block) -> Block:
    if not first.text or not second.text:
        return first if first.text else second
    return Block(f"{first.text}\n{second.text}", first.items + second.items)


def shortened(hit: Hit, most: int) -> Hit:
    return hit if len(hit.text) <= most else replace(hit, text=hit.text[:most] + "…")


def as_given(hit: Hit) -> Hit:
    text = inert(hit.text)
    return hit if text == hit.text else replace(hit, text=text)


def line_for(hit: Hit, language: Language) -> str:
    """One dated, attributed line for a hit that is already `as_given`."""
    who = say(f"block.{hit.by}", language) if hit.by in _ROLES else _name(hit.by)
    if hit.kind in _SAID_TO_BE and (hit.kind, hit.by) != ("note", "user"):
        who = say(f"block.{hit.kind}_by", language, who=who)
    notes = [note for note in ("outdated", "partial") if getattr(hit, note)]
    marks = "".join(say(f"block.{note}", language) for note in notes)
    line = say("block.line", language, day=hit.at.date(), who=who, marks=marks, text=hit.text)
    return line + dates_note(hit, language)


def dates_note(hit: Hit, language: Language) -> str:
    if not hit.dates:
        return ""
    return say("block.dates", language, dates="; ".join(map(_spelt_out, hit.dates)))


def _name(speaker: str) -> str:
    return re.sub(r"[^\w .'-]", "", speaker)[:40]


def _spelt_out(dated: Dated) -> str:
    days = dated.start if dated.start == dated.end else f"{dated.start} ~ {dated.end}"
    return f"{inert(dated.phrase)} = {days}"


@cache
def _frame(name: str, language: Language) -> tuple[str, str]:
    return f"<jiyi-{name}>\n{say(f'block.{name}', language)}", f"</jiyi-{name}>"
