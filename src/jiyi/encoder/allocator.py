"""Hand freed memory back to the system."""

import ctypes
import sys


def trim_heap() -> None:
    """The GNU C library keeps what a thread has freed, which here is over 100 MB."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
