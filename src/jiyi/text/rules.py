"""Language rules are data: each package that has some keeps `rules/<language>.toml`."""

import re
import tomllib
from functools import cache
from importlib import resources
from typing import Any

from jiyi.locales import Language

LANGUAGES: tuple[Language, ...] = ("en", "zh")


def load_rules(package: str, name: str) -> dict[str, Any]:
    """The parsed contents of `rules/<name>.toml` in `package`."""
    source = resources.files(package) / "rules" / f"{name}.toml"
    return tomllib.loads(source.read_text(encoding="utf-8"))


@cache
def pattern_for(package: str, name: str) -> re.Pattern[str]:
    """The verbose pattern `name` of every language in `package`, as one."""
    patterns = (load_rules(package, language)[name] for language in LANGUAGES)
    return re.compile("\n|".join(patterns), re.VERBOSE)
