"""Where each record stands, as folded from the decisions about it."""

from collections import defaultdict
from datetime import datetime
from typing import Literal

from jiyi.clock import MICROS_PER_DAY, to_micros
from jiyi.facts import Fact
from jiyi.store.decisions import Decision
from jiyi.store.messages import Message

#: An item that has failed this often in a row is set aside, until the owner has it tried again.
MOST_FAILURES = 3
_WAITING_DAYS = 14

Review = Literal["unconfirmed", "shelved", "approved", "rejected"]


class States:
    def __init__(self) -> None:
        #: For each archived message or claim, the records whose archiving took it along.
        self.archived: dict[str, set[str]] = {}
        self._taken_by: dict[str, set[str]] = defaultdict(set)
        #: The latest decision on each proposal, and on each promise.
        self.reviews: dict[str, Decision] = {}
        self.concerns: dict[str, Decision] = {}
        #: For each judgement, every ruling in order.
        self.verdicts: dict[str, list[Decision]] = {}
        #: For each record, every quiz answer about it in order.
        self.quizzes: dict[str, list[Decision]] = {}
        #: When each record that is given only now and then was last given.
        self.surfaced: dict[str, int] = {}
        #: The session in which each open question was put to the model.
        self.asked: dict[str, str] = {}
        #: For each message that could not be processed, its failures in a row.
        self.failures: dict[str, list[Decision]] = {}

    def add(self, decision: Decision) -> None:
        subject = decision.subject
        match decision.kind:
            case "asked":
                self.asked[subject] = decision.choice
            case "review":
                self.reviews[subject] = decision
            case "concern":
                self.concerns[subject] = decision
            case "verdict":
                self.verdicts.setdefault(subject, []).append(decision)
            case "quizzed":
                self.quizzes.setdefault(subject, []).append(decision)
            case "surfaced":
                self.surfaced[subject] = decision.at
            case "failed" if decision.choice:
                self.failures.setdefault(subject, []).append(decision)
            case "failed":
                self.failures.pop(subject, None)

    def archive(self, member: str, named: str) -> None:
        self.archived.setdefault(member, set()).add(named)
        self._taken_by[named].add(member)

    def unarchive(self, named: str) -> set[str]:
        """Undo one archiving, and return what it had taken."""
        members = self._taken_by.pop(named, set())
        for member in members:
            self.archived[member].discard(named)
            if not self.archived[member]:
                del self.archived[member]
        return members

    def has_archived(self, named: str) -> bool:
        return named in self._taken_by

    def is_archived(self, fact: Fact) -> bool:
        """Its last telling is what gets archived, so saying it again brings it back."""
        return bool(self.archived) and fact.sources[-1].claim_id in self.archived

    def review_of(self, record: Message, at: datetime) -> Review:
        decision = self.reviews.get(record.id)
        if decision and decision.choice != "waiting":
            return "approved" if decision.choice == "approved" else "rejected"
        waited = to_micros(at) - (decision or record).at
        return "shelved" if waited > _WAITING_DAYS * MICROS_PER_DAY else "unconfirmed"

    def is_set_aside(self, message_id: str) -> bool:
        return len(self.failures.get(message_id, ())) >= MOST_FAILURES
