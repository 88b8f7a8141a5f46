"""Find the other messages that say again what one that is to be erased said."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
from sqlalchemy import Connection

from jiyi.capture.forget_requests import hint_terms, subject_to_forget
from jiyi.mind.mind import Mind
from jiyi.search import terms
from jiyi.search.arrays import Mask, Rows
from jiyi.search.terms import telling_terms
from jiyi.store.messages import Message
from jiyi.text.normal import wording

#: Letters with digits, or a long number: a locker, a plate, a phone. Not a year or a small count.
_CODE = re.compile(r"(?=.*\d)(?=.*\D).{4,}|\d{5,}")
#: A code that many passages hold, such as utf-8, is nobody's secret.
_MOST_HOLDING_A_CODE = 20
#: A later reply repeats a statement if it holds this share of its terms.
_REPEATED_SHARE = 0.7
#: A request to forget is about a statement that holds this share of the request's terms.
_REQUESTED_SHARE = 1 / 3
_LONGEST_STATEMENT = 400
_REQUESTS_READ = 20


class Echoes:
    """Searches outside `taken`, a mask of the rows that are to go anyway."""

    def __init__(self, connection: Connection, mind: Mind, taken: Mask) -> None:
        self._connection = connection
        self._mind = mind
        self._index = mind.index
        self._others = mind.index.live() & ~taken

    def of(self, said: Message) -> list[Message]:
        """Its twins and, if the user said it, its repetitions and the requests to forget it."""
        own = telling_terms(said.text[:_LONGEST_STATEMENT])
        whole = self._index.keywords.holding(own)
        twins = [each for each in self._messages(whole) if _is_twin(each, said)]
        if not said.is_own_words:
            return twins
        stated = [own, *(telling_terms(fact.text) for fact in self._mind.facts_of(said))]
        requests = list(self._requests(said, set().union(*stated)))
        replies = self.replies_to([said, *twins, *requests])
        return twins + requests + replies + self._repetitions(said, stated)

    def replies_to(self, spoken: Sequence[Message]) -> list[Message]:
        """The direct replies that take up anything that was said."""
        index, replies = self._index, []
        for said in spoken:
            after = index.after[index.rows_of([said.serial])[-1:]]
            for reply in self._messages(after[index.place["assistant"][after]]):
                if telling_terms(reply.text) & telling_terms(said.text):
                    replies.append(reply)
        return replies

    def _repetitions(self, said: Message, stated: list[set[int]]) -> list[Message]:
        index = self._index
        found = [index.keywords.holding(each, _REPEATED_SHARE) for each in stated if len(each) > 1]
        codes = filter(_CODE.fullmatch, set(terms.tokens_of(said.text)))
        for code in codes:
            rows = index.keywords.holding(terms.token_terms(code)[-1:])
            found.append(rows if len(rows) <= _MOST_HOLDING_A_CODE else rows[:0])
        rows = np.concatenate([np.zeros(0, np.intp), *found])
        is_later = index.place["at"][rows] >= said.at
        # What a model wrote down may be older than the user's last telling of it.
        is_written = index.kind[rows] != 0
        return self._messages(rows[index.place["assistant"][rows] & (is_later | is_written)])

    def _requests(self, said: Message, words: set[int]) -> Iterator[Message]:
        rows = self._index.keywords.holding(words, 0) if self._asking.any() else np.zeros(0, int)
        rows = rows[self._asking[rows] & (self._index.place["at"][rows] > said.at)]
        for message in self._messages(rows[-_REQUESTS_READ:]):
            subject = telling_terms(subject_to_forget(message) or "")
            if subject and len(subject & words) >= _REQUESTED_SHARE * len(subject):
                yield message

    @cached_property
    def _asking(self) -> Mask:
        """The user's passages that may be requests to forget."""
        mask = np.zeros(self._index.size, np.bool_)
        rows = self._index.keywords.holding(hint_terms(), 0)
        mask[rows] = ~self._index.place["assistant"][rows] & self._others[rows]
        return mask

    def _messages(self, rows: Rows) -> list[Message]:
        serials = set(self._index.serial[rows[self._others[rows]]].tolist())
        return self._mind.by_serial(self._connection, serials)


def _is_twin(other: Message, said: Message) -> bool:
    same_voice = (other.role, other.speaker) == (said.role, said.speaker)
    # Versions of a persona or a project are history, and each goes only by its own id.
    is_alike = other.kind == said.kind or (other.is_own_words and said.is_own_words)
    is_series = said.kind in ("persona", "project")
    return same_voice and is_alike and not is_series and wording(other.text) == wording(said.text)
