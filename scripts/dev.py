"""Set up `.venv` and run something in it. Needs only Python 3.11 or later.

python scripts/dev.py demo      see Jiyi remember across a restart
python scripts/dev.py test      run the tests; further arguments go to pytest
python scripts/dev.py lint      check style and types
python scripts/dev.py package   build the wheel and try it outside the checkout
python scripts/dev.py pack      build the npm package for DSH; `pack-offline` for no network
"""

import hashlib
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")

#: For each task: what it installs, and the arguments of each run of Python.
TASKS = {
    "demo": (".", [["-m", "jiyi", "demo"]]),
    "test": (".[dev]", [["-m", "pytest", "-n", "2"]]),
    "lint": (
        ".[dev]",
        [["-m", "ruff", "check"], ["-m", "ruff", "format", "--check"], ["-m", "mypy"]],
    ),
    "package": (".", [["scripts/check_package.py"]]),
    "pack": (".[dev]", [["scripts/pack_plugin.py"]]),
    "pack-offline": (".[dev]", [["scripts/pack_offline.py"]]),
}
OLDEST_PYTHON = (3, 11)


def run(*command: object) -> None:
    if status := subprocess.call([str(part) for part in command], cwd=ROOT):
        sys.exit(status)


def set_up(requirement: str) -> None:
    """Install once, and again whenever the dependencies change."""
    inputs = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    stamp = VENV / f"installed-{hashlib.sha256(requirement.encode() + inputs).hexdigest()[:12]}"
    if stamp.exists() and PYTHON.exists():
        return
    print(f"Setting up {VENV}", flush=True)
    if not (PYTHON.exists() and any(PYTHON.parent.glob("pip*"))):
        run(sys.executable, "-m", "venv", VENV)
    for earlier in VENV.glob("installed-*"):
        earlier.unlink()
    run(PYTHON, "-m", "pip", "install", "--quiet", "-c", "constraints.txt", "-e", requirement)
    stamp.touch()


def main(task: str = "", *extra: str) -> None:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"Jiyi needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    if task not in TASKS:
        sys.exit(__doc__)
    requirement, runs = TASKS[task]
    set_up(requirement)
    for arguments in runs:
        run(PYTHON, *arguments, *extra)


if __name__ == "__main__":
    main(*sys.argv[1:])
