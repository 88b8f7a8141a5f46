"""Which turns go to which model together, and the prompt that they make."""

import json
import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib import resources

from sqlalchemy import Connection

from jiyi.context.viewpoint import Viewpoint, subject_of
from jiyi.curation.wording import gist_of
from jiyi.facts import Fact
from jiyi.mind.built import sources_of
from jiyi.mind.mind import Mind
from jiyi.reflect.digests.keeping import asked_before
from jiyi.reflect.distillation.waiting import Origin, Route
from jiyi.settings import Settings
from jiyi.store.details import Built
from jiyi.store.messages import Message

_KNOWN_FACTS = 30
#: In characters, of each message. A long one is sent by its two ends.
_LONGEST_SENT = 900
_SHORT_TURNS = 2
_PROMPTS = ("facts", "scenes", "portrait")


@dataclass(frozen=True)
class Batch:
    origin: Origin
    system: str
    prompt: str
    #: The ids of the digests, and of the messages that were sent. A dream has neither.
    digests: list[str] = field(default_factory=list)
    messages: list[str] = field(default_factory=list)


def batch_of(
    connection: Connection,
    mind: Mind,
    origin: Origin,
    digests: Sequence[Message],
    settings: Settings,
) -> Batch:
    said = mind.by_id(connection, {key for digest in digests for key in sources_of(digest)})
    for message in list(said):
        said += _short_turns_before(connection, mind, message, settings.digest_min_chars)
    unique = {each.id: each for each in said if each.id not in mind.states.archived}
    turns = sorted(unique.values(), key=lambda each: (each.session, each.at))
    known = _related(Viewpoint.of(mind, origin.agent), turns)
    content = {
        "known": [fact.text for fact in known],
        "turns": [{each.speaker or each.role: _two_ends(each.text)} for each in turns],
    }
    system = "\n".join(map(_prompt, _PROMPTS[: settings.distill_depth]))
    return Batch(origin, system, _as_json(content), [each.id for each in digests], list(unique))


def dream_batch(mind: Mind, route: Route) -> Batch | None:
    """A few facts from every topic, of those that follow the person everywhere."""
    origin = Origin(None, None, route)
    by_topic: dict[str, list[Fact]] = {}
    for fact in holding(Viewpoint.of(mind, origin.agent)):
        by_topic.setdefault(subject_of(fact)[1], []).append(fact)
    share = _KNOWN_FACTS // max(len(by_topic), 1)
    chosen = [
        x for facts in by_topic.values() for x in random.sample(facts, min(share, len(facts)))
    ]
    if len(chosen) < 2:
        return None
    return Batch(origin, _prompt("dreams"), _as_json({"known": [fact.text for fact in chosen]}))


def last_route(connection: Connection, mind: Mind) -> Route:
    """That of the newest digest: the model that the user talks to these days."""
    index = mind.index
    rows = (index.of_kind("digest") & index.live()).nonzero()[0][-1:]
    details = [
        Built.read(x.detail) for x in mind.by_serial(connection, index.serial[rows].tolist())
    ]
    return Route(details[0].provider, details[0].model) if details else Route()


def holding(viewpoint: Viewpoint) -> list[Fact]:
    return list(filter(viewpoint.sees_fact, viewpoint.biography.person.current.values()))


def _related(viewpoint: Viewpoint, turns: Sequence[Message]) -> list[Fact]:
    """The facts that share most words with the turns, and the newest of the rest."""
    words = set().union(*(gist_of(_two_ends(each.text)).words for each in turns))

    def closeness(fact: Fact) -> float:
        own = gist_of(fact.text).words
        return len(own & words) / max(len(own), 1)

    return sorted(holding(viewpoint), key=closeness)[::-1][:_KNOWN_FACTS]


def _short_turns_before(
    connection: Connection, mind: Mind, message: Message, shortest: int
) -> list[Message]:
    """ "I get seasick" and "Noted" make no digest, and so come along with the next turn."""
    index, found = mind.index, []
    for _ in range(_SHORT_TURNS if message.role == "user" else 0):
        before = index.before[index.first_rows([message.serial])]
        replies = mind.by_serial(connection, index.serial[before].tolist())
        asked = asked_before(connection, mind, replies[0]) if replies else []
        is_here = all(each.workspace == message.workspace for each in asked)
        if not asked or not is_here or sum(len(x.text) for x in asked + replies) >= shortest:
            break
        found += asked
        message = asked[0]
    return found


def _two_ends(text: str) -> str:
    half = _LONGEST_SENT // 2
    return text if len(text) <= _LONGEST_SENT else f"{text[:half]} … {text[-half:]}"


def _as_json(content: object) -> str:
    return json.dumps(content, ensure_ascii=False, separators=(",", ":"))


@cache
def _prompt(name: str) -> str:
    return (resources.files(__package__) / "prompts" / f"{name}.md").read_text(encoding="utf-8")
