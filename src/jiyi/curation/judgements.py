"""A model's conclusions, and the verdicts on them, which are events and never change their text."""

from typing import cast

from jiyi.capture.writing import one_line, write
from jiyi.clock import from_micros, to_micros
from jiyi.curation.caller import Caller
from jiyi.errors import InvalidInputError, NotFoundError
from jiyi.mind.minds import decide
from jiyi.results.review import Judgement, Ruling, Verdict
from jiyi.store.decisions import Decision
from jiyi.store.details import Form
from jiyi.store.messages import Message, Role

_FIELDS = ("conclusion", "basis", "disproof")


def judge(caller: Caller, conclusion: str, basis: str, disproof: str) -> str:
    parts = [one_line(each) for each in (conclusion, basis, disproof)]
    if not all(parts):
        raise InvalidInputError("errors.incomplete_judgement")
    author, form = caller.author(), Form(fields=_FIELDS)
    return write(caller.connection, caller.mind, author, "judgement", parts, form).id


def rule_on(caller: Caller, judgement_id: str, verdict: Verdict) -> str:
    record = caller.mind.shelf.get("judgement", judgement_id)
    if record is None or not caller.hits.visible([record]):
        raise NotFoundError("errors.no_judgement", id=judgement_id)
    choice, at = f"{caller.author().role}:{verdict}", to_micros(caller.viewpoint.at)
    decide(caller.connection, caller.mind, Decision("verdict", record.id, choice, at))
    return record.id


def describe_judgement(caller: Caller, record: Message) -> Judgement:
    rulings = []
    for decision in caller.mind.states.verdicts.get(record.id, ()):
        by, _, verdict = decision.choice.partition(":")
        rulings.append(Ruling(cast("Role", by), cast("Verdict", verdict), from_micros(decision.at)))
    # The owner's word outranks the model's, however much later that came.
    ranked = sorted(rulings, key=lambda ruling: ruling.by == "user")
    return Judgement(
        id=record.id,
        **Form.read(record.detail).values_in(record.text),
        at=record.moment,
        workspace=record.workspace,
        ruling=ranked[-1] if ranked else None,
        rulings=rulings,
    )
