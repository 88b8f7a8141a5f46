"""The digests that no model has read, and who may take which."""

from collections.abc import Collection, Iterator
from itertools import islice
from typing import NamedTuple

from sqlalchemy import Connection

from jiyi.arguments import Agent
from jiyi.mind.mind import Mind
from jiyi.settings import Settings
from jiyi.store.batches import in_batches
from jiyi.store.details import Built

#: Of the newest that wait: how many are looked at, and how many of those are taken up at a time.
_LOOKED_AT, _TAKEN_UP = 2000, 64


class Route(NamedTuple):
    """A host's provider and model. Without them, the host's default."""

    provider: str | None = None
    model: str | None = None


class Origin(NamedTuple):
    """Turns are read together only if they share all of this, so nothing crosses between them."""

    workspace: str | None
    confined_to: str | None
    route: Route

    @property
    def agent(self) -> Agent:
        confined = self.confined_to is not None
        session = self.confined_to or "jiyi-distillation"
        return Agent(session=session, workspace=self.workspace, said=[], confined=confined)

    def is_sealed(self, mind: Mind) -> bool:
        return mind.places.seal_of(self.workspace) is not None


class Taker(NamedTuple):
    """Who makes the call: the endpoint's thread, or a host with conversations in some folders."""

    is_endpoint: bool
    workspaces: Collection[str] = ()

    def may_take(self, mind: Mind, settings: Settings, origin: Origin) -> bool:
        """Words go to the model that they were said to, or to one that the owner has named."""
        if origin.is_sealed(mind):
            is_open_there = not self.is_endpoint and origin.workspace in self.workspaces
            return is_open_there and origin.route != Route()
        if settings.llm_url:
            return self.is_endpoint
        return not self.is_endpoint and (origin.route != Route() or bool(settings.llm_model))


class Waiting:
    """A host asks every second or two, so each digest's origin is read only once."""

    def __init__(self) -> None:
        self._origins: dict[int, Origin] = {}
        self._read_under: object = None

    def takeable(
        self, connection: Connection, mind: Mind, settings: Settings, taker: Taker
    ) -> dict[Origin, list[int]]:
        """Serials by origin, each list oldest first. The origin of the newest leads."""
        allowed: dict[Origin, bool] = {}
        groups: dict[Origin, list[int]] = {}
        count = 0
        for serial, origin in self._newest(connection, mind):
            if origin not in allowed:
                allowed[origin] = taker.may_take(mind, settings, origin)
            if allowed[origin]:
                groups.setdefault(origin, []).insert(0, serial)
                if (count := count + 1) == _TAKEN_UP:
                    break
        return groups

    def _newest(self, connection: Connection, mind: Mind) -> Iterator[tuple[int, Origin]]:
        states, waiting = mind.states, mind.spending.undistilled
        under = (mind.places, len(mind.places.moves))
        if under != self._read_under or len(self._origins) > 2 * _LOOKED_AT:
            self._origins, self._read_under = {}, under
        serials = (
            serial
            for key, serial in islice(reversed(waiting.items()), _LOOKED_AT)
            if not (key in states.archived or states.is_set_aside(key))
        )
        for batch in in_batches(serials, _TAKEN_UP):
            for digest in mind.by_serial(connection, set(batch) - self._origins.keys()):
                detail, session = Built.read(digest.detail), digest.session
                route = Route(detail.provider, detail.model)
                origin = Origin(digest.workspace, session if digest.confined else None, route)
                self._origins[digest.serial] = origin
            yield from ((serial, self._origins[serial]) for serial in batch)
