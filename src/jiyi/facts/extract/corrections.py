"""Second thoughts about something just said: a new value for it, or calling it off.

People word these too freely for frames. So each value that could be meant becomes a claim, with
the words around it, and the fold takes the first that fits what the session last said.
"""

from collections.abc import Iterator
from dataclasses import replace

from jiyi.facts.claims import DONE, Claim, Kind, Polarity
from jiyi.facts.extract.clauses import Clause
from jiyi.facts.extract.frames import Hit, Span, hits, spelling
from jiyi.facts.extract.promises import due_in, without_dates
from jiyi.facts.extract.quantities import quantities
from jiyi.facts.extract.tasks import LONGEST_REMARK, asks_for_something
from jiyi.facts.extract.values import fit, shapes_of
from jiyi.facts.keys import CODE, key_of, weight, words_of

_MOST_CANDIDATES = 4
_POLARITIES: tuple[Polarity, ...] = ("dislike", "like")
_CALLED_OFF: tuple[Kind, ...] = ("rule", "promise")
#: With more words than this around it, a figure is part of a new remark.
_MOST_OTHER_WORDS = 2
#: The most content words in a remark that only takes something back.
_MOST_WORDS = 7


def read_corrections(clauses: list[Clause]) -> list[Claim]:
    """Every reading of the message as a correction, the most exact first."""
    if not clauses or len(clauses[0].message.text) > LONGEST_REMARK:
        return []
    return [
        *_called_off_by_kind(clauses),
        *_new_values(clauses),
        *_changes_of_heart(clauses),
        *_retractions(clauses),
    ]


def _new_values(clauses: list[Clause]) -> list[Claim]:
    text = clauses[0].message.text
    admitted = text.startswith("*") or any(map(admits, clauses))
    if "\n" in text.strip() or not (admitted or _hints_at_correction(clauses)):
        return []
    spoken = [
        clause
        for clause in clauses
        if clause.words and ("?" not in clause.stop or clause.has("changing"))
    ]
    spoken = [clause for clause in spoken if not clause.opens_with("disowning")]
    # "Thursday is no good, make it Friday": the clause that announces the change comes first.
    spoken.sort(key=lambda clause: not clause.has("changing"))
    found = [claim for clause in spoken for claim in _amendments(clause, admitted=admitted)]
    most = _MOST_OTHER_WORDS * (2 if admitted else 1)
    found = [claim for claim in found if weight(claim.key.split()) <= most]
    return found[:_MOST_CANDIDATES]


def _hints_at_correction(clauses: list[Clause]) -> bool:
    """With no slip admitted, "now" or "actually" counts only in a short remark."""
    if clauses[0].has("adding") or not any(clause.has("second_thought") for clause in clauses):
        return False
    if any(clause.has("changing") for clause in clauses):
        return True
    words = [word for clause in clauses for word in _topic(clause, clause.words).split()]
    return weight(words) <= _MOST_WORDS and not asks_for_something(clauses)


def _retractions(clauses: list[Clause]) -> list[Claim]:
    """Calling something off, by some of its words or as "that"."""
    claims = []
    if clause := next((each for each in clauses if each.asserts and each.has("dropping")), None):
        topic = " ".join(each.grammar.without("dropping", each.words) for each in clauses)
        words = words_of(clause.grammar.without("talk", topic))
        if 0 < weight(words) <= _MOST_WORDS:
            sign = DONE if clause.has("finishing") else ""
            key = " ".join(words)
            claims.append(Claim("retract", clause.opening, clause.end, slot=sign, key=key))
    if clause := next((each for each in clauses if each.asserts and each.has("disowning")), None):
        claims.append(Claim("retract", clause.opening, clause.end, slot=_grounds(clause)))
    return claims


def _grounds(clause: Clause) -> str:
    """Why something is taken back: it was `untrue`, it is `needless`, or no reason is given."""
    return next((each for each in ("untrue", "needless") if clause.has(each)), "")


def read_denials(clauses: list[Clause]) -> list[Claim]:
    """The "not bees" of "allergic to wasps, not bees" ends a recent fact with just that value."""
    return [
        Claim("end", clause.start, clause.end, key=key_of(found["denied"]))
        for clause in clauses
        if (found := clause.grammar.find("denial", clause.words))
    ]


def _changes_of_heart(clauses: list[Clause]) -> Iterator[Claim]:
    for clause in clauses:
        for polarity in _POLARITIES:
            found = clause.asserts and clause.grammar.find(f"come_to_{polarity}", clause.whole)
            if found:
                # A feeling with no object of its own is about something else in the message.
                key = " ".join(words_of(found.groupdict().get("thing") or clause.message.masked))
                yield Claim(
                    "turn", clause.start, clause.end, key=key, text=clause.text, polarity=polarity
                )
                break


