"""Facts about the person: read claims from a message, then fold claims into what is true.

Nothing here touches the store, the network or a language model.
"""

from jiyi.facts.claims import ME, Claim, Closing, Kind, Polarity, Statement, Vouched
from jiyi.facts.extract import extract, is_off_record
from jiyi.facts.extract.assertions import asserts, own_sentences, with_context
from jiyi.facts.fold.ledger import Balance, Entry, Ledger
from jiyi.facts.fold.person import Person
from jiyi.facts.records import DISMISS, Fact, Question, Reason, Source

__all__ = [
    "DISMISS",
    "ME",
    "Balance",
    "Claim",
    "Closing",
    "Entry",
    "Fact",
    "Kind",
    "Ledger",
    "Person",
    "Polarity",
    "Question",
    "Reason",
    "Source",
    "Statement",
    "Vouched",
    "asserts",
    "extract",
    "is_off_record",
    "own_sentences",
    "with_context",
]
