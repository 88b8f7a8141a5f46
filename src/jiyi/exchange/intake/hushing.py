"""What an imported conversation must lose, as it would have if Jiyi had been there."""

from dataclasses import dataclass, field

from jiyi.capture.drafts import is_bare_request
from jiyi.capture.off_record import RETRACTION_REACH
from jiyi.facts import is_off_record
from jiyi.search.terms import telling_terms
from jiyi.store.messages import Message

#: A later reply repeats a forgotten message if it holds this share of its terms.
_REPEATED_SHARE = 0.7
_LONGEST_STATEMENT = 400


@dataclass(slots=True)
class _Turn:
    at: int
    ids: list[str]
    #: The set that its replies join, if they are not to be kept.
    lost_to: set[str] | None


@dataclass
class Hushing:
    """Hears the messages of each session in order."""

    #: The requests to keep something off the record.
    requests: set[str] = field(default_factory=set)
    #: Their replies, and the turns that they took back.
    off_record: set[str] = field(default_factory=set)
    #: The replies that would bring back a forgotten message.
    echoes: set[str] = field(default_factory=set)
    _turns: dict[str, _Turn] = field(default_factory=dict)
    _forgotten: dict[str, list[set[int]]] = field(default_factory=dict)

    def hear(self, message: Message, *, is_forgotten: bool, is_new: bool) -> None:
        """A message `is_new` if no Jiyi has judged it before."""
        if message.role == "assistant":
            self._hear_reply(message)
            return
        turn = _Turn(message.at, [message.id], None)
        if is_forgotten:
            turn.lost_to = self.echoes
            if len(terms := telling_terms(message.text[:_LONGEST_STATEMENT])) > 1:
                self._forgotten.setdefault(message.session, []).append(terms)
        elif is_new and message.is_own_words and is_off_record(message.text):
            turn.lost_to = self.off_record
            self.requests.add(message.id)
            self._take_back(message)
        self._turns[message.session] = turn

    def _hear_reply(self, reply: Message) -> None:
        if turn := self._turns.get(reply.session):
            (turn.ids.append if turn.lost_to is None else turn.lost_to.add)(reply.id)
        if forgotten := self._forgotten.get(reply.session):
            terms = telling_terms(reply.text)
            if any(len(each & terms) >= _REPEATED_SHARE * len(each) for each in forgotten):
                self.echoes.add(reply.id)

    def _take_back(self, request: Message) -> None:
        before = self._turns.get(request.session)
        if before and request.at - before.at < RETRACTION_REACH and is_bare_request(request.text):
            self.off_record.update(before.ids)
