"""Everything that is known about one person, folded from their statements."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import datetime
from functools import partial

from jiyi.facts.claims import DONE, Act, Claim, Closing, Statement, Vouched
from jiyi.facts.fold.amend import amend, is_about, rename, respell, turn
from jiyi.facts.fold.book import Book
from jiyi.facts.fold.context import SLIP_SPAN, Said, Thread
from jiyi.facts.fold.debts import Debts
from jiyi.facts.fold.doubts import Doubts
from jiyi.facts.fold.questions import Questions
from jiyi.facts.fold.retractions import called_off, is_taken_back
from jiyi.facts.fold.slots import Slots
from jiyi.facts.fold.voices import Voices
from jiyi.facts.records import DISMISS, Fact, Question

#: The acts of a guest that are worth the owner's decision.
_WORTH_HOLDING = frozenset({"state", "end", "owe", "borrow", "add", "repay", "waive", "clear"})


class Person:
    """A deterministic fold: the same calls in the same order give the same facts and ids.

    Call the methods that fold in time order. To insert or erase a statement, fold again.
    """

    def __init__(self) -> None:
        self._book = Book()
        self._slots = Slots(self._book)
        self._questions = Questions()
        self._debts = Debts(self._book, self._questions)
        self._doubts = Doubts(self._book, self._slots, self._debts, self._questions)
        self._threads: dict[str, Thread] = {}
        self._changes_before = 0
        self._handlers: dict[Act, Callable[[Said], None]] = {
            "state": self._slots.state,
            "end": self._slots.end,
            "update": self._slots.update,
            "withdraw": self._slots.withdraw,
            "rename": partial(rename, self._slots),
            "turn": partial(turn, self._slots),
            "amend": self._amend,
            "answer": self._amend,
            "retract": self._retract,
            "doubt": self._doubts.weigh,
            "owe": self._debts.incur,
            "borrow": self._debts.incur,
            "add": self._debts.incur,
            "again": self._debts.repeat_move,
            "repay": self._debts.reduce,
            "pay": self._debts.reduce,
            "waive": self._debts.reduce,
            "clear": self._debts.reduce,
            "reverse": self._debts.reverse,
        }
        #: Every fact by id, closed ones too, in order of opening.
        self.facts: dict[str, Fact] = self._book.facts
        #: The facts that hold now, by id.
        self.current: Mapping[str, Fact] = self._book.current
        #: The facts that each message opened or reinforced.
        self.by_message: dict[str, list[Fact]] = self._book.by_message
        #: The fact that each claim gave. An id that a fact once had still leads to it.
        self.by_claim: Mapping[str, Fact] = self._book.by_claim
        #: The open questions by id, oldest first.
        self.questions: Mapping[str, Question] = self._questions.open
        #: Guests' statements that the owner has neither adopted nor dismissed, by message id.
        self.held: dict[str, Statement] = {}
        self.voices = Voices()
        self.ledger = self._debts.ledger

    def apply(self, statement: Statement) -> list[Fact]:
        """Fold in one statement. Returns the facts that it opened, reinforced or closed."""
        if all(claim.act == "task" for claim in statement.claims):
            if statement.claims and statement.session in self._threads:
                self._threads[statement.session].told = None
            return []
        if not self.voices.hear(statement):
            return []
        if self.voices.is_guest(statement.session, statement.at):
            self._hold(statement)
        else:
            self._fold(statement, statement.at)
        return self._book.take_touched()

    def settle(self, question_id: str, choice: str, at: datetime) -> list[Fact]:
        """Apply the owner's answer. Returns the facts that it opened, reinforced or closed.

        An answer to a question that is not open, or not one of its options, changes nothing:
        stored answers are replayed after the message that they were about has been erased.
        """
        question = self.questions.get(question_id)
        if question is None or choice not in question.options:
            return []
        waiting = self._questions.take(question_id)
        if question.reason == "guest":
            statement = self.held.pop(question.message_id)
            if choice != DISMISS:
                self._fold(statement, at)
        elif choice != DISMISS and waiting.suspended:
            said = replace(waiting.said, claim=waiting.suspended, at=at)
            self._handlers[said.claim.act](said)
        elif choice != DISMISS:
            self._debts.settle(waiting, choice, replace(waiting.said, at=at))
        return self._book.take_touched()

    def enter(self, vouched: Vouched) -> list[Fact]:
        """Fold in an edit, an approval or an admitted quote. Returns the facts that it touched."""
        statement = vouched.statement
        claims = list(statement.claims) or [Claim("end", 0, 0)]
        old = self._current(vouched.replaces)
        if old and old.kind == claims[0].kind and not claims[0].slot:
            claims[0] = replace(claims[0], slot=old.slot, polarity=None)
        saids = [
            Said(claim, number, statement, Thread(), statement.at)
            for number, claim in enumerate(claims, vouched.first_number)
        ]
        if old:
            self._end(old, saids[0])
        for said in saids[: len(statement.claims)]:
            self._handlers[said.claim.act](said)
        opened = (fact for fact in self._book.touched if fact.until is None)
        new = self.by_claim.get(vouched.successor or "") or next(opened, None)
        if old and new and new is not old:
            old.superseded_by = new.id
            if vouched.is_edit and new.sources[0].message_id == statement.message_id:
                new.sources[:0] = old.sources
        return self._book.take_touched()

    def close(self, closing: Closing) -> list[Fact]:
        if fact := self._current(closing.fact):
            claim = Claim("end", 0, 0, slot=DONE if closing.fulfilled else "")
            unspoken = Statement("", closing.at, "", None, ())
            self._end(fact, Said(claim, 0, unspoken, Thread(), closing.at))
        return self._book.take_touched()

    def _current(self, fact_id: str | None) -> Fact | None:
        fact = self.by_claim.get(fact_id or "")
        return fact if fact and fact.until is None else None

    def _end(self, fact: Fact, said: Said) -> None:
        if fact.kind == "debt":
            self._debts.set_aside(said, fact)
        else:
            self._slots.close([fact], said)

    def _hold(self, statement: Statement) -> None:
        texts = [claim.text for claim in statement.claims if claim.act in _WORTH_HOLDING]
        if texts:
            self.held[statement.message_id] = statement
            said = Said(statement.claims[0], 0, statement, Thread(), statement.at)
            self._questions.ask(said, "guest", ("adopt",), words="; ".join(dict.fromkeys(texts)))

    def _fold(self, statement: Statement, at: datetime) -> None:
        thread = self._threads.get(statement.session)
        if thread is None:
            thread = self._threads[statement.session] = Thread()
        self._changes_before = self._questions.changes
        for number, claim in enumerate(statement.claims):
            if handle := self._handlers.get(claim.act):
                handle(Said(claim, number, statement, thread, at))
        self._doubts.drop_answered()
        # A correction that was understood can itself be corrected.
        is_alone = any(claim.alone or claim.act == "amend" for claim in statement.claims)
        was_told = is_alone and self._book.is_touched
        thread.told = statement if was_told else None

    def _amend(self, said: Said) -> None:
        # A message offers several readings of its correction, and only the first that fits counts.
        if self._is_spent() or self._debts.answer(said):
            return
        last = next(said.recent(SLIP_SPAN), None)
        if last is None or not is_about(said, last):
            return
        if said.claim.act == "answer":
            respell(self._slots, said, last)
        elif last.kind == "debt":
            self._debts.amend(said, last)
        else:
            amend(self._slots, said, last)

    def _retract(self, said: Said) -> None:
        if self._is_spent():
            return
        last = next(said.recent(SLIP_SPAN), None)
        if said.claim.kind:
            self._slots.withdraw(said)
        elif said.claim.key:
            self._slots.close(called_off(said), said)
        elif waiting := self._questions.in_the_air(said):
            self._questions.take(waiting.question.id)
        elif last is None or not is_taken_back(said, last):
            return
        elif last.kind == "debt":
            self._debts.retract(said, last)
        else:
            self._slots.close([last], said)

    def _is_spent(self) -> bool:
        """Whether the statement in hand has already had an effect."""
        return self._book.is_touched or self._questions.changes > self._changes_before
