"""A health check of what is held. It changes nothing."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from itertools import islice

from jiyi.context.describe import fact_hit, weight_of
from jiyi.curation.caller import Caller
from jiyi.curation.wording import gist_of
from jiyi.facts import Fact
from jiyi.mind.concerns import concern_state
from jiyi.results.records import Audit, Finding, Problem
from jiyi.store import citations
from jiyi.store.messages import RecordKind

_SHOWN = 10
#: A fact is stale when it has faded to this share of its importance.
_FADED = 0.2
#: The kinds that a model writes, and that should lead back to something that was said.
_SOURCED: tuple[RecordKind, ...] = ("proposal", "judgement")


def audit(caller: Caller) -> Audit:
    mind = caller.mind
    holding = (fact for fact in caller.viewpoint.facts() if fact.until is None)
    facts = [fact for fact in holding if not mind.states.is_archived(fact)]
    groups: dict[Problem, list[list[Fact]]] = {
        "duplicate": list(_duplicates(facts)),
        "conflict": list(_conflicts(facts)),
        "stale": [[fact] for fact in facts if _is_stale(caller, fact)],
    }
    counts = Counter[str]({problem: len(found) for problem, found in groups.items()})
    findings = [
        Finding(problem, [fact_hit(mind, fact, 0) for fact in group[:_SHOWN]])
        for problem, found in groups.items()
        for group in found[:_SHOWN]
    ]
    written = caller.hits.visible(each for kind in _SOURCED for each in mind.shelf.all(kind))
    cited = {
        each.record for each in citations.made_by(caller.connection, [x.serial for x in written])
    }
    unsourced = [each for each in written if each.serial not in cited and each.text]
    counts["no_source"] = len(unsourced)
    findings += [
        Finding("no_source", [hit]) for hit in caller.hits.whole(islice(unsourced, _SHOWN))
    ]
    return Audit(findings, dict(counts))


def _duplicates(facts: list[Fact]) -> Iterator[list[Fact]]:
    return _sharing(facts, lambda fact: (gist_of(fact.text), fact.due, fact.polarity == "dislike"))


def _conflicts(facts: list[Fact]) -> Iterator[list[Fact]]:
    """The same words in the opposite sense, or with another figure."""

    def subject(fact: Fact) -> frozenset[str]:
        return frozenset(word for word in gist_of(fact.text).words if word.isalpha())

    lasting = [fact for fact in facts if fact.kind not in ("promise", "debt")]
    for group in _sharing(lasting, subject):
        if len({gist_of(fact.text) for fact in group}) > 1:
            yield group


def _sharing(facts: list[Fact], key: Callable[[Fact], Hashable]) -> Iterator[list[Fact]]:
    """Groups with one key, whose facts are given in the same places."""
    groups: dict[Hashable, list[Fact]] = {}
    for fact in facts:
        if gist_of(fact.text).words:
            groups.setdefault(key(fact), []).append(fact)
    for group in groups.values():
        places = Counter(fact.workspace for fact in group) if len(group) > 1 else {}
        meeting = [x for x in group if None in places or places.get(x.workspace, 0) > 1]
        if len(meeting) > 1:
            yield meeting


def _is_stale(caller: Caller, fact: Fact) -> bool:
    mind, at = caller.mind, caller.viewpoint.at
    if fact.kind == "promise":
        return concern_state(mind.states, fact, at.date()) == "cooled"
    importance = mind.marks.importance(fact)
    return weight_of(fact, importance, at) < _FADED * importance
