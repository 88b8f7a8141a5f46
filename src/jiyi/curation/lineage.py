"""Where a record came from, what it was before, and what was built on it."""

from collections.abc import Sequence

from jiyi.context.describe import author_of, fact_hit
from jiyi.curation.caller import Caller
from jiyi.facts import Fact
from jiyi.ids import holder_of
from jiyi.results.records import Evidence, Hit, Lineage
from jiyi.store import citations
from jiyi.store.citations import Span
from jiyi.store.messages import Message

#: Of a fact that was said very often, or a record with very many sources.
_MOST_SHOWN = 50


def trace(caller: Caller, record_id: str) -> Lineage:
    hit, mind = caller.hit(record_id), caller.mind
    if fact := caller.viewpoint.fact(record_id):
        sources = mind.biographies.sources
        told = fact.sources[-_MOST_SHOWN:]
        spans = [Span(sources[each.message_id].serial, each.start, each.end) for each in told]
        evidence = _evidence(caller, spans, within=fact.text)
        return Lineage(hit, evidence, _versions(caller, fact), _built_on(caller, spans, hit))
    (record,) = mind.by_id(caller.connection, [record_id])
    spans = [Span(record.serial, 0, len(record.text))]
    stated = filter(None, (caller.viewpoint.fact(each.id) for each in mind.facts_of(record)))
    derived = [fact_hit(mind, each, 0) for each in stated] + _built_on(caller, spans, hit)
    return Lineage(hit, _evidence(caller, spans), _series(caller, record) or [hit], derived)


def _evidence(caller: Caller, spans: Sequence[Span], within: str = "") -> list[Evidence]:
    """Follow written records to what was said. Words out of reach show only `within` a fact."""
    mind, found = caller.mind, []
    records = {x.serial: x for x in mind.by_serial(caller.connection, {x.source for x in spans})}
    visible = {each.serial for each in caller.hits.visible(records.values())}
    for source, start, end in spans:
        record = records.get(source)
        if record is None or not (source in visible or record.text[start:end] in within):
            continue
        if record.kind in ("message", "statement"):
            by, words = author_of(mind, record), record.text[start:end]
            found.append(Evidence(record.id, record.ref, by, record.moment, start, end, words))
    written = [serial for serial, record in records.items() if record.kind != "message"]
    deeper = [each.span for each in citations.made_by(caller.connection, written)][-_MOST_SHOWN:]
    found += _evidence(caller, deeper) if deeper else []
    return sorted(dict.fromkeys(found), key=lambda each: each.at)


def _versions(caller: Caller, fact: Fact) -> list[Hit]:
    viewpoint = caller.viewpoint
    source = caller.mind.biographies.sources[holder_of(fact.id)]
    facts = viewpoint.biography_of(source).person.facts
    while fact.superseded_by:
        fact = facts[fact.superseded_by]
    replaced_by: dict[str, list[Fact]] = {}
    for each in facts.values():
        if each.superseded_by:
            replaced_by.setdefault(each.superseded_by, []).append(each)
    chain = [fact]
    for later in chain:
        chain += replaced_by.pop(later.id, ())
    shown = sorted(filter(viewpoint.sees_fact, chain[:_MOST_SHOWN]), key=lambda each: each.since)
    return [fact_hit(caller.mind, each, 0) for each in shown]


def _series(caller: Caller, record: Message) -> list[Hit]:
    if record.kind not in ("project", "persona", "portrait"):
        return []
    series = [x for x in caller.mind.shelf.all(record.kind) if x.workspace == record.workspace]
    return caller.hits.whole(series[-_MOST_SHOWN:])


def _built_on(caller: Caller, spans: Sequence[Span], hit: Hit) -> list[Hit]:
    citing = citations.citing(caller.connection, {span.source for span in spans})
    serials = sorted({each.record for each in citing})[-_MOST_SHOWN:]
    records = caller.mind.by_serial(caller.connection, serials)
    # A statement shows as its fact, among the versions.
    others = [each for each in records if each.kind != "statement" and each.id != hit.id]
    return caller.hits.whole(others)
