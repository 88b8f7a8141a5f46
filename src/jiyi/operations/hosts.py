"""What a host needs beside turns: the model's tools, the owner's commands, and upkeep of a chat."""

import secrets
from typing import TYPE_CHECKING, Annotated, Any, cast

from pydantic import Field

from jiyi import commands, tools
from jiyi.arguments import OWNER, Agent, HostSettings, Ids, Limit, Name, Offset, Origin, Text
from jiyi.capture.drafts import message_id
from jiyi.clock import now, to_micros
from jiyi.context.receipts import describe_receipts, record_of
from jiyi.context.viewpoint import Viewpoint
from jiyi.ids import holder_of
from jiyi.mind import chores
from jiyi.mind.mind import Mind
from jiyi.operations.core import Core
from jiyi.operations.registry import operation
from jiyi.results.conversation import CommandReply, Receipts, ToolReply, Withdrawn
from jiyi.results.records import Changed
from jiyi.settings import Settings
from jiyi.store import messages as stored_messages
from jiyi.store import receipts as stored_receipts
from jiyi.store.decisions import session_key
from jiyi.store.receipts import Receipt
from jiyi.text.tokens import estimate_tokens

if TYPE_CHECKING:
    from jiyi.memory import Memory


class HostOperations(Core):
    @operation
    def tool(
        self,
        name: Name,
        arguments: Any = None,
        *,
        agent: Agent,
        approved: bool = False,
        user: Name = OWNER,
        request_id: Name | None = None,
        settings: HostSettings = None,
    ) -> ToolReply:
        """Run one of the model's tools. Only `name` and `arguments` may come from the model."""
        chosen = self.settings.for_host(settings)
        agent = _under(agent, chosen)
        with self._minds.reading(user) as (_, mind):
            is_silenced = Viewpoint.of(mind, agent).is_silenced
        call = tools.Call(cast("Memory", self), user, agent, chosen, request_id, approved)
        reply = tools.run(name, arguments, call, is_silenced=is_silenced)
        size = (len(reply.text), estimate_tokens(reply.text))
        session, at = session_key(agent.session), to_micros(now())
        with mind.lock:
            mind.unsaved_receipts.append(
                Receipt(secrets.token_hex(8), session, "tool", None, at, *size)
            )
        self._backlog.note(user)
        return reply

    @operation
    def command(
        self, text: Text = "", *, agent: Agent, user: Name = OWNER, settings: HostSettings = None
    ) -> CommandReply:
        """Run what the owner typed after `/memory` in the `agent`'s conversation."""
        agent = _under(agent, self.settings.for_host(settings))
        return CommandReply(commands.run(text, cast("Memory", self), user, agent))

    @operation
    def withdrawn(
        self,
        *,
        messages: Annotated[list[Origin], Field(max_length=10_000)] | None = None,
        ids: Ids | None = None,
        user: Name = OWNER,
    ) -> Withdrawn:
        """Which of a conversation's `messages` are forgotten, and which of the items given to it
        are forgotten or archived."""
        refs = {message_id(user, each.session, each.ref): each.ref for each in messages or ()}
        holders = {key: holder_of(key) for key in ids or ()}
        with self._minds.reading(user) as (connection, mind):
            erased = stored_messages.erased(connection, user, {*refs, *holders.values()})
            return Withdrawn(
                [ref for key, ref in refs.items() if key in erased],
                [key for key in holders if holders[key] in erased],
                [key for key in holders if _is_archived(mind, key)],
            )

    @operation
    def receipts(
        self,
        *,
        user: Name = OWNER,
        session: Name | None = None,
        limit: Annotated[Limit, Field(le=100)] = 10,
        offset: Offset = 0,
    ) -> Receipts:
        """What each turn gave the model and why, newest first."""
        chores.save_receipts(self._minds, user)
        with self._minds.reading(user) as (connection, mind):
            key = session and session_key(session)
            found = stored_receipts.newest(connection, user, key, limit, offset)
            return Receipts(describe_receipts(connection, mind, found))

    @operation
    def delivered(self, receipts: Ids, *, user: Name = OWNER) -> Changed:
        """The host has seen the model answer a request that held what these receipts list."""
        chores.save_receipts(self._minds, user)
        with self._minds.writing(user) as (connection, _):
            return Changed(stored_receipts.mark_delivered(connection, user, receipts))


def _under(agent: Agent, settings: Settings) -> Agent:
    return agent.model_copy(update={"confined": settings.scope == "session", "wide": False})


def _is_archived(mind: Mind, item_id: str) -> bool:
    record_id = record_of(item_id)
    fact = mind.biographies.fact(record_id) if mind.states.archived else None
    return mind.states.is_archived(fact) if fact else record_id in mind.states.archived
