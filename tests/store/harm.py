"""Ways in which files get damaged, and processes killed."""

import subprocess
import sys

from tests.support import PATIENCE

#: Each is a statement about the file's bytes, `data`.
DAMAGE = {
    "header": "data[:100] = bytes(100)",
    "schema": "data[100:4096] = b'x' * 3996",
    "letter": "data[data.index(b'CREATE TABLE messages') + 2] = 0xE9",
    "middle": "data[8192:] = b'x' * (len(data) - 8192)",
    "cut short": "del data[12288:]",
    "overwritten": "data[:] = b'not a database' * 100",
}


def damage(path, how):
    # By another process: on POSIX, closing a file drops this one's SQLite locks on it.
    script = (
        "import sys\n"
        "with open(sys.argv[1], 'r+b') as file:\n"
        "    data = bytearray(file.read())\n"
        f"    {DAMAGE.get(how, how)}\n"
        "    file.seek(0), file.write(data), file.truncate()\n"
    )
    subprocess.run([sys.executable, "-I", "-S", "-c", script, path], check=True)


def killed_at(function, call):
    """Make a call on `memory` in a process that dies on entering a function of Jiyi's."""
    owner, name = function.rsplit(".", 1)
    script = (
        "import os, pkgutil\n"
        "from jiyi import Memory\n"
        "memory = Memory(background=False)\n"
        f"setattr(pkgutil.resolve_name('jiyi.{owner}'), '{name}', lambda *_: os._exit(9))\n"
        f"memory.{call}\n"
    )
    done = subprocess.run([sys.executable, "-c", script], timeout=PATIENCE, check=False)
    assert done.returncode == 9
