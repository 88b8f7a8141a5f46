"""The exports of chat programs, laid out as their public descriptions say."""

import json
import zipfile

import pytest

from tests.exchange.kit import save
from tests.support import day, stored, values


def tree(*nodes):
    """From (id, parent, message)."""
    mapping = {"root": {"id": "root", "parent": None, "message": None}}
    return mapping | {key: {"id": key, "parent": up, "message": said} for key, up, said in nodes}


def gpt(role, *parts, minute=None, kind="text", **fields):
    time = None if minute is None else day(1, minute).timestamp()
    content = {"content_type": kind, "parts": list(parts)}
    return {"author": {"role": role}, "create_time": time, "content": content, **fields}


CHATGPT = {
    "id": "c1",
    "create_time": day(1).timestamp(),
    "current_node": "g",
    "mapping": tree(
        ("a", "root", gpt("system", "You are helpful.")),
        (
            "b",
            "a",
            gpt(
                "user", "My name is Hidden", metadata={"is_visually_hidden_from_conversation": True}
            ),
        ),
        (
            "c",
            "b",
            gpt(
                "user",
                {"asset_pointer": "file"},
                "I live in Oslo",
                minute=2,
                kind="multimodal_text",
            ),
        ),
        ("d", "c", gpt("assistant", "search(oslo)", recipient="web")),
        ("e", "d", gpt("tool", "Results")),
        ("f", "e", gpt("assistant", "Thinking", kind="thoughts")),
        ("g", "f", gpt("assistant", "A fine city.\ue200cite\ue202turn0\ue201", recipient="all")),
        ("edited away", "b", gpt("user", "I live in Olso", minute=9)),
    ),
}


def deep(minute, **fragments):
    parts = [{"type": kind, "content": text} for kind, text in fragments.items()]
    return {"inserted_at": f"2025-01-01T20:0{minute}:00.000000+08:00", "fragments": parts}


DEEPSEEK = {
    "id": "d1",
    "inserted_at": "2025-01-01T20:00:00.000000+08:00",
    "mapping": tree(
        ("1", "root", deep(1, REQUEST="我住在抗州")),
        ("2", "root", deep(3, REQUEST="我住在杭州")),
        ("3", "2", deep(2, THINK="嗯……", SEARCH=None, RESPONSE="好地方。")),
    ),
}


@pytest.mark.parametrize("given", ["export.zip", "unpacked", "unpacked/conversations-000.json"])
@pytest.mark.parametrize(
    ("conversation", "format", "said", "minute"),
    [
        (CHATGPT, "chatgpt", ["I live in Oslo", "A fine city."], 2),
        (DEEPSEEK, "deepseek", ["我住在杭州", "好地方。"], 3),
    ],
)
def test_only_the_branch_that_the_user_kept_is_read(
    memory, tmp_path, given, conversation, format, said, minute
):
    file = save(tmp_path / "unpacked" / "conversations-000.json", [conversation])
    with zipfile.ZipFile(tmp_path / "export.zip", "w") as archive:
        archive.write(file, "data/conversations.json")
        archive.writestr("data/user.json", "{}")
    assert memory.import_file(str(tmp_path / given)).format == format
    assert stored(memory) == said
    assert [fact.since for fact in memory.facts().facts] == [day(1, minute)]
    assert memory.import_file(file).added == {}


def test_a_broken_conversation_is_named_and_half_an_emoji_is_no_loss(memory, tmp_path):
    halves = json.dumps([CHATGPT, {"id": "c2"}]).replace("fine city", r"fine \ud83d city \udc00")
    imported = memory.import_file(save(tmp_path / "conversations.json", halves), skip_bad=True)
    assert imported.added == {"message": 2}
    assert imported.notes == [
        "Left out conversations.json, item 2: The field `mapping` is missing."
    ]


def entry(number, role, content, session="s1", **fields):
    return {
        "type": role,
        "uuid": f"u{number}",
        "sessionId": session,
        "cwd": "shop" if number < 3 else "shop/src",
        "timestamp": day(1, number).isoformat().replace("+00:00", ".000Z"),
        "message": {"role": role, "content": content},
        **fields,
    }


def words(text):
    return [{"type": "text", "text": text}]


def test_claude_code_gives_what_was_typed_and_the_final_replies(memory, tmp_path):
    entries = [
        {"type": "summary", "summary": "A title"},
        entry(0, "user", "Caveat: I live in Meta", isMeta=True),
        entry(1, "user", "<command-name>/clear</command-name>"),
        entry(
            2, "user", words("<system-reminder>I live in Rome</system-reminder>\nI live in Oslo")
        ),
        entry(3, "assistant", words("Let me look.")),
        entry(4, "assistant", [{"type": "tool_use", "name": "Read"}]),
        entry(5, "user", [{"type": "tool_result", "content": "I live in Paris"}]),
        entry(6, "user", "My name is Subagent", isSidechain=True),
        entry(7, "assistant", [{"type": "thinking", "thinking": "Hm"}]),
        entry(8, "assistant", words("Noted.")),
        entry(9, "user", "This session is being continued", isCompactSummary=True),
        entry(10, "user", "A task has finished", origin={"kind": "task-notification"}),
        entry(11, "user", words("[Request interrupted by user]")),
    ]
    folder = tmp_path / ".claude" / "projects" / "-shop"
    save(folder / "s1.jsonl", entries)
    resumed = [entry(2, "user", "I live in Oslo", "s2"), entry(12, "user", "Go on", "s2")]
    save(folder / "s2.jsonl", "".join(json.dumps(x) + "\n" for x in resumed) + '{"type": "assi')
    save(tmp_path / ".claude" / "history.jsonl", [{"display": "typed", "sessionId": "s1"}])
    assert memory.import_file(str(tmp_path / ".claude")).format == "claude-code"
    assert stored(memory) == ["I live in Oslo", "Noted.", "Go on"]
    assert values(memory) == ["Oslo"]
    assert {hit.workspace for hit in memory.messages().hits} == {"shop"}
    assert memory.import_file(str(folder / "s1.jsonl")).known == 2
