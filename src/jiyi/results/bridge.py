"""The state of the Hindsight bridge, and what crossed it. No result holds a token."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Bank:
    address: str
    #: Empty in a suggestion that depends on a workspace, if none was given.
    bank: str
    #: What is pulled is filed here, and pushing "all" means this workspace's. None is everywhere.
    workspace: str | None
    #: It has one of its own, which is never shown.
    has_token: bool


@dataclass(frozen=True, slots=True)
class Connected(Bank):
    pull_on_start: bool
    #: What a pull on start asks for. Without any, it takes everything.
    queries: list[str]
    #: How many records it has from here, and how many of those it has still to let go of.
    pushed: int
    to_withdraw: int


@dataclass(frozen=True, slots=True)
class Bridge:
    #: None while the bridge is off.
    connected: Connected | None
    #: Banks that were connected before. Erasures still follow to them.
    earlier: list[Connected]
    #: What Hindsight's own configuration names. Nothing goes there until it is connected.
    suggested: Bank | None
    #: Why the last work in the background failed, if it did.
    error: str | None


@dataclass(frozen=True, slots=True)
class Pushed:
    sent: int
    unchanged: int
    #: Taken out of the bank, as they were forgotten, archived, sealed or replaced here.
    withdrawn: int
    #: Those of the chosen ids that name nothing which may leave.
    refused: list[str]


@dataclass(frozen=True, slots=True)
class Pulled:
    stored: int
    #: Pulled before, forgotten or blank.
    skipped: int
    #: What the bank made of Jiyi's own pushes, which is left there.
    echoes: int
