"""Find the other messages that say again what one that is to be erased said."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
from sqlalchemy import Connection

from jiyi.capture.forget_requests import hint_terms, subject_to_forget
from jiyi.facts.extract.tasks import names_work
from jiyi.mind.exposure import Exposure
from jiyi.mind.mind import Mind
from jiyi.mind.peculiar import codes_in, names_in
from jiyi.search import terms
from jiyi.search.arrays import Mask, Rows
from jiyi.search.index import KINDS
from jiyi.search.terms import telling_terms
from jiyi.store.messages import Message
from jiyi.text.normal import wording

#: A code or a phrase that more passages hold, such as utf-8, is nobody's secret.
_COMMONPLACE = 20
#: A later reply repeats a statement if it holds this share of its terms.
_REPEATED_SHARE = 0.7
#: Words that so few replies hold together did not meet there by chance.
_RARE = 2
_ADDRESSING = re.compile(r"\byou(?:rs?)?\b|[你您]", re.IGNORECASE)
#: A request to forget is about a statement that holds this share of the request's terms.
_REQUESTED_SHARE = 1 / 3
_LONGEST_STATEMENT = 400
_REQUESTS_READ = 20
_NO_ROWS = np.zeros(0, np.intp)


class Echoes:
    """Searches outside `taken`, a mask of the rows that are to go anyway."""

    def __init__(
        self, connection: Connection, mind: Mind, taken: Mask, *, with_twins: bool = True
    ) -> None:
        self._with_twins = with_twins
        self._connection = connection
        self._mind = mind
        self._index = mind.index
        self._others = mind.index.live() & ~taken
        self._exposure = Exposure(connection, mind)
        self._read: dict[int, Message] = {}
        self._terms_by_serial: dict[int, set[int]] = {}
        self._subjects: dict[int, set[int]] = {}

    def of(self, said: Message) -> list[Message]:
        """Its twins and, if the user said it, its repetitions and the requests to forget it."""
        own = telling_terms(said.text[:_LONGEST_STATEMENT])
        twins = self._twins(said, own) if self._with_twins else []
        if not said.is_own_words:
            return twins
        facts = [telling_terms(fact.text) for fact in self._mind.facts_of(said)]
        requests = list(self._requests(said, own.union(*facts)))
        echoes = [each for fact in facts for each in self._repeating(said, fact, is_fact=True)]
        echoes += self._repeating(said, own, is_fact=False) + self._with_its_codes(said)
        echoes += self._with_its_own_words(said, own)
        # "Run the tests" has twins everywhere, and their replies are about other things.
        answered = [said, *requests, *(twins if facts or codes_in(said.text) else ())]
        return twins + requests + self._replies_to(answered) + echoes

    def _twins(self, said: Message, words: set[int]) -> list[Message]:
        rows = self._index.keywords.holding(words)
        # Text that differs only in case and punctuation is of about the same size.
        size = self._index.passage["bytes"][self._index.first_rows([said.serial])[0]]
        rows = rows[self._index.passage["bytes"][rows] <= 2 * int(size) + 8]
        return [each for each in self._messages(rows) if _is_twin(each, said)]

    def _replies_to(self, spoken: Sequence[Message]) -> list[Message]:
        """The direct replies that take up anything that was said."""
        index, replies = self._index, []
        for said in spoken:
            after = index.after[index.rows_of([said.serial])[-1:]]
            for reply in self._messages(after[index.place["assistant"][after]]):
                if self._terms(reply) & self._terms(said):
                    replies.append(reply)
        return replies

    def _repeating(self, said: Message, words: set[int], *, is_fact: bool) -> list[Message]:
        """In another conversation, the same words are more often the same subject than an echo."""
        index = self._index
        found = index.keywords.holding(words, _REPEATED_SHARE) if len(words) > 1 else _NO_ROWS
        rows = self._by_the_assistant(said, found)
        opening = index.first_rows([said.serial])[0]
        is_near = index.session[rows] == index.session[opening]
        is_near |= index.kind[rows] != KINDS["message"] if len(found) <= _COMMONPLACE else False
        echoes = self._messages(rows[is_near])
        if not is_fact and (index.passage["only_asks"][opening] or len(found) > _COMMONPLACE):
            return echoes
        is_rare = len(rows) <= _RARE
        # "Nice talking to you" addresses somebody without telling of them.
        is_about_them = is_fact or not _ADDRESSING.search(said.text)
        return echoes + [
            reply
            for reply in self._messages(rows[~is_near])
            if (is_about_them and _is_of_the_user(reply))
            or (is_rare and self._may_know(said, reply))
        ]

    def _with_its_own_words(self, said: Message, words: set[int]) -> list[Message]:
        """ "It's Dr. Okonkwo" repeats little, but it is a word that the message brought."""
        index = self._index
        terms_held = np.fromiter(words, np.uint64, len(words))
        rare = terms_held[index.keywords.frequencies(terms_held) <= _COMMONPLACE].tolist()
        holders = {term: index.keywords.holding([term]) for term in rare}
        brought = {
            term for term, rows in holders.items() if (index.place["at"][rows] >= said.at).all()
        }
        names = brought & telling_terms(" ".join(names_in(said.text[:_LONGEST_STATEMENT])))
        rows = self._by_the_assistant(
            said, np.concatenate([_NO_ROWS, *(holders[term] for term in brought)])
        )
        found = []
        for reply in self._messages(rows):
            its = self._terms(reply)
            is_mostly_these = len(its & words) >= _REPEATED_SHARE * len(its)
            is_little_else = is_mostly_these and not names_work(reply.text)
            is_written_down = reply.kind != "message" and len(its & brought) > _RARE
            is_like = bool(its & names) or is_little_else or is_written_down
            if (is_like and self._may_know(said, reply)) or self._answers(reply, words):
                found.append(reply)
        return found

    def _may_know(self, said: Message, reply: Message) -> bool:
        """When the user's own matter is singled out, a doubt is settled for privacy."""
        is_personal = self._index.passage["first_person"][self._index.rows_of([said.serial])].any()
        return bool(self._with_twins and is_personal) or self._exposure.is_possible(said, reply)

    def _answers(self, reply: Message, words: set[int]) -> bool:
        """Whether it follows the user's question about their own matter, and tells more of it."""
        index = self._index
        before = index.before[index.first_rows([reply.serial])]
        asking = before[index.passage["asks"][before] & index.passage["first_person"][before]]
        asked = set().union(*map(self._terms, self._messages(asking)))
        return bool(asked & words and (self._terms(reply) & words) - asked)

    def _with_its_codes(self, said: Message) -> list[Message]:
        keywords = self._index.keywords
        holding = (keywords.holding(terms.token_terms(code)[-1:]) for code in codes_in(said.text))
        rare = [rows for rows in holding if self._is_own_code(said, rows)]
        return self._messages(self._by_the_assistant(said, np.concatenate([_NO_ROWS, *rare])))

    def _is_own_code(self, said: Message, rows: Rows) -> bool:
        """Few passages hold it, or else all but a few are the assistant's repetitions."""
        others = len(rows) - len(self._by_the_assistant(said, rows))
        return len(rows) <= _COMMONPLACE or others <= _RARE

    def _by_the_assistant(self, said: Message, rows: Rows) -> Rows:
        place = self._index.place[rows]
        # What a model wrote down may be older than the user's last telling of it.
        is_written = self._index.kind[rows] != KINDS["message"]
        later: Rows = rows[place["assistant"] & ((place["at"] >= said.at) | is_written)]
        return later

    def _requests(self, said: Message, words: set[int]) -> Iterator[Message]:
        rows, _ = self._index.keywords.postings(np.fromiter(words, np.uint64, len(words)))
        rows = np.unique(rows[self._asking[rows]])
        for message in self._messages(
            rows[self._index.place["at"][rows] > said.at][-_REQUESTS_READ:]
        ):
            subject = self._subject(message)
            if subject and len(subject & words) >= _REQUESTED_SHARE * len(subject):
                yield message

    def _subject(self, message: Message) -> set[int]:
        if message.serial not in self._subjects:
            subject = self._subjects[message.serial] = telling_terms(
                subject_to_forget(message) or ""
            )
            self._asking[self._index.rows_of([message.serial])] = bool(subject)
        return self._subjects[message.serial]

    @cached_property
    def _asking(self) -> Mask:
        """The user's passages that may be requests to forget."""
        mask = np.zeros(self._index.size, np.bool_)
        rows = self._index.keywords.holding(hint_terms(), 0)
        mask[rows] = ~self._index.place["assistant"][rows] & self._others[rows]
        return mask

    def _terms(self, message: Message) -> set[int]:
        if message.serial not in self._terms_by_serial:
            self._terms_by_serial[message.serial] = telling_terms(message.text)
        return self._terms_by_serial[message.serial]

    def _messages(self, rows: Rows) -> list[Message]:
        serials = set(self._index.serial[rows[self._others[rows]]].tolist())
        unread = self._mind.by_serial(self._connection, serials - self._read.keys())
        self._read.update((message.serial, message) for message in unread)
        return [self._read[serial] for serial in sorted(serials)]


def _is_of_the_user(reply: Message) -> bool:
    return reply.kind != "message" or _ADDRESSING.search(reply.text) is not None


def _is_twin(other: Message, said: Message) -> bool:
    same_voice = (other.role, other.speaker) == (said.role, said.speaker)
    # Versions of a persona or a project are history, and each goes only by its own id.
    is_alike = other.kind == said.kind or (other.is_own_words and said.is_own_words)
    is_series = said.kind in ("persona", "project")
    return same_voice and is_alike and not is_series and wording(other.text) == wording(said.text)
