"""The Hindsight bridge."""

from jiyi.arguments import OWNER, Folder, Ids, Name
from jiyi.operations.core import Core
from jiyi.operations.registry import operation
from jiyi.results.bridge import Bridge, Pulled, Pushed


class BridgeOperations(Core):
    @operation
    def hindsight(self, *, user: Name = OWNER, workspace: Folder | None = None) -> Bridge:
        """The bridge's state, and the bank that Hindsight's own file names for `workspace`."""
        raise NotImplementedError

    @operation
    def connect_hindsight(
        self,
        address: Name,
        bank: Name,
        *,
        token: str | None = None,
        workspace: Folder | None = None,
        pull_on_start: bool = False,
        queries: list[str] | None = None,
        user: Name = OWNER,
    ) -> Bridge:
        """Confirm an address that the owner has seen, and switch the bridge on."""
        raise NotImplementedError

    @operation
    def disconnect_hindsight(self, *, withdraw: bool = False, user: Name = OWNER) -> Bridge:
        """Switch the bridge off. With `withdraw`, first take back all that was pushed."""
        raise NotImplementedError

    @operation
    def push_hindsight(
        self, ids: Ids | None = None, *, messages: bool = False, user: Name = OWNER
    ) -> Pushed:
        """Send these records, or else all facts and summaries, and with `messages` those too."""
        raise NotImplementedError

    @operation
    def pull_hindsight(
        self, queries: list[str] | None = None, *, limit: int | None = None, user: Name = OWNER
    ) -> Pulled:
        """Store what the bank recalls for `queries`, or else all that it has."""
        raise NotImplementedError
