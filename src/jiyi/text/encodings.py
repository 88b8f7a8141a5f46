"""The encoding of a text that a user has saved."""

import re

import chardet

#: With more to choose from, a short text in GBK is often taken for another.
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "gb18030", "big5", "cp1252"]
_TELLING_BYTE = re.compile(rb"[^\x01-\x7f]")


def encoding_of(data: bytes) -> str:
    # Only the start is weighed, so plain English is passed over: in pairs, for UTF-16's sake.
    start = found.start() // 2 * 2 if (found := _TELLING_BYTE.search(data)) else 0
    return chardet.detect(data[start:], include_encodings=_ENCODINGS)["encoding"] or "utf-8"
