"""A conversation as a host would hold it, with a model that does what the test says."""

import re
import uuid

RECORD_ID = re.compile(r"\b[0-9a-f]{16}(?:\.\d+)?\b")


def first_id(text):
    return RECORD_ID.search(text)[0]


class Chat:
    def __init__(self, memory, workspace="shop", user="owner", **settings):
        self.memory = memory
        self.session = uuid.uuid4().hex
        self.workspace = workspace
        self.user = user
        self.settings = settings
        self.said = []
        self.seen = []
        self.refs = []

    @property
    def agent(self):
        here = {"session": self.session, "workspace": self.workspace}
        return here | {"said": self.said, "seen": self.seen}

    def say(self, text, at=None):
        self.said = [self._new_ref()]
        turn = self.memory.turn(
            text,
            user=self.user,
            session=self.session,
            workspace=self.workspace,
            ref=self.said[0],
            at=at,
            seen=self.seen,
            profile=not self.seen,
            settings=self.settings,
        )
        self.seen = self.seen + [hit.id for hit in turn.profile.items + turn.recall.items]
        return turn

    def reply(self, text, at=None, **fields):
        message = {"text": text, "role": "assistant", "ref": self._new_ref(), "at": at}
        message |= {"session": self.session, "workspace": self.workspace, **fields}
        return self.memory.ingest([message], user=self.user, settings=self.settings)

    def turn(self, request, reply, **ending):
        """A whole turn, which is digested."""
        said = self.say(request)
        self.reply(reply, ending={"provider": "acme", "model": "big", **ending})
        return said

    def call(self, tool, /, approved=False, request_id=None, **arguments):
        return self.memory.tool(
            f"memory_{tool}",
            arguments,
            agent=self.agent,
            user=self.user,
            approved=approved,
            request_id=request_id,
            settings=self.settings,
        )

    def use(self, tool, /, **arguments):
        reply = self.call(tool, **arguments)
        assert reply.error is None, reply.text
        return reply.text

    def command(self, text):
        return self.memory.command(text, agent=self.agent, user=self.user).text

    def _new_ref(self):
        self.refs.append(uuid.uuid4().hex)
        return self.refs[-1]
