"""Pick from a turn the sentences that say what was asked, concluded, decided and left to do."""

import re
from collections.abc import Sequence

from jiyi.arguments import Ending
from jiyi.capture.subject import classify
from jiyi.capture.writing import one_line
from jiyi.locales import Language, say
from jiyi.search.terms import telling_terms
from jiyi.text.normal import fold, language_of
from jiyi.text.rules import pattern_for

_FENCED = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)
_HEADING = re.compile(r"\s*(?:#+ .*|\*\*[^*]{1,30}\*\*[:：]?)\s*")
#: A table, a rule, or indented code.
_NOT_PROSE = re.compile(r"\s*(?:\||[-=*_]{3})| {4}(?!\s*(?:[-*+]|\d+\.) )|\t")
_LIST_MARK = re.compile(r"^\s*(?:[-*+•>]|\d+[.)、])\s+|\*\*")
_STOPS = ".!?;…。！？；"
_SPECIFIC = re.compile(r"[\d`]")
_SENTENCE_END = re.compile(r"(?<=[。！？；])|(?<=[.!?])\s+(?=[^a-z\s])")

#: In characters. Only the two ends of a longer message are read.
_LONGEST_READ = 6000
_LONGEST_PART = 160
_MOST_SENTENCES = 2
_MOST_FILES = 6

#: A sentence, after the heading that it stands under.
Headed = tuple[str, str]


def outline(request: str, reply: str, ending: Ending) -> list[str]:
    """The lines of a digest, in the language of the request. Empty parts are left out."""
    asked = [each for _, each in _sentences(request)]
    answered = [(cue, x) for cue, x in _sentences(reply) if not x.endswith(("?", "？", ":", "："))]
    conclusion = _conclusion(answered, request)
    rest = [(cue, each) for cue, each in answered if each not in conclusion]
    wish = list(dict.fromkeys(asked[:1] + asked[-1:]))
    told = [("", each) for each in asked if each not in wish and not each.endswith(("?", "？"))]
    decisions = _having("decision", told + rest)
    language = language_of(request)
    parts = {
        "topic": [say(f"topics.{classify(request).topic}", language)],
        "request": wish,
        "conclusion": conclusion,
        "decisions": decisions,
        "todos": _having("todo", [each for each in told + rest if each[1] not in decisions]),
        "actions": _actions(ending, language),
    }
    return [
        say(f"digest.{name}", language, text=_joined(sentences))
        for name, sentences in parts.items()
        if sentences
    ]


def _sentences(text: str) -> list[Headed]:
    prose = _FENCED.sub("\n", text)
    if len(prose) > _LONGEST_READ:
        prose = f"{prose[: _LONGEST_READ // 2]}\n{prose[-_LONGEST_READ // 2 :]}"
    sentences: list[Headed] = []
    heading, filler = "", pattern_for(__package__, "filler")
    for line in prose.splitlines():
        if _HEADING.fullmatch(line):
            heading = fold(line.strip("#*:： "))
        elif not _NOT_PROSE.match(line):
            pieces = map(one_line, _SENTENCE_END.split(_LIST_MARK.sub("", line)))
            sentences += [
                (heading, each) for each in pieces if each and not filler.search(fold(each))
            ]
    return sentences


def _conclusion(sentences: Sequence[Headed], request: str) -> list[str]:
    """The two that say most: by a cue, by figures and names, and by taking up the request."""
    cue, asked = pattern_for(__package__, "conclusion"), telling_terms(request)
    others = [pattern_for(__package__, name) for name in ("decision", "todo")]

    def worth(place: int) -> float:
        heading, sentence = sentences[place]
        folded, terms = f"{heading}\n{fold(sentence)}", telling_terms(sentence)
        points = (
            3 * bool(cue.search(folded))
            + bool(_SPECIFIC.search(sentence))
            + bool(terms & asked) / 2
        )
        return points - 2 * any(each.search(folded) for each in others) - place / len(sentences)

    ranked = sorted(range(len(sentences)), key=worth, reverse=True)
    # One sentence that says that it is the conclusion needs no second.
    count = 1 if ranked and _having("conclusion", [sentences[ranked[0]]]) else _MOST_SENTENCES
    return [sentences[place][1] for place in sorted(ranked[:count])]


def _having(cue: str, sentences: Sequence[Headed]) -> list[str]:
    pattern = pattern_for(__package__, cue)
    found = [each for heading, each in sentences if pattern.search(f"{fold(each)}\n{heading}")]
    return found[:_MOST_SENTENCES]


def _actions(ending: Ending, language: Language) -> list[str]:
    tools, files = list(dict.fromkeys(ending.tools)), list(dict.fromkeys(ending.files))
    parts = [say("digest.tools", language, names=", ".join(tools))] if tools else []
    if files:
        names = ", ".join(files[:_MOST_FILES]) + (", …" if files[_MOST_FILES:] else "")
        parts.append(say("digest.files", language, names=names))
    return [one_line(part) for part in parts]


def _joined(sentences: Sequence[str]) -> str:
    """The items of a list have no stops of their own."""
    *first, last = map(_cut, sentences)
    return " ".join([*(each + ";" * (each[-1] not in _STOPS) for each in first), last])


def _cut(sentence: str) -> str:
    """At a space where there is one, so that no number or name is left in half."""
    if len(sentence) <= _LONGEST_PART:
        return sentence
    return re.sub(r"[!-~]+$", "", sentence[:_LONGEST_PART]).rstrip() + "…"
