"""A real kernel that takes itself for another release."""

import os
import subprocess
import sys
from contextlib import contextmanager

from jiyi.kernel.client import find_kernel
from tests.support import eventually


def serving_as(version):
    script = f"import jiyi; jiyi.__version__ = {version!r}; from jiyi.cli import main; main()"
    return [sys.executable, "-c", script, "serve"]


@contextmanager
def kernel_of(version, home):
    environment = os.environ | {"JIYI_HOME": str(home)}
    with subprocess.Popen(serving_as(version), env=environment) as process:
        try:
            eventually(lambda: (kernel := find_kernel(home)) and kernel.version == version)
            yield process
        finally:
            process.kill()
