"""DeepSeek Harness (DSH): the shell that runs inside it, in `plugin`, and its installer."""

from jiyi.hosts.dsh.home import dsh_home
from jiyi.hosts.dsh.installer import (
    install,
    is_installed,
    is_newer,
    problems,
    profiles_with_package,
    uninstall,
    wired_home,
)

__all__ = [
    "dsh_home",
    "install",
    "is_installed",
    "is_newer",
    "problems",
    "profiles_with_package",
    "uninstall",
    "wired_home",
]
