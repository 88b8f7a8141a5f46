"""`jiyi mcp` inside the real DSH, through DSH's own MCP client and without the shell."""

import sys

from tests.dsh.rig import eventually


def test_dsh_uses_the_tools_through_its_mcp_client(bare_rig):
    rig = bare_rig
    server = {
        "serverName": "jiyi",
        "transport": "stdio",
        "command": sys.executable,
        "args": ["-m", "jiyi", "mcp", "--workspace", str(rig.workspace)],
        "env": {name: value for name, value in rig.env.items() if name.startswith("JIYI_")},
    }
    row = {"id": "mcp-jiyi", "name": "@deepseek-ai/dsh-mcp-client", "config": server}
    with rig.start(None, rows=[{"insert": [row]}]) as dsh:
        eventually(rig.kernel)
        rig.ask("remember", text="The demo is in room 5B", workspace=str(rig.workspace))
        chat = dsh.conversation()
        assert "5B" in chat.use("mcp__jiyi__memory_search", query="demo room")
        assert "awaits the owner" in chat.use("mcp__jiyi__memory_remember", text="I love spam")
    assert rig.facts() == ["The demo is in room 5B"]
