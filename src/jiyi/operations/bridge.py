"""The Hindsight bridge."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Annotated

from pydantic import Field

from jiyi.arguments import OWNER, Folder, Ids, Name, Text
from jiyi.capture.secrets import redact
from jiyi.curation.caller import Caller
from jiyi.errors import InvalidInputError
from jiyi.exchange.hindsight import discovery, incoming
from jiyi.exchange.hindsight.access import reaching
from jiyi.exchange.hindsight.errands import Errands
from jiyi.exchange.hindsight.links import Address, BankName, BridgeError, Link, Links, Token
from jiyi.exchange.hindsight.pushing import Pusher
from jiyi.mind.worker import Chore
from jiyi.operations.core import Core
from jiyi.operations.registry import operation
from jiyi.results.bridge import Bank, Bridge, Connected, Pulled, Pushed
from jiyi.store.batches import in_batches

Queries = Annotated[
    list[Annotated[Text, Field(pattern=r"\S", max_length=1000)]], Field(max_length=20)
]

#: How long closing waits for an erasure to follow. A kernel must leave promptly, and will return.
_LAST_SECONDS_ALONE, _LAST_SECONDS_IN_BACKGROUND = 5, 0.3
_STORED_AT_ONCE = 200


class BridgeOperations(Core):
    @operation
    def hindsight(self, *, user: Name = OWNER, workspace: Folder | None = None) -> Bridge:
        """The bridge's state, and the bank that Hindsight's own file names for `workspace`."""
        links = [self._described(link) for link in self._links.of(user)]
        error, suggested = self._errands.errors.get(user), None
        try:
            suggested = discovery.suggestion(workspace) if user == OWNER else None
        except InvalidInputError as unreadable:
            error = error or str(unreadable)
        connected = links.pop() if links else None
        earlier = [link for link in links if link.pushed]
        return Bridge(connected, earlier, Bank(*suggested) if suggested else None, error)

    @operation
    def connect_hindsight(
        self,
        address: Address,
        bank: BankName,
        *,
        token: Token | None = None,
        workspace: Folder | None = None,
        pull_on_start: bool = False,
        queries: Queries | None = None,
        user: Name = OWNER,
    ) -> Bridge:
        """Confirm an address that the owner has seen, and switch the bridge on if it answers.

        No memory is sent. A token that was given for the same address before is kept.
        """
        with self._links.locked():
            links = self._links.of(user)
            known = [each.token for each in links if each.confirmed == address]
            link = Link(
                user=user,
                address=address,
                confirmed=address,
                bank=bank,
                token=["", *known][-1] if token is None else token,
                workspace=workspace or None,
                pull_on_start=pull_on_start,
                queries=self._screened(user, queries),
            )
            with reaching(link):
                earlier = [x for x in links if x.key != link.key and self._pusher(x).held()]
                self._links.save(user, [*earlier, link])
        self._errands.try_again()
        return self.hindsight(user=user)

    @operation
    def disconnect_hindsight(self, *, withdraw: bool = False, user: Name = OWNER) -> Bridge:
        """Switch the bridge off. With `withdraw`, first take back all that was pushed."""
        with self._links.locked():
            for pusher in map(self._pusher, self._links.of(user) if withdraw else ()):
                pusher.withdraw(pusher.held())
            self._links.save(user, [])
        self._errands.errors.pop(user, None)
        return self.hindsight(user=user)

    @operation
    def push_hindsight(
        self, ids: Ids | None = None, *, messages: bool = False, user: Name = OWNER
    ) -> Pushed:
        """Send these records, or else all facts and conclusions, and with `messages` those too.

        Nothing sealed, confined, archived or unconfirmed is sent.
        """
        with self._links.locked():
            return self._pusher(self._links.connected(user)).push(ids, messages=messages)

    @operation
    def pull_hindsight(
        self,
        queries: Queries | None = None,
        *,
        limit: Annotated[int, Field(ge=1, le=10**9)] | None = None,
        user: Name = OWNER,
    ) -> Pulled:
        """Store what the bank recalls for `queries`, or else all that it has.

        `limit` counts the best for each query, or else the newest.
        """
        return self._pull(self._links.connected(user), self._screened(user, queries), limit)

    def close(self) -> None:
        is_alone = not self._backlog.worker.is_running()
        self._backlog.worker.stop()
        self._errands.close(_LAST_SECONDS_ALONE if is_alone else _LAST_SECONDS_IN_BACKGROUND)
        super().close()

    def _chores(self) -> list[Chore]:
        return [*super()._chores(), self._errands.step]

    @cached_property
    def _links(self) -> Links:
        return Links(self.home)

    @cached_property
    def _errands(self) -> Errands:
        def follow(link: Link) -> None:
            with self._links.locked():
                if link in self._links.of(link.user):  # the owner may have disconnected since
                    pusher = self._pusher(link)
                    pusher.withdraw(pusher.unwanted())

        def pull(link: Link) -> None:
            self._pull(link, link.queries, None, self._backlog.worker.give_way)

        return Errands(self._links, self._database, follow, pull, self._backlog.worker.wake)

    def _pull(
        self,
        link: Link,
        queries: list[str],
        limit: int | None,
        give_way: Callable[[], None] = lambda: None,
    ) -> Pulled:
        fetched, echoes = incoming.fetch(link, queries, limit)
        stored = 0
        for batch in in_batches(fetched, _STORED_AT_ONCE):
            give_way()
            self._refuse_if_closed()
            new = self._store(link.user, self._prepare(link.user, batch, confined=False))
            self._follow_up(link.user, new)
            stored += len(new)
        return Pulled(stored, len(fetched) - stored, echoes)

    def _pusher(self, link: Link) -> Pusher:
        def commit(change: Callable[[Caller], None]) -> None:
            def without_outcome(owner: Caller) -> list[str]:
                change(owner)
                return []

            self._refuse_if_closed()
            self._commit(link.user, ("push_hindsight", None), without_outcome)

        return Pusher(link, partial(self._looking, link.user), commit)

    def _described(self, link: Link) -> Connected:
        pusher = self._pusher(link)
        return Connected(
            address=link.address,
            bank=link.bank,
            workspace=link.workspace,
            has_token=bool(link.token),
            pull_on_start=link.pull_on_start,
            queries=link.queries,
            pushed=len(pusher.held()),
            to_withdraw=len(pusher.unwanted()),
        )

    def _screened(self, user: str, queries: list[str] | None) -> list[str]:
        known = self._minds.of(user).secrets
        return [redact(query, session="", known=known).text for query in queries or ()]

    def _refuse_if_closed(self) -> None:
        """An answer may come when nobody waits for it any more."""
        if self._errands.is_closed:
            raise BridgeError("bridge.closed")
