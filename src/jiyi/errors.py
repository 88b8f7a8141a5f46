"""Failures that a caller can act on. Each message names the cause, in the reader's language."""

from typing import TYPE_CHECKING

from jiyi.locales import say

if TYPE_CHECKING:
    from pydantic import ValidationError


class JiyiError(Exception):
    """The base of Jiyi's errors. `key` names a message in the locale catalogues."""

    #: For programs, which cannot go by a message in the reader's language.
    code = "unavailable"

    def __init__(self, key: str, /, **values: object) -> None:
        super().__init__(say(key, **values))
        self.key = key


class InvalidInputError(JiyiError):
    """An argument or a setting is malformed or out of range."""

    code = "invalid"


class NotFoundError(JiyiError):
    """The user has no record with that id."""

    code = "not_found"


class StaleError(JiyiError):
    """An update was based on a revision that is no longer the latest."""

    code = "stale"


class DisabledError(JiyiError):
    """The owner has switched this off."""

    code = "module_disabled"


class StoreError(JiyiError):
    """The database cannot be opened, read or written."""


class EncoderError(JiyiError):
    """The encoder cannot be fetched or run."""


class KernelError(JiyiError):
    """The kernel cannot start, or does not answer."""


class HostError(JiyiError):
    """A host's configuration cannot be read or changed safely."""


def describe_invalid(error: "ValidationError") -> str:
    """Name the first few bad fields. Their values stay out: they may hold a secret."""
    problems = error.errors(include_input=False, include_url=False)[:3]
    return "; ".join(
        f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}" for problem in problems
    )
