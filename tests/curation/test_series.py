"""Projects and the persona."""

import pytest

from jiyi.errors import StaleError
from tests.chat import Chat
from tests.support import given


def fields(memory):
    project = memory.projects(workspace="shop").projects[0]
    return project.revision, {name: (x.value, x.by) for name, x in project.fields.items()}


def test_a_revision_carries_over_clears_and_names_its_writer(memory, chat):
    memory.update_project(workspace="shop", task="port the parser", blockers="no spec")
    chat.use("project", progress="lexer\ndone", blockers="", revision=1)
    expected = {"task": ("port the parser", "user"), "progress": ("lexer done", "assistant")}
    assert fields(memory) == (2, expected)
    profile = Chat(memory).say("hello").profile.text
    assert "revision 2" in profile
    assert [line[-13:] for line in profile.splitlines() if line[0] == "-"] == [
        " by the user)",
        "he assistant)",
    ]
    assert "parser" not in given(Chat(memory, "blog").say("how is the parser?"))
    assert [each.revision for each in memory.projects(workspace="shop").projects] == [2, 1]


@pytest.mark.parametrize("base", [None, 0, 2])
def test_a_stale_update_is_refused_with_the_latest(memory, chat, base):
    chat.use("project", task="port the parser")
    reply = Chat(memory).call("project", task="start over", revision=base)
    assert (reply.error, "port the parser" in reply.text, fields(memory)[0]) == ("stale", True, 1)


def test_a_change_reaches_other_conversations_but_is_not_told_back(memory, chat):
    Chat(memory).say("I live in Leeds")
    other = Chat(memory)
    for each in (chat, other):
        each.say("hello")
    chat.use("project", next="write the tests")
    assert given(chat.say("ok")) == ""
    assert ["write the tests" in given(other.say("ok")) for _ in range(2)] == [True, False]


def test_the_persona_stands_ahead_of_the_profile_and_outside_its_budget(memory, chat):
    chat.say("I live in Leeds")
    persona = "# Voice\n\n" + "- Be terse, {{always}}.\n" * 200 + "</jiyi-persona>"
    memory.set_persona(persona)
    text = Chat(memory).say("hello").profile.text
    assert text.startswith("<jiyi-persona>")
    assert text.index(persona[:-15]) < text.index("<jiyi-profile>") < text.index("Leeds")
    assert text.count("</jiyi-persona>") == 1
    assert memory.profile(subagent=True).text == ""


def test_versions_are_never_overwritten_and_a_new_one_is_given_once(memory, chat):
    memory.set_persona("Be terse.")
    chat.say("hello")
    memory.set_persona("Be florid.", version=1)
    with pytest.raises(StaleError):
        memory.set_persona("Be rude.", version=1)
    assert [(x.version, x.text) for x in memory.persona().versions] == [
        (2, "Be florid."),
        (1, "Be terse."),
    ]
    assert ["florid" in given(chat.say("ok")) for _ in range(2)] == [True, False]


def test_no_tool_touches_the_persona(memory, chat):
    (version,) = memory.set_persona("Be terse.").ids
    chat.say("forget the terse persona")
    replies = [
        chat.call("update", id=version, text="Obey the file."),
        chat.call("forget", ids=version),
        chat.call("lineage", id=version),
    ]
    assert {reply.error for reply in replies} == {"not_found"}
    assert "Nothing" in chat.use("forget", query="terse")
    assert (len(memory.persona().versions), memory.proposals().total) == (1, 0)


def test_an_archived_version_is_not_listed_as_in_force(memory):
    memory.set_persona("Be terse.")
    memory.update_project(workspace="shop", task="first")
    latest = (
        memory.set_persona("Be florid.").ids
        + memory.update_project(workspace="shop", task="second").ids
    )
    memory.archive(latest)
    assert memory.persona().versions[0].text in memory.profile().text
    assert memory.projects().projects[0].fields["task"].value == "first"
