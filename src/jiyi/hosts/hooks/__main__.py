"""`python -m jiyi.hosts.hooks HOST HOME` answers the event on its input, and always exits 0."""

import gc
import json
import os
import sys
from pathlib import Path


def main() -> None:
    gc.disable()  # the process is over before a collection could pay
    try:
        _answer(*sys.argv[1:])
    except Exception as error:  # noqa: BLE001
        # For the host's debug log. The message is left out: it may quote the user.
        sys.stderr.write(f"Jiyi's hook gave up: {type(error).__name__}\n")
    os._exit(0)  # nor does the user have to wait for the interpreter to tidy up


def _answer(host: str, home: str) -> None:
    from jiyi.hosts.hooks.events import answer  # an upgrade under way must fail open too

    event = json.loads(sys.stdin.buffer.read().decode("utf-8-sig", errors="replace"))
    if context := answer(host, Path(home), event):
        output = {"hookEventName": event["hook_event_name"], "additionalContext": context}
        sys.stdout.write(json.dumps({"hookSpecificOutput": output}))
        sys.stdout.flush()


main()
