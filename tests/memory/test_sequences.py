"""Random sequences of what an owner and a model do, against a simple model of who may see what.

Every statement carries a code of its own, so the model is a table of codes.
"""

import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule

from jiyi import Memory
from tests.chat import Chat
from tests.support import files_holding

WORKSPACES = ("shop", "blog", "vault")
STATEMENTS = (
    "Remember that my locker is {}",
    "记住，我的工号是{}",
    "I live in {}",
    "I'm allergic to {}",
    "The build in this repo fails with error {}, please find out why it happens",
    "Always sign commits as {}",
    "I promised to send {} the slides by Friday",
    "{} owes me 50 dollars",
)
PICK = st.integers(0, 1000)


@dataclass
class Said:
    code: str
    id: str
    workspace: str
    state: str = "active"


def view_of(memory):
    """What any process should agree on."""
    kinds = ("message", "fact", "digest", "judgement")
    return {
        "facts": [(x.id, x.text, x.until) for x in memory.facts(history=True).facts],
        "records": [
            sorted((hit.id, hit.text, hit.workspace) for hit in page.hits)
            for state in ("active", "archived")
            for page in (memory.records(kind, state=state, limit=1000) for kind in kinds)
        ],
        "proposals": [each.id for each in memory.proposals().proposals],
        "workspaces": [(x.workspace, x.mode) for x in memory.workspaces().workspaces],
        "profiles": [memory.profile(workspace=each).text for each in WORKSPACES],
    }


class Owner(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.home = self.folder / "home"
        self.memory = Memory(self.home, background=False)
        self.follower = Memory(self.home, background=False)
        self.said = []
        self.chats = {}
        self.is_sealed = False
        self.exported = None

    def teardown(self):
        try:
            self.check()
        finally:
            self.memory.close()
            self.follower.close()
            shutil.rmtree(self.folder)

    def having(self, *states):
        return [each for each in self.said if each.state in states]

    def pick(self, number, *states):
        return self.having(*states)[number % len(self.having(*states))]

    def facts_with(self, code):
        return [fact for fact in self.memory.facts().facts if code in fact.text]

    @initialize(statements=st.lists(st.sampled_from(STATEMENTS), min_size=3, max_size=6))
    def begin(self, statements):
        for number, statement in enumerate(statements):
            self.tell(statement, WORKSPACES[number % 3], is_new_chat=True)

    @rule(
        statement=st.sampled_from(STATEMENTS),
        workspace=st.sampled_from(WORKSPACES),
        is_new_chat=st.booleans(),
    )
    def tell(self, statement, workspace, is_new_chat):
        if is_new_chat or workspace not in self.chats:
            self.chats[workspace] = Chat(self.memory, workspace)
        code = f"Qz{7100 + len(self.said)}x"
        reply = f"Understood, and the answer to that is {code}. Nothing else has to be done."
        turn = self.chats[workspace].turn(statement.format(code), reply)
        self.said.append(Said(code, turn.id, workspace))

    @precondition(lambda self: self.having("active", "archived"))
    @rule(number=PICK, by_query=st.booleans())
    def forget(self, number, by_query):
        said = self.pick(number, "active", "archived")
        self.memory.forget(**{"query": said.code} if by_query else {"ids": [said.id]})
        said.state = "forgotten"

    @rule(workspace=st.sampled_from(WORKSPACES))
    def forget_a_workspace(self, workspace):
        self.memory.forget(workspace=workspace)
        for said in self.said:
            said.state = "forgotten" if said.workspace == workspace else said.state

    @rule(workspace=st.sampled_from(WORKSPACES))
    def move_away_and_back(self, workspace):
        if any(each.workspace == workspace for each in self.having("active")):
            self.memory.move_workspace(workspace, "elsewhere")
            self.memory.move_workspace("elsewhere", workspace)

    @precondition(lambda self: self.having("active"))
    @rule(number=PICK)
    def archive(self, number):
        said = self.pick(number, "active")
        self.memory.archive([said.id])
        said.state = "archived"

    @precondition(lambda self: self.having("archived"))
    @rule(number=PICK)
    def unarchive(self, number):
        said = self.pick(number, "archived")
        self.memory.unarchive([said.id])
        said.state = "active"

    @precondition(lambda self: self.having("active"))
    @rule(number=PICK)
    def edit(self, number):
        said = self.pick(number, "active")
        for fact in self.facts_with(said.code)[:1]:
            if fact.kind != "debt":
                self.memory.edit(fact.id, f"The label on it reads {said.code}")

    @precondition(lambda self: self.having("active"))
    @rule(number=PICK, is_approved=st.booleans())
    def let_the_model_write(self, number, is_approved):
        said = self.pick(number, "active")
        chat = self.chats[said.workspace]
        chat.call("judge", conclusion=f"{said.code} matters", basis="the chat", disproof="time")
        proposed = self.memory.propose(f"Cares about {said.code}", agent=chat.agent).proposal
        if is_approved and proposed in [x.id for x in self.memory.proposals().proposals]:
            self.memory.approve([proposed])

    @rule(is_sealed=st.booleans())
    def seal(self, is_sealed):
        self.memory.set_workspace("vault", "sealed" if is_sealed else "open")
        self.is_sealed = is_sealed

    @rule()
    def rebuild(self):
        before = view_of(self.memory)
        self.memory.rebuild()
        assert view_of(self.memory) == before

    @rule(suffix=st.sampled_from(["jsonl", "md", "csv"]))
    def export(self, suffix):
        self.exported = str(Path(tempfile.mkdtemp(dir=self.folder)) / f"memory.{suffix}")
        self.memory.export(self.exported)
        with Memory(tempfile.mkdtemp(dir=self.folder), background=False) as elsewhere:
            elsewhere.import_file(self.exported)
            assert view_of(elsewhere) == view_of(self.memory)

    @precondition(lambda self: self.exported)
    @rule()
    def import_an_earlier_export(self):
        before = view_of(self.memory)
        self.memory.import_file(self.exported)
        assert view_of(self.memory) == before

    @precondition(lambda self: self.having("active"))
    @rule(number=PICK)
    def forget_between_backup_and_restore(self, number):
        name = self.memory.backup().name
        self.forget(number, by_query=False)
        self.memory.restore(name)

    @rule()
    def check(self):
        with Memory(self.home, background=False) as restarted:
            assert view_of(restarted) == view_of(self.follower) == view_of(self.memory)
        for said in self.said:
            assert bool(files_holding(self.home, said.code)) == (said.state != "forgotten")
            for workspace in WORKSPACES:
                self.check_reach(said, workspace)

    def check_reach(self, said, workspace):
        agent = {"session": "probe", "workspace": workspace}
        hits = self.memory.search(said.code, agent=agent).hits
        given = self.memory.recall(f"What is {said.code}?", workspace=workspace)
        seen = " ".join([given.profile.text, given.recall.text, *(hit.text for hit in hits)])
        is_walled_off = self.is_sealed and said.workspace == "vault" and workspace != "vault"
        if said.state != "active" or is_walled_off:
            assert said.code not in seen
        elif workspace == said.workspace:
            assert said.code in seen


TestOwner = Owner.TestCase
TestOwner.settings = settings(max_examples=10, stateful_step_count=15)
