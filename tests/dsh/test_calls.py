"""How the shell, in real DSH, carries tool calls and commands to a scripted kernel."""

import json

import pytest

from jiyi.tools import definitions
from tests.dsh.model import call
from tests.dsh.rig import PATIENT, plugin
from tests.dsh.scripted_kernel import block, result
from tests.dsh.test_protocol import staged
from tests.dsh.web import open_web

NO_KERNEL = PATIENT | {"autoStart": False}


def tools_without(*switches):
    return {tool["name"] for tool in definitions() if not set(switches) & set(tool["switches"])}


def test_a_call_names_its_conversation_and_follows_the_users_message(rig, kernel):
    kernel.recall = block("RECALLED", "m1")
    search = call("memory_search", query="demo")
    with rig.start(rows=[plugin("staged_input")]) as dsh:
        chat = dsh.conversation()
        assert chat.say("first", search).result == "DONE"
        chat.say(staged(("check the build", {"kind": "schedule"})), search)
        kernel.status = lambda path, body: 503 if path == "/v1/turn" else 200
        kernel.tool = lambda body: result(kernel.stored[-1])
        assert chat.say("missed by recall", search).result == "missed by recall"
        kernel.tool = lambda body: result("Writing is off.", error="module_disabled")
        assert chat.use("memory_remember", text="x") == "Error: Writing is off."
    first, scheduled, *_ = kernel.bodies("/v1/tool")
    said = [kernel.bodies("/v1/turn")[0]["ref"]]
    agent = {"session": chat.id, "workspace": str(rig.workspace), "said": said, "seen": ["m1"]}
    assert (first["name"], first["arguments"]) == ("memory_search", {"query": "demo"})
    assert (first["agent"], scheduled["agent"]) == (agent, agent | {"said": []})
    assert first["request_id"] != scheduled["request_id"]


def test_a_call_is_tried_twice_under_one_id_when_the_failure_may_pass(rig, kernel):
    def attempts(chat, *statuses):
        script, ids = list(statuses), []

        def status(path, body):
            if path != "/v1/tool":
                return 200
            ids.append(body["request_id"])
            return script.pop(0)

        kernel.status = status
        text = chat.use("memory_stats")
        assert len(set(ids)) == 1
        return text, len(ids)

    with rig.start() as dsh:
        chat = dsh.conversation()
        assert attempts(chat, 503, 200) == ("DONE", 2)
        assert attempts(chat, None, 200) == ("DONE", 2)
        assert attempts(chat, 503, 503, 200) == ("Error: scripted", 2)
        assert attempts(chat, 422, 200) == ("Error: scripted", 1)


def test_only_the_owner_can_approve(rig, kernel):
    kernel.tool = lambda body: (
        result("ERASED") if body.get("approved") else result("ARCHIVED", approval="Erase it?")
    )
    forget = call("memory_forget", query="gym", approved=True)
    with rig.start(rows=[rig.owner()]) as dsh:
        chat = dsh.conversation()
        refused = chat.say("forget it", forget)
        with rig.approving():
            granted = chat.say("forget it", forget)
    assert (refused.result, refused.approvals) == ("ARCHIVED", ["Erase it?"])
    assert (granted.result, granted.approvals) == ("ERASED", ["Erase it?"])
    _, asked, approved = kernel.bodies("/v1/tool")
    assert approved == asked | {"approved": True}


@pytest.mark.parametrize("profile", ["sdk", "sdk-minimal"])
def test_with_nobody_to_ask_nothing_is_approved(rig, kernel, profile):
    kernel.tool = lambda body: result("ARCHIVED", approval="Erase it?")
    with rig.start(profile=profile) as dsh:
        assert dsh.conversation().use("memory_forget", query="gym") == "ARCHIVED"
    assert len(kernel.bodies("/v1/tool")) == 1


def test_switches_start_from_the_settings_and_then_follow_the_kernel(rig, kernel):
    saved = {"projects": False, "write": False}
    (rig.home / "settings.json").write_text(json.dumps(saved), encoding="utf-8")
    config = PATIENT | {"write": "on", "read": True, "projects": "perhaps"}
    with rig.start(config, env={"JIYI_READ": "off"}) as dsh:
        kernel.switched_off = ["write"]
        assert dsh.conversation().say("one").tools == tools_without("projects", "read")
        kernel.switched_off = []
        assert dsh.conversation().say("two").tools == tools_without("write")
        assert dsh.conversation().say("three").tools == tools_without()
    assert kernel.bodies("/v1/turn")[0]["settings"] == {"write": True, "read": False}


def test_without_a_kernel_the_tools_are_offered_and_say_what_is_wrong(rig):
    with rig.start(NO_KERNEL) as dsh:
        turn = dsh.conversation().say("hello", call("memory_stats"))
    assert tools_without() <= set(turn.requests[0].tool_names)
    assert turn.result.startswith("Error: Memory is unavailable")
    assert "jiyi doctor" in turn.result


def test_a_command_follows_what_was_said_and_points_to_the_doctor_in_an_outage(rig, kernel):
    kernel.status = lambda path, body: 503
    with open_web(rig, NO_KERNEL) as web:
        chat = web.conversation()
        web.say(chat, "said in an outage")
        kernel.status = lambda path, body: 200
        assert web.command(chat, "/memory saved") == {"kind": "success", "text": "RAN saved"}
        paths = [path for path, _ in kernel.accepted]
        assert paths.index("/v1/ingest") < paths.index("/v1/command")
        kernel.status = lambda path, body: None
        outage = web.command(chat, "/memory")
    assert outage["kind"] == "error"
    assert "Run `jiyi doctor`" in outage["text"]
    assert "请运行 `jiyi doctor`" in outage["text"]
