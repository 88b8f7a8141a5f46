"""The set-up's last step: see that every library is whole and Jiyi loads, and record that."""

import csv
import importlib
import json
import sys
from importlib import metadata
from pathlib import Path

from jiyi import __version__


def is_whole(library: metadata.Distribution) -> bool:
    """An install that was killed can leave a library's record without all of its files."""
    names = [row[0] for row in csv.reader((library.read_text("RECORD") or "").splitlines())]
    return bool(names) and all(Path(str(library.locate_file(name))).exists() for name in names)


def main(stamp: Path) -> None:
    if not all(map(is_whole, metadata.distributions())):
        sys.exit("A library is incomplete.")
    importlib.import_module("jiyi.kernel.server")
    # What the environment stands on, which may be a Python that the user later removes.
    interpreter = vars(sys)["_base_executable"]
    content = {"version": __version__, "interpreter": interpreter}
    stamp.write_text(json.dumps(content), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
