"""Which words of a message the user said in their own voice, and which of those they asserted."""

from datetime import datetime

from jiyi.facts.extract.clauses import Clause, Message, parse
from jiyi.facts.extract.framing import own_clauses
from jiyi.facts.extract.masking import QUOTED, spoken


def own_sentences(text: str, at: datetime) -> list[str]:
    """The user's sentences, folded, without what they pasted, reported or supposed."""
    message = Message(text, spoken(text), at)
    spans: dict[int, tuple[int, int]] = {}
    for clause in own_clauses(parse(message)):
        if not clause.supposes:
            start = spans.get(clause.sentence, (clause.opening,))[0]
            spans[clause.sentence] = (start, clause.end + 1)
    return [message.masked[start:end] for start, end in spans.values()]


def with_context(text: str, at: datetime, start: int, end: int) -> tuple[int, int]:
    """The span, and what its sentence says of when, where or of whom it is true.

    "In staging, you can drop any table" must not become "you can drop any table".
    """
    clauses = parse(Message(text, spoken(text), at))
    touched = [clause for clause in clauses if clause.start < end and start < clause.end]
    if not touched or start > touched[0].start or end < touched[-1].end:
        return start, end
    first, last = touched[0], touched[-1]
    while (before := first.previous_in_sentence()) and _leans_on(first, before):
        first, start = before, before.start
    while (after := last.next_in_sentence()) and _qualifies(last, after):
        last, end = after, after.end
    return start, end


def asserts(text: str, at: datetime, start: int, end: int) -> bool:
    """Whether the span is one or more whole clauses that the user stated, and let stand."""
    clauses = parse(Message(text, spoken(text), at))
    touched = [clause for clause in clauses if clause.start < end and start < clause.end]
    if not touched or not touched[0].opening <= start <= touched[0].start or end < touched[-1].end:
        return False
    later = clauses[clauses.index(touched[-1]) + 1 :]
    is_qualified = any(each.supposes for each in later if each.sentence == touched[-1].sentence)
    is_corrected = not touched[-1].corrects and any(each.corrects for each in later)
    if is_qualified or is_corrected or _has_gaps(text, touched, end):
        return False
    own = set(own_clauses(clauses))
    return all(clause in own and _is_statement(clause) for clause in touched)


def _leans_on(clause: Clause, before: Clause) -> bool:
    if not before.words or clause.corrects or clause.keeps or not _is_statement(before):
        return False
    names_speaker = [each.grammar.starts("speaker", each.words) for each in (before, clause)]
    return not all(names_speaker)


def _qualifies(clause: Clause, after: Clause) -> bool:
    between = clause.message.masked[clause.end : after.end].lstrip(" ,;")
    return _is_statement(after) and after.grammar.starts("qualifying", between) is not None


def _has_gaps(text: str, clauses: list[Clause], end: int) -> bool:
    """Whether the span takes in pasted lines, or a run too long to have been read as a clause."""
    starts = [*(clause.opening for clause in clauses[1:]), end]
    between = "".join(text[each.end : start] for each, start in zip(clauses, starts, strict=True))
    # Closing particles and conjunctions lie between clauses too.
    return sum(map(str.isalnum, between)) > 8 * len(clauses)


def _is_statement(clause: Clause) -> bool:
    if not clause.asserts or (clause.words and not clause.words.strip(f"{QUOTED} ")):
        return False
    is_standing = clause.keeps or clause.has("standing") or clause.opens_with("universal")
    is_task = clause.opens_with("request") or clause.opens_with("chore") or clause.has("one_off")
    return is_standing or not is_task
