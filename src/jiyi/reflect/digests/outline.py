"""Pick from a turn the sentences that say what was asked, concluded, decided and left to do."""

import re
from collections.abc import Sequence

from jiyi.arguments import Ending
from jiyi.capture.subject import classify
from jiyi.capture.writing import one_line
from jiyi.locales import Language, say
from jiyi.text.normal import fold, language_of
from jiyi.text.rules import pattern_for

_FENCED = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)
#: A table, a quotation, a heading, a rule, or indented code.
_NOT_PROSE = re.compile(r"\s*(?:[|>#]|[-=*_]{3})| {4}(?!\s*(?:[-*+]|\d+\.) )|\t")
_LIST_MARK = re.compile(r"^\s*(?:[-*+•]|\d+[.)、])\s+|\*\*")
_SENTENCE_END = re.compile(r"(?<=[。！？；])|(?<=[.!?])\s+(?=[^a-z\s])")

#: In characters. Only the two ends of a longer message are read.
_LONGEST_READ = 6000
_LONGEST_PART = 160
_MOST_SENTENCES = 2
_MOST_FILES = 6


def outline(request: str, reply: str, ending: Ending) -> list[str]:
    """The lines of a digest, in the language of the request. Empty parts are left out."""
    asked, answered = _sentences(request), _sentences(reply)
    statements = [each for each in answered if not each.endswith(("?", "？", ":", "："))]
    conclusion = (_having("conclusion", statements) or statements)[:1]
    rest = [each for each in statements if each not in conclusion]
    wish = list(dict.fromkeys(asked[:1] + asked[-1:]))
    told = [each for each in asked if each not in wish and not each.endswith(("?", "？"))]
    decisions = _having("decision", told + rest)
    language = language_of(request)
    parts = {
        "topic": [say(f"topics.{classify(request).topic}", language)],
        "request": wish,
        "conclusion": conclusion,
        "decisions": decisions,
        "todos": _having("todo", [each for each in told + rest if each not in decisions]),
        "actions": _actions(ending, language),
    }
    return [
        say(f"digest.{name}", language, text=" ".join(map(_cut, sentences)))
        for name, sentences in parts.items()
        if sentences
    ]


def _sentences(text: str) -> list[str]:
    prose = _FENCED.sub("\n", text)
    if len(prose) > _LONGEST_READ:
        prose = f"{prose[: _LONGEST_READ // 2]}\n{prose[-_LONGEST_READ // 2 :]}"
    lines = (_LIST_MARK.sub("", line) for line in prose.splitlines() if not _NOT_PROSE.match(line))
    sentences = (one_line(each) for line in lines for each in _SENTENCE_END.split(line))
    filler = pattern_for(__package__, "filler")
    return [each for each in sentences if each and not filler.search(fold(each))]


def _having(cue: str, sentences: Sequence[str]) -> list[str]:
    pattern = pattern_for(__package__, cue)
    return [each for each in sentences if pattern.search(fold(each))][:_MOST_SENTENCES]


def _actions(ending: Ending, language: Language) -> list[str]:
    tools, files = list(dict.fromkeys(ending.tools)), list(dict.fromkeys(ending.files))
    parts = [say("digest.tools", language, names=", ".join(tools))] if tools else []
    if files:
        names = ", ".join(files[:_MOST_FILES]) + (", …" if files[_MOST_FILES:] else "")
        parts.append(say("digest.files", language, names=names))
    return [one_line(part) for part in parts]


def _cut(sentence: str) -> str:
    """At a space where there is one, so that no number or name is left in half."""
    if len(sentence) <= _LONGEST_PART:
        return sentence
    return re.sub(r"[!-~]+$", "", sentence[:_LONGEST_PART]).rstrip() + "…"
