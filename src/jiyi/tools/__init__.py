"""The model's tools. Each only translates to an operation, and words the result compactly."""

from jiyi.tools import reading, writing
from jiyi.tools.registry import Call, definitions, run

__all__ = ["Call", "definitions", "reading", "run", "writing"]
