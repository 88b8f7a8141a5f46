"""What the model and the owner write to memory, and decide on."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal

from jiyi.mind.concerns import ConcernState
from jiyi.mind.places import Mode
from jiyi.mind.states import Review
from jiyi.results.records import FactKind, Hit
from jiyi.store.details import Action, Doubt
from jiyi.store.messages import Role

Verdict = Literal["right", "wrong"]


@dataclass(frozen=True, slots=True)
class Proposal:
    id: str
    action: Action
    #: Empty unless it would add or replace a fact.
    text: str
    kind: FactKind
    due: date | None
    #: Why it has to wait.
    reason: Doubt
    #: What it would replace, forget or close.
    targets: list[Hit]
    state: Review
    at: datetime
    workspace: str | None


@dataclass(frozen=True, slots=True)
class Proposals:
    proposals: list[Proposal]
    total: int


@dataclass(frozen=True, slots=True)
class Proposed:
    """What became of something that a model asked for."""

    #: "unclear" lists, in `records`, several that a request to forget might mean.
    result: Literal["admitted", "known", "waiting", "rejected", "archived", "unclear", "nothing"]
    proposal: str | None
    reason: Doubt | None
    #: The fact, or what is to be forgotten or closed.
    records: list[Hit]


@dataclass(frozen=True, slots=True)
class Concern:
    id: str
    text: str
    state: ConcernState
    due: date | None
    at: datetime
    workspace: str | None
    by: Role


@dataclass(frozen=True, slots=True)
class Concerns:
    concerns: list[Concern]
    total: int


@dataclass(frozen=True, slots=True)
class Ruling:
    by: Role
    verdict: Verdict
    at: datetime


@dataclass(frozen=True, slots=True)
class Judgement:
    id: str
    conclusion: str
    basis: str
    #: What would show it to be wrong.
    disproof: str
    at: datetime
    workspace: str | None
    #: The one that counts: the owner's latest, or else the model's.
    ruling: Ruling | None
    rulings: list[Ruling]


@dataclass(frozen=True, slots=True)
class Judgements:
    judgements: list[Judgement]
    total: int


@dataclass(frozen=True, slots=True)
class ProjectField:
    value: str
    by: Role
    at: datetime


@dataclass(frozen=True, slots=True)
class Project:
    """A project as one revision left it."""

    id: str
    workspace: str
    revision: int
    by: Role
    at: datetime
    #: Those of task, progress, next and blockers that have a value.
    fields: dict[str, ProjectField]


@dataclass(frozen=True, slots=True)
class Projects:
    projects: list[Project]


@dataclass(frozen=True, slots=True)
class PersonaVersion:
    id: str
    version: int
    at: datetime
    text: str


@dataclass(frozen=True, slots=True)
class Persona:
    #: Newest first. The first is in force.
    versions: list[PersonaVersion]


@dataclass(frozen=True, slots=True)
class WorkspaceMode:
    workspace: str
    mode: Mode


@dataclass(frozen=True, slots=True)
class WorkspaceSummary(WorkspaceMode):
    records: int
    last_used: datetime | None
    #: False for a folder of this machine that is no longer there, and may have been moved.
    exists: bool


@dataclass(frozen=True, slots=True)
class Workspaces:
    workspaces: list[WorkspaceSummary]


@dataclass(frozen=True, slots=True)
class Pause:
    session: str
    paused: bool
