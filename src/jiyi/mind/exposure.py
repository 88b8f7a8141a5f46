"""Whether a model can have known of a statement. If not, like words of its own are chance."""

from sqlalchemy import Connection

from jiyi.ids import holder_of
from jiyi.mind.mind import Mind
from jiyi.store import citations, receipts
from jiyi.store.decisions import session_key
from jiyi.store.messages import Message


class Exposure:
    def __init__(self, connection: Connection, mind: Mind) -> None:
        self._connection = connection
        self._mind = mind
        self._given: dict[str, set[str] | None] = {}

    def is_possible(self, said: Message, reply: Message) -> bool:
        if reply.session == said.session or reply.kind != "message" or self._mind.facts_of(said):
            return True
        if reply.session not in self._given:
            self._given[reply.session] = self._given_in(session_key(reply.session))
        given = self._given[reply.session]
        return given is None or bool(given and given & self._carriers(said))

    def _given_in(self, session: str) -> set[str] | None:
        """The ids of the records, or None if a tool was used, which may have shown any."""
        noted = receipts.of_session(self._connection, self._mind.user, session)
        noted += [each for each in self._mind.unsaved_receipts if each.session == session]
        if any(each.kind == "tool" for each in noted):
            return None
        return {holder_of(item.id) for each in noted for item in each.items}

    def _carriers(self, said: Message) -> set[str]:
        citing = {each.record for each in citations.citing(self._connection, [said.serial])}
        return {said.id, *(each.id for each in self._mind.by_serial(self._connection, citing))}
