"""Messages for people, in Chinese or English: one catalogue per language and area."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Literal

from jiyi.paths import as_typed

Language = Literal["en", "zh"]

_LOCALE_VARIABLES = ("JIYI_LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")
#: The low ten bits of a Windows language identifier name the language, without its region.
_PRIMARY_LANGUAGE, _LANG_CHINESE = 0x3FF, 0x04
_LANGUAGES: dict[str, Language] = {"en": "en", "zh": "zh"}
_reader: ContextVar[Language | None] = ContextVar("reader", default=None)


def system_language() -> Language:
    """The language that the person at this machine reads."""
    names = [os.environ.get(variable) for variable in _LOCALE_VARIABLES]
    name = next(filter(None, names), None) or _desktop_language()
    return "zh" if name.lower().startswith("zh") else "en"


def say(key: str, language: Language | None = None, /, **values: object) -> str:
    """The message `key` ("area.name") with `values` filled in."""
    area, name = key.split(".")
    language = language or _reader.get() or system_language()
    return as_typed(catalogue(language, area)[name].format(**values))


@contextmanager
def addressing(tag: str) -> Iterator[None]:
    """Speak to a reader whose language, such as zh-CN, may not be the system's."""
    earlier = _reader.set(_LANGUAGES.get(tag[:2].lower()))
    try:
        yield
    finally:
        _reader.reset(earlier)


def _desktop_language() -> str:
    """Windows sets no locale variables, nor does macOS outside a terminal."""
    if sys.platform == "win32":
        import ctypes

        # The display language. The C locale follows the regional format, which can differ.
        identifier = ctypes.windll.kernel32.GetUserDefaultUILanguage()
        return "zh" if identifier & _PRIMARY_LANGUAGE == _LANG_CHINESE else ""
    return _apple_language(Path("~").expanduser()) if sys.platform == "darwin" else ""


@cache
def _apple_language(home: Path) -> str:
    import plistlib

    try:
        preferences = (home / "Library/Preferences/.GlobalPreferences.plist").read_bytes()
        return str(plistlib.loads(preferences)["AppleLanguages"][0])
    except (OSError, ValueError, LookupError):
        return ""


@cache
def catalogue(language: Language, area: str) -> dict[str, str]:
    import tomllib  # here, because every hook imports this module and says nothing

    source = Path(__file__).parent / language / f"{area}.toml"
    return tomllib.loads(source.read_text(encoding="utf-8"))
