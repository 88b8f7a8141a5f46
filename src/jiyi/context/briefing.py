"""All that one message brings the model: the profile, its changes, reminders and recall."""

from dataclasses import dataclass, field, replace

from sqlalchemy import Connection

from jiyi.context.conversation import Conversation
from jiyi.context.dreams import dream_for
from jiyi.context.frame import joined
from jiyi.context.profile import Profile, Wish, persona_block, profile_for
from jiyi.context.questions import next_question
from jiyi.context.recall import Recall
from jiyi.context.reminders import fallen_due
from jiyi.context.viewpoint import Viewpoint
from jiyi.facts import Fact, Question
from jiyi.results.records import Block
from jiyi.search.query import Query
from jiyi.settings import Settings
from jiyi.store.receipts import Item


@dataclass
class Briefing:
    profile: Profile = field(default_factory=Profile)
    recall: Block = field(default_factory=Block)
    #: Why each item of the recall was given.
    reasons: list[Item] = field(default_factory=list)
    #: These are given once only, which the caller has to record.
    question: Question | None = None
    dream: str | None = None
    reminders: list[Fact] = field(default_factory=list)


def opening(
    connection: Connection, viewpoint: Viewpoint, settings: Settings, wish: Wish
) -> Profile:
    """The block that starts a conversation: the persona, then the profile."""
    if not settings.context or viewpoint.is_silenced:
        return Profile()
    profile = profile_for(connection, viewpoint, settings, wish)
    persona = persona_block(connection, viewpoint.mind)
    if wish.subagent or not settings.persona or not persona.text:
        return profile
    return Profile.of(joined(persona, profile.block), profile.level)


def brief(
    connection: Connection,
    conversation: Conversation,
    query: Query,
    settings: Settings,
    *,
    wants_profile: bool,
    may_ask: bool,
) -> Briefing:
    viewpoint, briefing = conversation.viewpoint, Briefing()
    if not settings.context or viewpoint.is_silenced:
        return briefing
    recall = Recall(connection, conversation, query, settings)
    due = fallen_due(viewpoint) if settings.due else []
    if wants_profile:
        wish = _wish(
            conversation, query, due, tracks_history=conversation.visible_since is not None
        )
        briefing.profile = opening(connection, viewpoint, settings, wish)
        recall.skip(briefing.profile.block)
        given = {hit.id for hit in briefing.profile.block.items} if due else set()
        briefing.reminders = [fact for fact in due if fact.id in given]
    briefing.reminders += recall.add_reminders([x for x in due if x not in briefing.reminders])
    persona = Block()
    if not wants_profile and conversation.seen:
        persona = _add_changes(connection, conversation, query, settings, recall)
    question = next_question(viewpoint, settings.questions_per_conversation) if may_ask else None
    if question and recall.add_question(question):
        briefing.question = question
    recall.add_relevant()
    dream = dream_for(connection, conversation, query) if may_ask and settings.dream else None
    if dream and recall.add_dream(dream):
        briefing.dream = dream.id
    briefing.recall = joined(persona, recall.block())
    briefing.reasons = [Item(hit.id, "changed", 0) for hit in persona.items] + recall.reasons
    return briefing


def _add_changes(
    connection: Connection,
    conversation: Conversation,
    query: Query,
    settings: Settings,
    recall: Recall,
) -> Block:
    """Put news of the profile into the recall. Returns the persona, if that is new too."""
    viewpoint = conversation.viewpoint
    wish = _wish(conversation, query, [], tracks_history=True)
    profile = profile_for(connection, viewpoint, settings, wish).block
    news = [hit for hit in profile.items if not conversation.wrote(hit)]
    recall.add_changes(replace(profile, items=news))
    persona = persona_block(connection, viewpoint.mind) if settings.persona else Block()
    return Block() if any(hit.id in conversation.seen for hit in persona.items) else persona


def _wish(
    conversation: Conversation, query: Query, due: list[Fact], *, tracks_history: bool
) -> Wish:
    return Wish(
        leave_out=conversation.facts_said_here() if tracks_history else frozenset(),
        due_now=frozenset(fact.id for fact in due),
        language=None if query.is_acknowledgement else query.language,
    )
