"""Who is asking from where, and so which records may reach them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property, lru_cache
from typing import Self

from jiyi.arguments import Agent
from jiyi.capture.subject import classify
from jiyi.clock import now
from jiyi.facts import Fact
from jiyi.mind.biography import Biography
from jiyi.mind.mind import Mind
from jiyi.results.records import Sphere
from jiyi.search.arrays import Mask
from jiyi.store.messages import Message
from jiyi.workspaces import Workspace, lineage, locate

_WORK_TOPICS = ("code", "operations", "career")
_classify = lru_cache(maxsize=4096)(classify)


@dataclass
class Viewpoint:
    mind: Mind
    at: datetime
    session: str | None = None
    workspace: Workspace | None = None
    #: The owner is looking through all workspaces at once.
    everywhere: bool = False
    #: `scope = "session"`: only what this session said exists.
    confined: bool = False
    #: A model has the owner's leave to look into other workspaces. Seals hold all the same.
    wide: bool = False
    #: The owner is looking at records one by one, and may see those that are put away.
    sees_archived: bool = False

    @classmethod
    def of(
        cls,
        mind: Mind,
        agent: Agent | None,
        workspace: str | None = None,
        at: datetime | None = None,
    ) -> Self:
        """A model's, or else the owner's: over all workspaces, or from within one."""
        at = at or now()
        if agent is None:
            return cls(mind, at, None, locate(workspace), everywhere=not workspace)
        place = locate(agent.workspace)
        return cls(mind, at, agent.session, place, confined=agent.confined, wide=agent.wide)

    @classmethod
    def inspecting(
        cls, mind: Mind, agent: Agent | None = None, workspace: str | None = None
    ) -> Self:
        return replace(cls.of(mind, agent, workspace), sees_archived=agent is None)

    @cached_property
    def reached_by(self) -> frozenset[str]:
        return self.workspace.reached_by if self.workspace else frozenset()

    @cached_property
    def home(self) -> str | None:
        """The workspace under which anything from here is filed."""
        return self.mind.places.key_for(self.workspace) if self.workspace else None

    @cached_property
    def work_only(self) -> bool:
        return self.mind.places.has_mode(self.workspace, "work_only")

    @property
    def is_silenced(self) -> bool:
        """Memory is paused in this conversation, or off in this folder."""
        mind = self.mind
        return mind.silences.is_paused(self.session) or mind.places.has_mode(self.workspace, "off")

    @cached_property
    def biography(self) -> Biography:
        if self.confined:
            return self.mind.biographies.in_session(self.session or "")
        return self.mind.biographies.in_workspace(self.home)

    def biography_of(self, message: Message) -> Biography:
        """The one in which to look for the facts of a message."""
        if self.everywhere or message.confined:
            return self.mind.biographies.of(message)
        return self.biography

    def facts(self) -> Iterator[Fact]:
        """All that may be seen from here, closed ones too."""
        if self.everywhere:
            return filter(self.sees_fact, self.mind.biographies.facts())
        return filter(self.sees_fact, self.biography.person.facts.values())

    def fact(self, fact_id: str) -> Fact | None:
        holder = self.mind.biographies.holding(fact_id) if self.everywhere else self.biography
        fact = holder.person.by_claim.get(fact_id)
        return fact if fact and self.sees_fact(fact) else None

    def passages(self) -> Mask:
        """The passages that may be found. Some reach here only through a fact that they gave."""
        index = self.mind.index
        self.mind.index_facts()
        if self.everywhere:
            return index.findable()
        if self.confined and self.session is not None:
            mask = index.in_session(self.session) & index.findable()
        elif self.wide:
            mask = index.findable() & ~index.place["confined"][: index.size]
        else:
            mask = index.reaching(self.reached_by)
        if self._foreign_seals:
            mask &= ~index.said_in(self._is_sealed_off)
        if self.work_only:
            mask &= ~index.passage["life"][: index.size]
        return mask

    def sees_message(self, message: Message, *, travels: bool, life: bool) -> bool:
        if not self.sees_archived and message.id in self.mind.states.archived:
            return False
        if self.everywhere:
            return True
        if (life and self.work_only) or self._is_sealed_off(message.workspace):
            return False
        if self.confined or message.confined:
            return message.session == self.session
        return travels or self._is_reached_from(message.workspace)

    def sees_fact(self, fact: Fact) -> bool:
        """Of the facts in `biography_of`, which holds none from beyond a seal."""
        if not self.sees_archived and self.mind.states.is_archived(fact):
            return False
        if self.everywhere:
            return True
        if self.work_only and subject_of(fact)[0] == "life":
            return False
        return self._is_reached_from(fact.workspace)

    def _is_reached_from(self, workspace: str | None) -> bool:
        return workspace is None or self.wide or workspace in self.reached_by

    @cached_property
    def _foreign_seals(self) -> frozenset[str]:
        seals = self.mind.places.seals
        return seals.difference(lineage(self.home)) if seals and self.home else seals

    def _is_sealed_off(self, workspace: str | None) -> bool:
        return self.mind.places.seal_of(workspace) in self._foreign_seals


def subject_of(fact: Fact) -> tuple[Sphere, str]:
    """A fact's sphere and topic. What is known about the person is life unless plainly not."""
    subject = _classify(fact.text)
    if fact.health:
        return "life", "health"
    if fact.kind in ("name", "rule") or fact.workspace is not None:
        return subject.sphere, subject.topic
    return "work" if subject.topic in _WORK_TOPICS else "life", subject.topic
