"""`jiyi mcp` as a process of its own, with the official client."""

import subprocess
import sys
from contextlib import asynccontextmanager

import anyio
import pytest
from mcp import Client, MCPError, StdioServerParameters, types

from jiyi.hosts.mcp.catalogue import offered
from jiyi.settings import save_settings
from jiyi.tools import definitions
from tests.dsh.rig import eventually, is_running
from tests.hosts.chats import Chat

pytestmark = pytest.mark.anyio


@pytest.fixture
def anyio_backend():
    return "asyncio"


@asynccontextmanager
async def connected(rig, **options):
    arguments = ["-m", "jiyi", "mcp"]
    server = StdioServerParameters(
        command=sys.executable, args=arguments, env=rig.env, cwd=rig.workspace
    )
    async with Client(server, read_timeout_seconds=60, **options) as client:
        yield client


async def use(client, tool, meta=None, /, **arguments):
    return (await client.call_tool(tool, arguments, meta=meta)).content[0].text


async def names(client):
    return {tool.name for tool in (await client.list_tools()).tools}


def test_the_shipped_definitions_are_the_tools():
    assert offered([]) == definitions(), "run `python -m jiyi.hosts.mcp.catalogue`"


async def test_tools_are_listed_without_a_kernel_and_follow_the_switches(rig):
    save_settings(rig.home, {"auto_start": False})
    changed = anyio.Event()

    async def notice(message):
        if isinstance(message, types.ToolListChangedNotification):
            changed.set()

    async with connected(rig, mode="legacy", message_handler=notice) as client:
        assert await names(client) == {each["name"] for each in definitions()}
        assert (await use(client, "memory_stats")).startswith("unavailable")
        save_settings(rig.home, {"write": False})
        with anyio.fail_after(30):
            await changed.wait()
        assert "memory_remember" not in await names(client)


def test_the_server_does_not_import_the_core():
    check = "import sys, jiyi.cli, jiyi.hosts.mcp.server; sys.exit('sqlalchemy' in sys.modules)"
    assert subprocess.call([sys.executable, "-c", check]) == 0


async def test_it_starts_a_kernel_and_survives_its_death(rig):
    async with connected(rig) as client:
        assert not (await client.call_tool("memory_stats")).is_error
        rig.ask("remember", text="I'm allergic to cashews")
        rig.stop_kernel()
        assert "cashews" in await use(client, "memory_search", query="allergic")
        assert "cashews" in (await client.read_resource("jiyi://profile")).contents[0].text
        with pytest.raises(MCPError, match="no resource"):
            await client.read_resource("jiyi://other")
        kernel = rig.kernel()
    eventually(lambda: not is_running(kernel))


async def test_the_client_and_never_the_model_says_who_calls(served):
    sealed, words = served.folder("mcp sealed"), "The build farm is called Hydra"
    served.ask("set_workspace", workspace=str(sealed), mode="sealed")
    Chat(served, sealed).say("The merger is codenamed Osprey")
    Chat(served, served.folder("mcp other")).say("The rebrand is codenamed Heron")
    chat = Chat(served)
    chat.prompt(f"{words}. Keep that.")
    async with connected(served) as client:
        assert "Osprey" not in await use(client, "memory_search", query="merger codenamed")
        odd = {"x-codex-turn-metadata": {"session_id": 5}}
        assert not (await client.call_tool("memory_stats", meta=odd)).is_error
        chosen = await use(client, "memory_search", query="merger", workspace=str(sealed))
        assert chosen.startswith("invalid")
        assert "not agreed" in await use(client, "memory_search", query="Heron", everywhere=True)

        quoted = {"text": words, "quote": words}
        assert "awaits" in await use(client, "memory_remember", chat.call(agent_id="a"), **quoted)
        assert "Remembered" in await use(client, "memory_remember", chat.call(), **quoted)
        async with client.listen(tools_list_changed=True) as changes:
            served.ask("configure", changes={"feed": False})
            with anyio.fail_after(30):
                await anext(aiter(changes))
        assert "memory_feed" not in await names(client)
        assert (await use(client, "memory_feed")).startswith("module_disabled")
        inside = Chat(served, sealed)
        inside.prompt("Look it up")
        assert "Osprey" in await use(client, "memory_search", inside.call(), query="merger")


@pytest.mark.parametrize(("mode", "version"), [("legacy", "2025-11-25"), ("auto", "2026-07-28")])
async def test_only_the_owners_yes_approves(served, mode, version):
    elsewhere = str(served.folder(f"elsewhere {mode}"))
    served.ask("remember", text=f"The {mode} vault is in bay 19", workspace=elsewhere)
    answers = [("decline", None), ("accept", {}), ("accept", {"agree": False})]
    answers += [("accept", {"agree": True})] * 2

    async def owner(_context, _question):
        action, content = answers.pop(0)
        return types.ElicitResult(action=action, content=content)

    chat = Chat(served)
    chat.say(f"The {mode} standup is at nine")
    async with connected(served, mode=mode, elicitation_callback=owner) as client:
        assert client.protocol_version == version
        wide = {"query": f"{mode} vault", "everywhere": True}
        found = ["bay 19" in await use(client, "memory_search", **wide) for _ in range(4)]
        assert found == [False, False, False, True]
        chat.prompt(f"Forget when the {mode} standup is")
        result = await use(client, "memory_forget", chat.call(), query=f"{mode} standup")
        assert result.startswith("Erased for good")
