"""Find the kernel of a data folder, or start one that outlives this process."""

import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path

from jiyi.errors import KernelError, StoreError
from jiyi.kernel.client import FAILURE_FILE, Kernel, find_kernel
from jiyi.kernel.logs import FILE_NAME
from jiyi.paths import make_private_folder
from jiyi.processes import start_detached

#: The exit status of a kernel that gave way to another.
ALREADY_RUNNING = 3
_START_SECONDS = 60
_POLL_SECONDS = 0.05
# The host's keys are not the kernel's business, and its project's modules must not shadow ours.
_WITHHELD = re.compile(r"KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL|^PYTHON(PATH|HOME)$", re.IGNORECASE)


def current_kernel(home: Path) -> Kernel | None:
    """The running kernel, if there is one. An older one is replaced first."""
    kernel = find_kernel(home)
    return ensure_kernel(home) if kernel and kernel.is_outdated else kernel


def ensure_kernel(home: Path) -> Kernel:
    """A kernel of this version or a later. One that this starts must soon be held or leased."""
    deadline = time.monotonic() + _START_SECONDS
    process = None
    while (kernel := find_kernel(home)) is None or kernel.is_outdated:
        # The other kernel may have been on its way out.
        if process is None or process.poll() == ALREADY_RUNNING:
            process = _spawn(home)
        if process.returncode is not None or time.monotonic() > deadline:
            raise _failure(home)
        time.sleep(_POLL_SECONDS)
    return kernel


def _failure(home: Path) -> KernelError:
    try:
        message = json.loads((home / FAILURE_FILE).read_bytes())["error"]
    except OSError:
        return KernelError("panel.no_kernel", log=home / FILE_NAME)
    return KernelError("errors.relayed", message=message)


def _spawn(home: Path) -> subprocess.Popen[bytes]:
    try:
        make_private_folder(home)
    except OSError as error:
        raise StoreError("errors.store_failed", path=home, cause=error) from error
    passed = {
        name: value
        for name, value in os.environ.items()
        if name.startswith("JIYI_") or not _WITHHELD.search(name)
    }
    command = [sys.executable, "-P", "-m", "jiyi", "serve", "--for-clients"]
    return start_detached(command, cwd=home, env=passed | {"JIYI_HOME": str(home)})