def _called_off_by_kind(clauses: list[Clause]) -> Iterator[Claim]:
    """ "Lose that rule" and its like, which name a kind of fact and nothing more."""
    for clause in clauses:
        if clause.asserts and clause.has("calling_off"):
            named = (kind for kind in _CALLED_OFF if clause.has(f"{kind}_noun"))
            yield from (Claim("retract", clause.opening, clause.end, kind) for kind in named)


def admits(clause: Clause) -> bool:
    """Whether the clause owns up to a slip."""
    is_apology = clause.has("apology") and clause.grammar.find("contrast", clause.message.masked)
    return clause.corrects or (clause.has("slip") and not clause.asks) or bool(is_apology)


def _amendments(clause: Clause, *, admitted: bool) -> Iterator[Claim]:
    for hit in hits("amendment", clause):
        span = fit(hit.frame.shape or "any", clause, hit.span("value") or (0, 0))
        if span is None:
            continue
        text = spelling(clause, span)
        bare = Claim("amend", clause.start, clause.end, text=text, corrects=admitted)
        if hit.frame.slot:
            yield replace(bare, slot=hit.frame.slot, value=text)
            continue
        # In "the meeting moved to Friday", it is the meeting that has a new date.
        subject = _topic(clause, hit.folded("meant")).split()
        # And "404, not 500" corrects whatever said 500.
        subject += words_of(" ".join(CODE.findall(clause.message.masked[span[1] : clause.end])))
        readings = (
            _date(clause, span, bare),
            _figure(clause, span, bare) or _wording(hit, span, bare),
        )
        for reading in filter(None, readings):
            yield replace(reading, key=" ".join([*subject, *reading.key.split()]))


def _date(clause: Clause, span: Span, bare: Claim) -> Claim | None:
    """A due date, or a day of the year."""
    words = clause.message.masked[span[0] : span[1]]
    due, day = due_in(clause, span), clause.grammar.find("day", words)
    if day:
        value, rest = spelling(clause, _within(span, day.span())), words.replace(day[0], " ")
        return replace(bare, due=due, value=value, slot="birthday", key=_topic(clause, rest))
    return replace(bare, due=due, key=_topic(clause, without_dates(clause, span))) if due else None


def _wording(hit: Hit, span: Span, bare: Claim) -> Claim | None:
    """New words, with all that they could be in `slot`: a name, a place, a complement."""
    clause = hit.clause
    is_long = weight(words_of(bare.text)) > _MOST_OTHER_WORDS
    if (is_long and not bare.corrects) or clause.has("call_off") or not _topic(clause, bare.text):
        return None
    has_contrast = clause.grammar.find("contrast", clause.message.masked)
    is_complement = clause.completes or hit.folded("meant") or has_contrast
    is_cued = any(each and each.has("as_of_now") for each in (clause, clause.before))
    shapes = shapes_of(clause, span) if bare.corrects or is_cued else []
    if "name" in shapes and clause.has("naming"):
        shapes.append("called")
    if clause.has("located"):
        shapes.append("location")
    if is_complement or bare.corrects:
        shapes.append("complement" if is_complement else "words")
    return replace(bare, value=bare.text, slot=" ".join(shapes)) if shapes else None


def _figure(clause: Clause, span: Span, bare: Claim) -> Claim | None:
    """The one amount or code in the span."""
    message = clause.message
    words, text = message.masked[span[0] : span[1]], message.text[span[0] : span[1]]
    amounts, codes = quantities(clause.grammar, words, text), list(CODE.finditer(words))
    if len(amounts) > 1 or not (amounts or len(codes) == 1):
        return None
    if codes and "-" in codes[0][0]:
        amounts = []  # a telephone number or a parking space
    start, end = (amounts[0].start, amounts[0].end) if amounts else codes[0].span()
    return replace(
        bare,
        value=text[codes[0].start() : codes[0].end()] if codes else "",
        amount=amounts[0].amount if amounts else None,
        unit=amounts[0].unit if amounts else "",
        key=_topic(clause, f"{words[:start]} {words[end:]}"),
    )


def _topic(clause: Clause, words: str) -> str:
    return " ".join(words_of(clause.grammar.without("talk", words.lower())))


def _within(outer: Span, inner: Span) -> Span:
    return outer[0] + inner[0], outer[0] + inner[1]
