"""Does for a hook what would take too long: starts the kernel, and delivers what is owed."""

import sys
import time
from pathlib import Path

from jiyi.hosts.hooks.link import leased_kernel, within
from jiyi.hosts.hooks.outbox import Outbox
from jiyi.hosts.hooks.state import prune
from jiyi.kernel.launch import ensure_kernel

#: A host writes its transcript a moment after it runs a hook.
_PAUSES_SECONDS = (0.1, 0.2, 0.5, 1)
#: So that couriers cannot pile up before a kernel that hangs.
_LIFE_SECONDS = 120


def run(home: Path, ended: str) -> None:
    """`ended` names the conversation, if any, whose last turn may not be written yet."""
    kernel = leased_kernel(home)
    if kernel is None:
        from jiyi.settings import load_settings  # slow, and seldom needed

        if not load_settings(home).auto_start:
            return
        kernel = ensure_kernel(home)
        kernel.call("lease", {})
    outbox = Outbox(home)
    outbox.catch_up(kernel, outbox.markers())
    for pause in _PAUSES_SECONDS:
        if outbox.markers(ended):
            time.sleep(pause)
            outbox.catch_up(kernel, outbox.markers(ended))
    prune(home)


if __name__ == "__main__":
    within(_LIFE_SECONDS, lambda: run(Path(sys.argv[1]), sys.argv[2]))
