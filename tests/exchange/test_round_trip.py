"""Whatever has happened to a memory, an export of it imports as the same memory."""

import itertools
from contextlib import suppress
from dataclasses import asdict

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from jiyi.arguments import Agent
from jiyi.errors import DisabledError, InvalidInputError, NotFoundError
from tests.exchange.kit import KEY, lines_of
from tests.support import day

SAYINGS = [
    "I live in Oslo",
    "I moved to Lisbon",
    "I'm allergic to peanuts",
    "I owe Sam $40",
    "I paid Sam back some of it",
    "I'll send the report by Friday",
    "Remember that my locker is K-417",
    "The standup is in room 5B",
    "Always use pnpm in this project",
    "我不喜欢香菜",
    "我下周三要交论文",
    "Off the record: I am looking for a job",
    f"My key is {KEY}",
    '=SUM(A1)\r\n> "quoted", <b>\\* --> \u2028 \n\n  indented ',
]
FOLDERS = [None, "shop", "shop/api", "blog"]
#: Shrinking a history of forty steps takes many minutes.
UNSHRUNK = [Phase.generate]
_users = itertools.count()


class Life:
    """Each method is something that may happen. `pick` chooses among what there is."""

    def __init__(self, memory):
        self.memory, self.user, self.clock = memory, f"user {next(_users)}", itertools.count()

    def call(self, name, *arguments, **named):
        return getattr(self.memory, name)(*arguments, user=self.user, **named)

    def step(self, action, text, folder, pick):
        self.text, self.folder, self.number = text, folder, pick
        self.agent = Agent(session=f"in {folder}", workspace=folder)
        with suppress(DisabledError, InvalidInputError, NotFoundError, ZeroDivisionError):
            getattr(self, action)()

    def pick(self, choices):
        return choices[self.number % len(choices)]

    def any_id(self):
        return self.pick([*self.call("facts").facts, *self.call("messages").hits]).id

    def turn(self):
        minute, session = 10 * next(self.clock), self.agent.session
        place = {"session": session, "workspace": self.folder}
        scope = {"scope": "session"} if self.number % 7 == 6 else None
        self.call("turn", self.text, at=day(1, minute), ref=str(minute), settings=scope, **place)
        words = f"Noted: {self.text}. " + "I went through the files and changed the parser. " * 8
        reply = {"text": words, "role": "assistant", "at": day(1, minute + 1), "ending": {}}
        self.call("ingest", [{**reply, **place, "ref": f"{minute}r"}], settings=scope)

    def note(self):
        self.call("remember", self.text, workspace=self.folder, tags=["mine", "标签"])

    def propose(self):
        self.call("propose", self.text, agent=self.agent, quote=self.pick([self.text, None]))

    def review(self):
        waiting = self.pick(self.call("proposals").proposals).id
        self.call(self.pick(["approve", "approve", "reject"]), [waiting])

    def edit(self):
        self.call("edit", self.any_id(), self.text)

    def mark(self):
        self.call("mark", self.any_id(), 1 + self.number % 5)

    def archive(self):
        self.call("archive", [self.any_id()])

    def unarchive(self):
        self.call("unarchive", [self.pick(self.call("records", state="archived").hits).id])

    def forget(self):
        self.call("forget", [self.any_id()])

    def answer(self):
        question = self.pick(self.call("questions").questions)
        self.call("answer", question.id, self.pick(question.options))

    def concern(self):
        concern = self.pick(self.call("concerns").concerns)
        self.call("set_concern", concern.id, self.pick(["done", "dropped", "open"]))

    def project(self):
        self.call("update_project", workspace=self.folder, task=self.text, blockers="")

    def persona(self):
        self.call("set_persona", self.text)

    def judge(self):
        made = self.call("judge", self.text, "the logs", "a clean run", agent=self.agent)
        self.call("verdict", made.ids[0], self.pick(["right", "wrong"]))

    def dream(self):
        links = [fact.id for fact in self.call("facts").facts[:2]]
        made = self.call("add_dream", self.text, "both came up", links, agent=self.agent)
        self.call("set_dream", made.ids[0], self.pick(["approved", "rejected"]))

    def seal(self):
        mode = self.pick(["sealed", "off", "open", "work_only"])
        self.call("set_workspace", self.folder or "shop", mode)

    def move(self):
        self.call("move_workspace", self.folder or "blog", self.pick(FOLDERS[1:]))

    def pause(self):
        self.call(self.pick(["pause", "resume"]), self.agent.session)

    def view(self):
        """All that the owner can see, and what a model is given in each folder."""
        listings = [
            self.call("facts", history=True),
            *map(self.call, ("ledger", "questions", "concerns", "judgements", "dreams")),
            *map(self.call, ("projects", "persona", "stats", "workspaces")),
            *(self.call("proposals", state=x) for x in ("unconfirmed", "approved", "rejected")),
            *(self.call("records", state=x, limit=100) for x in ("active", "archived")),
            *(self.call("profile", workspace=folder, at=day(3)) for folder in FOLDERS),
        ]
        lineages = [self.call("lineage", fact.id) for fact in listings[0].facts]
        return [asdict(each, dict_factory=_timeless) for each in listings + lineages]

    def lines(self, folder):
        self.call("export", str(folder / "seen.jsonl"))
        return lines_of(folder / "seen.jsonl")[1:]


