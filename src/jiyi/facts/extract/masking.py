"""Hiding what the user showed rather than said: code, logs, quotations and pasted documents.

Masks are as long as what they hide, so offsets into the result are offsets into the message.
"""

import re

from jiyi.text.normal import fold

#: Stands in for a quotation. It reads as one word, so `call me "Dex"` still has a value.
QUOTED = "_"

#: More prose than this is a pasted document, and only the lines around it are the user's.
_LONGEST_MESSAGE = 2000
_LONGEST_REMARK = 500

#: Regional spellings of common words, which folding leaves as they are.
_VARIANTS = str.maketrans("著妳牠俺啰喽嘅咗唔佢冇畀暱", "着你它我了了的了不他没给昵")

_FENCED = re.compile(r"```.*?(?:```|\Z)|~~~.*?~~~|\"\"\".*?\"\"\"", re.DOTALL)
_SHOWN_LINE = re.compile(
    r"""^(?:
        [ ]{4} | \t | [>$\#|{}<\[] | // | /\* | --      # indented, quoted, commented or markup
        | \d{4}-\d\d-\d\d[ t]\d\d: | \d\d:\d\d:\d\d     # a log line
        | [\w.]{1,40}[ ]?:?=                            # an assignment
        | .*[{}][ ]*$ | .*\);[ ]*$
    ).*""",
    re.MULTILINE | re.VERBOSE,
)
_QUOTATION = re.compile(
    r"""
    `[^`\n]{1,300}` | "[^"]{1,600}" | “[^“”]{1,600}” | 「[^「」]{1,600}」 | 『[^『』]{1,600}』
    | 《[^《》]{1,60}》 | (?<![a-z0-9])'(?:[^'\n]|(?<=[a-z])'(?=[a-z])){2,300}'(?![a-z0-9])
    | https?://[!-~]+
    """,
    re.VERBOSE,
)
_PLACEHOLDER = re.compile(r"\{\{[^{}\n]{0,100}\}\}")
_INDENTED_BULLET = re.compile(r"\s*[-*•] ")


def spoken(text: str, *, whole: bool = False) -> str:
    """`text` folded, with shown blocks turned into line breaks and quotations into `QUOTED`.

    The middle of a long message is taken for a pasted document, unless `whole` is set.
    """
    masked = _FENCED.sub(_blank, text)
    if not whole and len(masked) - masked.count("\n") > _LONGEST_MESSAGE:
        masked = _outer_lines(masked)
    masked = fold(masked)
    if not masked.isascii():
        masked = masked.translate(_VARIANTS)
    if "\n" in masked or masked.startswith("> "):
        masked = _SHOWN_LINE.sub(_blank_unless_bullet, masked)
    # A template's placeholder is neither punctuation nor a value.
    masked = _PLACEHOLDER.sub(lambda found: "§" * len(found[0]), masked)
    return _QUOTATION.sub(lambda found: QUOTED * len(found[0]), masked)


def _blank(found: re.Match[str]) -> str:
    return "\n" * len(found[0])


def _blank_unless_bullet(found: re.Match[str]) -> str:
    return found[0] if _INDENTED_BULLET.match(found[0]) else _blank(found)


def _outer_lines(text: str) -> str:
    first = text[: text.find("\n") + 1]
    last = text[text.rstrip().rfind("\n") + 1 :]
    first, last = (line if len(line) <= _LONGEST_REMARK else "" for line in (first, last))
    return first + "\n" * (len(text) - len(first) - len(last)) + last
