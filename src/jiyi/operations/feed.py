"""The feed. Only the owner names addresses, and nothing that is read is stored."""

import os
import threading
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, cast

from pydantic import Field

from jiyi.arguments import OWNER, Agent, Folder, HostSettings, Limit, Line, Name, Text
from jiyi.clock import now
from jiyi.errors import DisabledError, InvalidInputError, NotFoundError
from jiyi.operations.core import Core
from jiyi.operations.registry import operation
from jiyi.reflect.feed.interests import Interest, Tastes, tastes_of
from jiyi.reflect.feed.meaning import Meaning
from jiyi.results.feed import FeedAddress, FeedAddresses, FeedItems
from jiyi.search.vectors import Vector
from jiyi.settings import load_settings, save_settings, variable_for

# httpx and feedparser are slow to import, and most processes never read a feed.
if TYPE_CHECKING:
    from jiyi.reflect.feed.addresses import Address
    from jiyi.reflect.feed.reader import Reader

Written = Annotated[Text, Field(min_length=1, max_length=2000)]
_changing_addresses = threading.Lock()


class FeedOperations(Core):
    @operation
    def feeds(self) -> FeedAddresses:
        """The addresses that the owner has added, with their credentials masked."""
        addresses = _addresses(self.settings.feeds)
        return FeedAddresses([FeedAddress(each.id, each.shown) for each in addresses])

    @operation
    def add_feed(self, address: Written) -> FeedAddresses:
        """Add the http or https address of an RSS or Atom feed. It is not fetched yet."""
        (new,) = _addresses([address.strip()])
        new.checked_url()
        return self._change_feeds(lambda held: [*held, new])

    @operation
    def remove_feed(self, address: Written) -> FeedAddresses:
        """Remove a feed, named by its address or its id."""
        (named,) = _addresses([address.strip()])

        def without(held: list["Address"]) -> list["Address"]:
            kept = [each for each in held if each.id not in (named.id, named.written)]
            if len(kept) == len(held):
                raise NotFoundError("feed.no_feed")
            return kept

        return self._change_feeds(without)

    @operation
    def feed(
        self,
        *,
        query: Line | None = None,
        days: Annotated[int, Field(ge=1, le=90)] | None = None,
        limit: Annotated[Limit, Field(le=200)] = 20,
        unfiltered: bool = False,
        refresh: bool = False,
        user: Name = OWNER,
        workspace: Folder | None = None,
        agent: Agent | None = None,
        settings: HostSettings = None,
    ) -> FeedItems:
        """Recent items that bear on the user's likes and projects, or else on `query`.

        With `unfiltered`, the other recent items too. With `refresh`, the cache is passed over.
        """
        from jiyi.reflect.feed.sifting import add_reasons, gather

        chosen = self.settings.for_host(settings)
        if not chosen.feed:
            raise DisabledError("errors.switched_off", switch="feed")
        at, days = now(), days or chosen.feed_days
        readings = self._feed_reader.start(_addresses(chosen.feeds), refresh=refresh)
        candidates, reports = gather(readings, at, days, is_owner=agent is None)
        if candidates:
            self.wait_for_encoder(5)
        # Only now, so that no lock is held while fetching, and nothing forgotten meanwhile is used.
        with self._looking(user, agent, workspace) as caller:
            subjects = cast("dict[str, Vector]", caller.mind.memo.setdefault("feed_subjects", {}))
            if query and query.strip():
                tastes = Tastes([Interest("query", query)], [])
            else:
                tastes = tastes_of(caller.viewpoint, with_projects=chosen.projects)
        add_reasons(candidates, tastes, self._meaning(subjects))
        passed = [each for each in candidates if each.reasons or unfiltered]
        items = [each.described(at) for each in passed[:limit]]
        return FeedItems(items, len(passed), len(tastes.interests), days, reports)

    @cached_property
    def _feed_reader(self) -> "Reader":
        from jiyi.reflect.feed.reader import Reader

        return Reader()

    def _meaning(self, subjects: dict[str, Vector]) -> Meaning | None:
        encoder, model = self._loader.encoder, self._loader.model
        return Meaning(encoder, model.name, subjects) if encoder and model else None

    def _change_feeds(self, change: Callable[[list["Address"]], list["Address"]]) -> FeedAddresses:
        if "feeds" in self._chosen_settings or os.environ.get(variable_for("feeds")):
            raise InvalidInputError("feed.overridden", variable=variable_for("feeds"))
        with _changing_addresses:
            changed = change(_addresses(load_settings(self.home, **self._chosen_settings).feeds))
            unique = _addresses([each.written for each in changed])
            save_settings(self.home, {"feeds": [each.written for each in unique]})
            self.settings = load_settings(self.home, **self._chosen_settings)
        return self.feeds()


def _addresses(written: list[str]) -> list["Address"]:
    """In order, and each once."""
    from jiyi.reflect.feed.addresses import Address

    return list({each.id: each for each in map(Address, written)}.values())