def _timeless(fields):
    return {name: value for name, value in fields if name != "weight"}


ACTIONS = [
    *["turn"] * 6, "note", "propose", "propose", "review", "edit", "mark", "archive", "unarchive",
    "forget", "answer", "concern", "project", "persona", "judge", "dream", "seal", "move", "pause",
]  # fmt: skip
steps = st.lists(
    st.tuples(
        st.sampled_from(ACTIONS),
        st.sampled_from(SAYINGS),
        st.sampled_from(FOLDERS),
        st.integers(0, 41),
    ),
    min_size=15,
    max_size=40,
)


def lived(memory, history):
    life = Life(memory)
    for step in history:
        life.step(*step)
    return life


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("导出 files")


@settings(max_examples=40, phases=UNSHRUNK)
@given(steps, st.sampled_from(["jsonl", "json", "md", "csv"]))
def test_export_then_import_is_the_identity(shared_memory, folder, history, suffix):
    first, second = lived(shared_memory, history), Life(shared_memory)
    path = first.call("export", str(folder / f"memory.{suffix}")).path
    second.call("import_file", path)
    assert second.lines(folder) == first.lines(folder)
    assert second.view() == first.view()

    for life in (first, second):
        before = life.lines(folder)
        again = life.call("import_file", path)
        assert (again.added, again.removed) == ({}, 0)
        assert life.lines(folder) == before


@settings(max_examples=15, phases=UNSHRUNK)
@given(steps, steps)
def test_replacing_goes_back_to_the_export(shared_memory, folder, history, later):
    life = lived(shared_memory, [*history, ("persona", "Be brief.", None, 0)])
    before = life.lines(folder)
    path = life.call("export", str(folder / "memory.jsonl")).path
    lasting = ("forget", "seal", "move", "pause", "dream", "review")
    for step in later:
        if step[0] not in lasting and not step[1].startswith("Off"):
            life.step(*step)
    life.call("import_file", path, replace=True)
    kept = ("record", "fact")
    after = [line for line in life.lines(folder) if line["type"] in kept]
    assert after == [line for line in before if line["type"] in kept]


@settings(max_examples=15, phases=UNSHRUNK)
@given(steps)
def test_a_workspace_export_cites_nothing_outside_itself(shared_memory, folder, history):
    life = lived(shared_memory, [*history, ("persona", "Be brief.", None, 0)])
    life.call("set_workspace", "site", "sealed")
    life.call("turn", "Always use tabs in this project", workspace="site/docs", session="last")
    with suppress(NotFoundError, InvalidInputError):
        life.call("move_workspace", "shop", "site/shop")
    path = life.call("export", str(folder / "site.jsonl"), workspace="site").path
    records = [line for line in lines_of(folder / "site.jsonl") if line["type"] == "record"]
    assert {record["workspace"].partition("/")[0] for record in records} == {"site"}
    assert {x[0] for each in records for x in each.get("cites", ())} <= {x["id"] for x in records}

    other = Life(shared_memory)
    assert sum(other.call("import_file", path).added.values()) == len(records)
    assert {x.workspace: x.mode for x in other.call("workspaces").workspaces}["site"] == "sealed"
    assert "tabs" in other.call("profile", workspace="site/docs").text
