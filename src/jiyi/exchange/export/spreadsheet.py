"""An export as CSV. The last column has the rest of each line, so that it can be imported."""

import csv
import json
import re
from collections.abc import Iterable
from typing import TextIO

from jiyi.exchange.export.lines import Line

DATA_COLUMN = "jiyi"
_SHOWN = ("type", "kind", "at", "role", "speaker", "workspace")
#: A spreadsheet would run these as formulas, or turn them into numbers, dates or truth values.
_ACTIVE = re.compile(r"\s*[=+\-@＝＋－＠]|['\t\r\n]|[\d\s.,:/%$¥€eE+\-]+$|(?i:true|false)$")


def write(file: TextIO, lines: Iterable[Line]) -> None:
    writer = csv.writer(file, quoting=csv.QUOTE_ALL)
    writer.writerow([*_SHOWN, "text", DATA_COLUMN])
    for line in lines:
        cells = [*(line.get(name, "") for name in _SHOWN), line.pop("text", "")]
        writer.writerow([*map(_as_text, cells), json.dumps(line, ensure_ascii=False)])


def text_of(cell: str) -> str:
    return cell.removeprefix("'")


def _as_text(cell: str) -> str:
    return f"'{cell}" if _ACTIVE.match(cell) else cell
