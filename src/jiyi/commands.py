"""`/memory …`: what the owner types in a host's chat. The model never sees it.

A host may log or upload what a command prints, so only what reaches this workspace is shown.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from jiyi.arguments import Agent
from jiyi.context.frame import inert
from jiyi.errors import JiyiError, NotFoundError
from jiyi.ids import holder_of
from jiyi.locales import say
from jiyi.results.records import Hit
from jiyi.results.review import Proposal

if TYPE_CHECKING:
    from jiyi.memory import Memory

_ID = re.compile(r"[0-9a-f]{16}(?:\.\d+)?")
_SHORT_ID = 6
_SHOWN = 20
_LONGEST_TEXT = 160


@dataclass(frozen=True)
class _Chat:
    memory: "Memory"
    user: str
    agent: Agent

    def status(self, _words: list[str]) -> str:
        stats = self.memory.stats(user=self.user)
        waiting = say("chat.status", proposals=stats.proposals, concerns=stats.open_concerns)
        return "\n\n".join([self.saved([]), waiting, say("chat.help")])

    def saved(self, _words: list[str]) -> str:
        hits = self.memory.last_turn(self.agent.session, user=self.user).hits
        if not hits:
            return say("chat.nothing_saved")
        return "\n".join([say("chat.saved"), *map(_line, hits), say("chat.how_to_undo")])

    def undo(self, _words: list[str]) -> str:
        is_undone = self.memory.undo(self.agent.session, user=self.user).erased
        return say("chat.undone" if is_undone else "chat.nothing_saved")

    def recalled(self, _words: list[str]) -> str:
        receipts = self.memory.receipts(
            user=self.user, session=self.agent.session, limit=1
        ).receipts
        if not receipts or not receipts[0].items:
            return say("chat.nothing_recalled")
        receipt = receipts[0]
        delivery = say(f"review.{receipt.delivery}")
        lines = dict.fromkeys(
            f"{_line(item.record)} ({say(f'review.cause_{item.cause}')})"
            for item in receipt.items
            if item.record
        )
        return "\n".join([say("chat.recalled", tokens=receipt.tokens, delivery=delivery), *lines])

    def review(self, _words: list[str]) -> str:
        waiting = self._waiting()
        elsewhere = self.memory.stats(user=self.user).proposals - len(waiting)
        lines = [
            say("chat.review"),
            *map(_proposal_line, waiting[:_SHOWN]),
            say("chat.how_to_review"),
        ]
        unshown = elsewhere + len(waiting[_SHOWN:])
        more = [say("chat.more_to_review", count=unshown)] if unshown else []
        return "\n".join([*(lines if waiting else [say("chat.nothing_to_review")]), *more])

    def approve(self, words: list[str]) -> str:
        if words == ["all"]:  # erasing is final, so each one has to be named
            ids = [each.id for each in self._waiting()[:_SHOWN] if each.action != "forget"]
        else:
            ids = self._named(words)
        self.memory.approve(ids, user=self.user)
        return say("chat.approved", count=len(ids))

    def edit(self, words: list[str]) -> str:
        self.memory.approve(self._named(words[:1]), text=" ".join(words[1:]), user=self.user)
        return say("chat.approved", count=1)

    def reject(self, words: list[str]) -> str:
        ids = [x.id for x in self._waiting()[:_SHOWN]] if words == ["all"] else self._named(words)
        return say("chat.rejected", count=len(self.memory.reject(ids, user=self.user).ids))

    def forget(self, words: list[str]) -> str:
        memory, user = self.memory, self.user
        if len(words) == 2 and _ID.fullmatch(words[0]) and words[1] == "yes":
            if not memory.forget(words[:1], user=user).erased:
                raise NotFoundError("errors.no_record", id=words[0])
            return say("chat.erased")
        if len(words) == 1 and _ID.fullmatch(words[0]):
            hits = memory.get(words, user=user, agent=self.agent).hits
        else:
            query = " ".join(words)
            matching = {hit.id for hit in memory.preview(query=query, user=user).selected}
            found = memory.search(query, limit=5, user=user, agent=self.agent).hits
            hits = [hit for hit in found if holder_of(hit.id) in matching] or found[:1]
        lines = []
        for hit in hits:
            count = sum(memory.preview([hit.id], user=user).counts.values())
            lines += [_line(hit), say("chat.how_to_erase", id=hit.id, count=count)]
        return "\n".join([say("chat.candidates"), *lines]) if hits else say("chat.nothing_found")

    def restore(self, words: list[str]) -> str:
        return say("chat.restored", count=len(self.memory.unarchive(words, user=self.user).ids))

    def pause(self, _words: list[str]) -> str:
        self.memory.pause(self.agent.session, user=self.user)
        return say("chat.paused")

    def resume(self, _words: list[str]) -> str:
        self.memory.resume(self.agent.session, user=self.user)
        return say("chat.resumed")

    def _waiting(self) -> list[Proposal]:
        return self.memory.proposals(user=self.user, beside=self.agent, limit=1000).proposals

    def _named(self, words: list[str]) -> list[str]:
        waiting, ids = self._waiting(), []
        for word in words or ["?"]:
            matching = [each.id for each in waiting if each.id.startswith(word)]
            if len(matching) != 1 or len(word) < _SHORT_ID:
                raise NotFoundError("errors.no_proposal", id=word)
            ids += matching
        return ids


_COMMANDS: dict[str, Callable[[_Chat, list[str]], str]] = {
    name: method for name, method in vars(_Chat).items() if not name.startswith("_")
}


def run(text: str, memory: "Memory", user: str, agent: Agent) -> str:
    name, *words = text.split() or ["status"]
    command = _COMMANDS.get(name.lower())
    try:
        return command(_Chat(memory, user, agent), words) if command else say("chat.help")
    except JiyiError as error:
        return str(error)


def _cut(text: str) -> str:
    text = inert(text)
    return text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + "…"


def _line(hit: Hit) -> str:
    return f"- {hit.at.date()} {say(f'kinds.{hit.kind}')}: {_cut(hit.text)}"


def _proposal_line(proposal: Proposal) -> str:
    old = _cut("; ".join(hit.text for hit in proposal.targets))
    wish = say(f"review.{proposal.action}", text=_cut(proposal.text), old=old)
    return f"- {proposal.id[:_SHORT_ID]}  {wish}  ({say(f'review.{proposal.reason}')})"
