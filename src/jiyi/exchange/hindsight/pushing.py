"""Keep a bank in step: send what is chosen, and take back what may no longer be there."""

from collections.abc import Callable, Collection, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from jiyi.curation.caller import Caller
from jiyi.exchange.hindsight import holdings, outgoing
from jiyi.exchange.hindsight.access import reaching
from jiyi.exchange.hindsight.forms import record_of
from jiyi.exchange.hindsight.links import Link
from jiyi.ids import holder_of
from jiyi.results.bridge import Pushed
from jiyi.store import messages as stored_messages
from jiyi.store.batches import in_batches
from jiyi.workspaces import locate

if TYPE_CHECKING:
    from jiyi.exchange.hindsight.client import Client

_SENT_AT_ONCE = 20
#: Turns wait while the mind is being read, and never while the server is.
_READ_AT_ONCE = 200


@dataclass(frozen=True)
class Pusher:
    """Hold the links' lock for anything that reaches the server."""

    link: Link
    looking: Callable[[], AbstractContextManager[Caller]]
    commit: Callable[[Callable[[Caller], None]], None]

    def push(self, ids: Sequence[str] | None, *, messages: bool) -> Pushed:
        """The bank itself says what it lacks, so a push also mends one that was emptied."""
        with reaching(self.link) as client:
            withdrawn = self._delete(client, self._stale())  # first, to make way for their like
            there = client.our_documents()
            with self.looking() as owner:
                place = locate(self.link.workspace)
                wanted = outgoing.everything(owner, place, messages) if ids is None else ids
            self._adopt_forgotten(there)
            allowed, sent = self._send(client, wanted, there)
            withdrawn += self._delete(client, self.unwanted())
        refused = [key for key in dict.fromkeys(ids or ()) if key not in allowed]
        return Pushed(sent, len(set(allowed.values())) - sent, withdrawn, refused)

    def withdraw(self, document_ids: Collection[str]) -> None:
        if document_ids:
            with reaching(self.link) as client:
                self._delete(client, document_ids)

    def held(self) -> list[str]:
        with self.looking() as owner:
            return holdings.held_by(owner.connection, self.link)

    def unwanted(self) -> list[str]:
        held, staying = self.held(), set()
        latest = {record_of(each): each for each in held}
        for batch in in_batches(latest.values(), _READ_AT_ONCE):
            with self.looking() as owner:
                staying |= outgoing.may_stay(owner, batch)
        staying -= self._stale()
        return [each for each in held if each not in staying]

    def _stale(self) -> set[str]:
        with self.looking() as owner:
            return holdings.stale_in(owner.connection, self.link)

    def _adopt_forgotten(self, there: set[str]) -> None:
        """They were pushed under another address, or from the machine that this memory left."""
        holders = {key: holder_of(record_of(key)) for key in there}
        with self.looking() as owner:
            erased = stored_messages.erased(owner.connection, self.link.user, {*holders.values()})
        self._note([key for key in there - {*self.held()} if holders[key] in erased], held=True)

    def _send(
        self, client: "Client", ids: Sequence[str], there: set[str]
    ) -> tuple[dict[str, str], int]:
        """Returns the document's id for each record that may leave, and how many were sent."""
        allowed: dict[str, str] = {}
        held, sent = set(self.held()), set[str]()
        for batch in in_batches(ids, _SENT_AT_ONCE):
            with self.looking() as owner:  # anew each time: the owner may seal or forget meanwhile
                found = outgoing.documents(owner, batch)
            allowed |= {key: document.id for key, document in found.items()}
            new = {x.id: x for x in found.values() if x.id not in sent}
            # Noted first: a request that times out may have arrived, and an erasure must follow.
            self._note([key for key in new if key not in held], held=True)
            if lacking := [each for each in new.values() if each.id not in there]:
                client.retain(lacking)
                sent.update(each.id for each in lacking)
        return allowed, len(sent)

    def _delete(self, client: "Client", document_ids: Collection[str]) -> int:
        deleted = 0
        for batch in in_batches(document_ids, _SENT_AT_ONCE):
            deleted += sum(map(client.delete, batch))
            self._note(batch, held=False)
        return deleted

    def _note(self, document_ids: list[str], *, held: bool) -> None:
        if document_ids:
            self.commit(lambda owner: holdings.note(owner, self.link, document_ids, held=held))
