"""Records that another plugin had written, rather than heard."""

import json
from datetime import datetime
from typing import Any

from jiyi.capture.writing import one_line
from jiyi.exchange.items import Record
from jiyi.store.details import Detail
from jiyi.store.messages import RecordKind


def written(
    key: str, kind: RecordKind, at: datetime, parts: list[str], detail: Detail, **fields: Any
) -> Record:
    """Each part takes one line. All but a statement are the assistant's, unless `role` is given."""
    fields.setdefault("role", "user" if kind == "statement" else "assistant")
    text = "\n".join(map(one_line, parts))
    return Record(id=key, kind=kind, at=at, detail=json.loads(detail.stored()), text=text, **fields)
