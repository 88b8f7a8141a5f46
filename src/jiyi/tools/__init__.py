"""The model's tools. Each only translates to an operation, and words the result compactly."""

from jiyi.tools import feed, quiz, reading, reflection, writing
from jiyi.tools.registry import Call, definitions, run

__all__ = ["Call", "definitions", "feed", "quiz", "reading", "reflection", "run", "writing"]
