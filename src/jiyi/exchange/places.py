"""Where files may be written and read."""

import os
import secrets
from pathlib import Path

from jiyi.clock import now
from jiyi.errors import InvalidInputError
from jiyi.paths import local_path
from jiyi.settings import Settings


def exports_folder(home: Path, settings: Settings) -> Path:
    """Outside the data folder, of which forgetting answers for every byte."""
    if settings.exports_folder:
        return local_path(settings.exports_folder).expanduser().absolute()
    return home.with_name(f"{home.name}-exports")


def new_export(home: Path, settings: Settings, suffix: str) -> Path:
    name = f"jiyi-{now():%Y%m%d-%H%M%S}-{secrets.token_hex(2)}{suffix}"
    return exports_folder(home, settings) / name


def outside(home: Path, path: str | Path) -> Path:
    """`path` with links followed, unless it lies in the data folder."""
    real = Path(os.path.realpath(local_path(str(path)).expanduser()))
    # Compared as files, because a name may be spelled in another case.
    if any(os.path.exists(each) and each.samefile(home) for each in (real, *real.parents)):  # noqa: PTH110
        raise InvalidInputError("exchange.inside_home", path=real, home=home)
    return real
