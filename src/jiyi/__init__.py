"""Long-term memory for AI agents: local, automatic, in Chinese and English."""

from typing import TYPE_CHECKING

from jiyi.errors import JiyiError

if TYPE_CHECKING:
    from jiyi.memory import Memory

__version__ = "0.2.0"
__all__ = ["JiyiError", "Memory"]


def __getattr__(name: str) -> object:
    # The core is imported on first use, so that the command line starts quickly.
    if name == "Memory":
        from jiyi.memory import Memory

        return Memory
    raise AttributeError(f"module 'jiyi' has no attribute {name!r}")
