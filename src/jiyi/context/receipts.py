"""Note what was given to a model, and read such notes back."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import Connection

from jiyi.clock import from_micros, to_micros
from jiyi.context.briefing import Briefing
from jiyi.context.hits import HitMaker
from jiyi.context.viewpoint import Viewpoint
from jiyi.mind.mind import Mind
from jiyi.results import conversation as results
from jiyi.store.decisions import session_key
from jiyi.store.receipts import Occasion, Receipt
from jiyi.text.tokens import estimate_tokens


def receipt_for(
    receipt_id: str,
    kind: Occasion,
    session: str,
    at: datetime,
    briefing: Briefing,
    message_id: str | None = None,
) -> Receipt:
    text = briefing.profile.block.text + briefing.recall.text
    return Receipt(
        id=receipt_id,
        session=session_key(session),
        kind=kind,
        message=message_id,
        at=to_micros(at),
        characters=len(text),
        tokens=estimate_tokens(text),
        level=briefing.profile.level,
        items=[*briefing.profile.reasons, *briefing.reasons],
    )


def describe_receipts(
    connection: Connection, mind: Mind, receipts: Sequence[Receipt]
) -> list[results.Receipt]:
    ids = {record_of(item.id) for receipt in receipts for item in receipt.items}
    ids.update(receipt.message for receipt in receipts if receipt.message)
    hits = HitMaker(connection, Viewpoint.inspecting(mind)).by_id(ids)
    return [
        results.Receipt(
            id=receipt.id,
            at=from_micros(receipt.at).astimezone(),
            message=hits.get(receipt.message or ""),
            delivery="delivered" if receipt.delivered else "unknown",
            characters=receipt.characters,
            tokens=receipt.tokens,
            level=receipt.level,
            items=[results.Given(*item, hits.get(record_of(item.id))) for item in receipt.items],
        )
        for receipt in receipts
    ]


def record_of(item_id: str) -> str:
    """An item's id may add a word to its record's: a fact that "ended", a project's "task"."""
    record_id, _, last = item_id.rpartition(".")
    return record_id if record_id and not last.isdigit() else item_id
