"""What may leave for a bank, and as which document."""

import hashlib
from collections.abc import Collection, Iterable, Iterator

import numpy as np

from jiyi.context.describe import author_of, kind_name, newest_source
from jiyi.curation.caller import Caller
from jiyi.exchange.hindsight.forms import TAG, Document, record_of
from jiyi.exchange.hindsight.incoming import is_pulled
from jiyi.facts import Fact
from jiyi.mind.built import is_outdated
from jiyi.store import citations
from jiyi.store.batches import in_batches
from jiyi.store.messages import Message
from jiyi.workspaces import Workspace, is_within

#: No other kind leaves: proposals and dreams are unconfirmed, and the rest are not memories.
_CONCLUSIONS = ("note", "scene", "portrait")
_CONVERSATION = ("message", "digest", "summary")


def everything(owner: Caller, workspace: Workspace | None, messages: bool) -> list[str]:
    """The ids of all that a push is to consider."""

    def is_chosen(key: str | None) -> bool:
        return workspace is None or (key is not None and is_within(key, workspace.key))

    mind, index = owner.mind, owner.mind.index
    facts = mind.biographies.in_workspace(None).person.facts.values()
    ids = [fact.id for fact in facts if is_chosen(fact.workspace)]
    kinds = index.of_kind(*_CONCLUSIONS, *(_CONVERSATION if messages else ()))
    rows = np.flatnonzero(index.openings() & kinds & index.said_in(is_chosen))
    for serials in in_batches(index.serial[rows].tolist()):
        ids += [record.id for record in mind.by_serial(owner.connection, serials)]
    return ids


def documents(owner: Caller, ids: Collection[str]) -> dict[str, Document]:
    """For those of `ids` that may leave."""
    mind = owner.mind
    found = {
        key: Document(_edition(fact), fact.text, newest_source(mind, fact).moment, "fact, by user")
        for key in ids
        if (fact := _open_fact(owner, key))
    }
    for record in _open_records(owner, ids):
        context = f"{kind_name(record)}, by {author_of(mind, record)}"
        found[record.id] = Document(f"{TAG}:{record.id}", record.text, record.moment, context)
    return found


def may_stay(owner: Caller, document_ids: Collection[str]) -> set[str]:
    """A fact that has been said again since may stay. One that has lost a source may not."""
    records = _open_records(owner, set(map(record_of, document_ids)))
    staying = {f"{TAG}:{record.id}" for record in records}
    for key in document_ids:
        if (fact := _open_fact(owner, record_of(key))) and key in _editions(fact):
            staying.add(key)
    return staying


def _open_fact(owner: Caller, key: str) -> Fact | None:
    """From the biography that has heard nothing from a sealed folder or a confined session."""
    fact = owner.mind.biographies.in_workspace(None).person.by_claim.get(key)
    return fact if fact and fact.until is None and not owner.mind.states.is_archived(fact) else None


def _edition(fact: Fact) -> str:
    """Its words change with its sources, so those name it. No hash of words outlives them."""
    *_, last = _editions(fact)
    return last


def _editions(fact: Fact) -> Iterator[str]:
    sources = hashlib.sha256()
    for source in fact.sources:
        sources.update(source.claim_id.encode())
        yield f"{TAG}:{fact.id}:{sources.hexdigest()[:8]}"


def _open_records(owner: Caller, ids: Collection[str]) -> list[Message]:
    records = [
        record
        for record in owner.mind.by_id(owner.connection, ids)
        if record.kind in (*_CONCLUSIONS, *_CONVERSATION, "statement")
        and not (is_pulled(record) or is_outdated(owner.mind, record))
    ]
    barred = _barred(owner, records)
    return [record for record in records if record.serial not in barred]


def _barred(owner: Caller, records: Iterable[Message]) -> set[int]:
    """The serials of what must stay here, or rests on something that must, however indirectly."""
    mind, known = owner.mind, {record.serial: record for record in records}
    barred = {
        serial
        for serial, record in known.items()
        if record.confined
        or mind.places.seal_of(record.workspace)
        or record.id in mind.states.archived
    }
    if cited := citations.made_by(owner.connection, known.keys() - barred):
        sources = mind.by_serial(owner.connection, {each.span.source for each in cited})
        tainted = _barred(owner, sources)
        barred |= {each.record for each in cited if each.span.source in tainted}
    return barred
