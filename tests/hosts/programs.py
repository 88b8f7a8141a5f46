"""The real Claude Code and Codex, from their makers' npm packages. Installed once per machine.

`python -m tests.hosts.programs` does that ahead of the tests.
"""

import shutil
import subprocess
import sys

from filelock import FileLock

from jiyi.paths import cache_folder

CLAUDE_CODE, CODEX = "2.1.358", "0.177.4"
# Read before any test changes the environment.
FOLDER = cache_folder() / f"test-hosts-{CLAUDE_CODE}-{CODEX}"
_SUFFIX = ".exe" if sys.platform == "win32" else ""


def install():
    FOLDER.mkdir(parents=True, exist_ok=True)
    with FileLock(FOLDER / "lock"):
        if not (FOLDER / "done").exists():
            npm = shutil.which("npm")
            assert npm, "The tests of Claude Code and Codex need npm."
            packages = [f"@anthropic-ai/claude-code@{CLAUDE_CODE}", f"@openai/codex@{CODEX}"]
            options = ["--ignore-scripts", "--no-audit", "--no-fund", "--prefix", str(FOLDER)]
            subprocess.run([npm, "install", *options, *packages], check=True)
            (FOLDER / "done").touch()


def claude():
    return _program("@anthropic-ai/claude-code-*/claude")


def codex():
    return _program("@openai/codex-*/vendor/*/bin/codex")


def _program(pattern):
    install()
    return str(min(FOLDER.glob(f"node_modules/{pattern}{_SUFFIX}")))


if __name__ == "__main__":
    install()
