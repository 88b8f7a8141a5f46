"""Which fact a retraction takes back, if it is about a fact at all."""

from jiyi.facts.claims import DONE
from jiyi.facts.fold.context import TOPIC_SPAN, Said
from jiyi.facts.fold.ties import Tie
from jiyi.facts.keys import weight, words_of
from jiyi.facts.records import Fact

#: The kinds that are asked for, and so can turn out not to be needed.
_ASKED_FOR = ("promise", "rule", "anchor")
#: How many foreign words the retraction of a promise or a rule may bring, by way of a reason.
_REASON = 4


def is_taken_back(said: Said, fact: Fact) -> bool:
    """Whether a bare "scratch that" is about `fact`. The claim's `slot` gives its grounds."""
    tie, grounds = Tie(said, fact), said.claim.slot
    if not tie.holds or tie.foreign > _REASON:
        return False
    if fact.health:
        return grounds == "untrue" and tie.is_named
    if fact.kind in ("promise", "rule"):
        return grounds != "untrue" or tie.is_bare
    if fact.kind == "anchor" or grounds == "untrue":
        return tie.is_bare
    return tie.is_bare and grounds != "needless" and fact.kind != "name"


def called_off(said: Said) -> list[Fact]:
    """The recent rule, promise or anchor that "no more fun facts" names, if there is one."""
    words = set(said.claim.key.split())
    kinds = ("promise",) if said.claim.slot == DONE else _ASKED_FOR
    recent = (fact for fact in said.recent(TOPIC_SPAN) if fact.kind in kinds and not fact.health)
    shared = {fact: weight(words & set(words_of(fact.value))) for fact in recent}
    best = max(shared, key=shared.__getitem__, default=None)
    if best is None:
        return []
    # After other work, most of what the remark says has to be the fact's own words.
    share = 0.25 if said.follows(best) else 0.6
    return [best] if shared[best] >= max(1, share * weight(words)) else []
