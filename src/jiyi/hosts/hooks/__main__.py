"""`python -m jiyi.hosts.hooks HOST HOME` answers the event on its input, and always exits 0."""

import json
import sys
from pathlib import Path

from jiyi.hosts.hooks.events import answer


def main() -> None:
    try:
        host, home = sys.argv[1:]
        event = json.loads(sys.stdin.buffer.read().decode("utf-8-sig", errors="replace"))
        if context := answer(host, Path(home), event):
            output = {"hookEventName": event["hook_event_name"], "additionalContext": context}
            sys.stdout.write(json.dumps({"hookSpecificOutput": output}))
    except Exception as error:  # noqa: BLE001
        # For the host's debug log. The message is left out: it may quote the user.
        sys.stderr.write(f"Jiyi's hook gave up: {type(error).__name__}\n")


main()
