"""The tools' definitions, from a file: importing `jiyi.tools` would hold up the handshake.

After changing a tool, renew the file with `python -m jiyi.hosts.mcp.catalogue`.
"""

import json
from pathlib import Path
from typing import Any

_FILE = Path(__file__).with_name("tools.json")


def offered(switched_off: list[str]) -> list[dict[str, Any]]:
    definitions = json.loads(_FILE.read_bytes())
    return [each for each in definitions if not set(each["switches"]) & set(switched_off)]


if __name__ == "__main__":
    from jiyi.tools import definitions

    _FILE.write_bytes(json.dumps(definitions(), indent=1).encode() + b"\n")
