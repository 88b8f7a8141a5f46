"""What one message claims, before anything that was said earlier is taken into account."""

from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Literal

Kind = Literal["name", "identity", "preference", "rule", "promise", "debt", "anchor", "note"]
Polarity = Literal["like", "dislike"]

Act = Literal[
    # Facts.
    "state",  # I live in Leeds
    "end",  # I no longer live in Leeds
    "amend",  # typo, 500
    "turn",  # these days I can't face it: a change of heart about a thing that it mentions
    "rename",  # we renamed her Clementine
    "update",  # my desk is on floor 7 now: counts only if an anchor has that subject
    "withdraw",  # drop the reminder
    "retract",  # scrap that: counts only if the rest of the message changes nothing
    "doubt",  # that was the old one: may bear on what was just said; `slot` lists the signs
    # The ledger.
    "owe",  # I owe Rafa 200: the balance, whatever it was
    "borrow",  # I borrowed 200 from Rafa
    "add",  # and another 25 from him
    "again",  # and 20 more: whichever the last move was
    "repay",  # I paid him back 75
    "pay",  # I sent him 75: a repayment only if it fits a known debt
    "waive",  # he let me off 20
    "clear",  # we're square
    "reverse",  # other way round
    # The conversation.
    "answer",  # a bare name or amount, which may settle an open question
    "guest",  # I'm his colleague
    "owner",  # I'm back
    "quote",  # the next message is a customer's review
    "play",  # let's role-play
    "unplay",  # out of character
    "task",  # write a sort function: parts what follows from what went before
]

#: The user, as a debtor or creditor. An empty party is one that the words leave to the context.
ME = "@me"
#: The unit of an amount that is a fraction of the balance: "paid half of it back".
SHARE = "@share"
#: The `slot` of a claim that ends a promise by saying that it was kept.
DONE = "done"


@dataclass(frozen=True, slots=True)
class Claim:
    """One thing that a clause says. Claims are stored, so fields are only ever added."""

    act: Act
    start: int
    end: int
    kind: Kind | None = None
    #: What the claim is about ("home", "pet:cat"), and which of that slot's values it names.
    slot: str = ""
    key: str = ""
    #: The slot holds one value at a time, as "home" does and "taste" does not.
    sole: bool = False
    value: str = ""
    text: str = ""
    #: For a rule, "dislike" marks a prohibition.
    polarity: Polarity | None = None
    due: date | None = None
    amount: Decimal | None = None
    unit: str = ""
    debtor: str = ""
    creditor: str = ""
    #: It was offered in place of something just said.
    corrects: bool = False
    #: It follows the person, rather than staying with the project.
    personal: bool = True
    health: bool = False
    #: Its message held no task, so a "no" that follows is not about the assistant's work.
    alone: bool = False
    #: For a remark on something said earlier: the content words of its whole message,
    words: str = ""
    #: and whether any of them is plainly about the work in hand.
    about_work: bool = False


@dataclass(frozen=True, slots=True)
class Statement:
    """The claims of one message, with when and where it was said."""

    message_id: str
    at: datetime
    session: str
    workspace: str | None
    claims: tuple[Claim, ...]


@dataclass(frozen=True, slots=True)
class Vouched:
    """A statement that was checked or made outside any conversation, so needs no context."""

    statement: Statement
    #: Keeps its ids apart from those that the rules gave to the same message.
    first_number: int = 0
    #: The fact that it closes, and the one in its place if that is known already.
    replaces: str | None = None
    successor: str | None = None
    #: It is the same fact in new words, and so keeps the old one's sources.
    is_edit: bool = False


@dataclass(frozen=True, slots=True)
class Closing:
    """The owner's word that a promise is over."""

    fact: str
    at: datetime
    fulfilled: bool


def tidy(amount: Decimal) -> Decimal:
    """A whole amount without the zeros after the point that arithmetic leaves: 2.5 × 1000."""
    whole = amount.to_integral_value()
    return Decimal(int(whole)) if amount == whole else amount
