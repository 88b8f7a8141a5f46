import asyncio
import json
import re
import socket
from contextlib import ExitStack, closing

from filelock import FileLock

from jiyi.kernel.server import listen
from jiyi.operations.registry import OPERATIONS


def test_the_fixed_calls_have_their_fixed_shapes(kernel):
    said = {"user": "shapes", "at": "2025-01-01T00:30:00+08:00", "workspace": "shop"}
    turn = kernel.call("turn", text="我欠老李500.5", session="a", ref="r1", **said)
    assert turn["profile"].keys() == turn["recall"].keys() == {"text", "items"}
    (debt,) = turn["captured"]
    expected = {"ref": "r1", "kind": "debt", "value": "老李", "amount": 500.5, "until": None}
    assert debt.items() >= (expected | {"since": said["at"]}).items()

    promise = {"text": "Remind me to call the dentist on Friday", "at": said["at"], "role": "user"}
    assert kernel.call("ingest", user="shapes", messages=[promise]) == {"stored": 1, "skipped": 0}
    assert kernel.call("facts", user="shapes", as_of=None)["facts"][1]["due"] == "2025-01-03"
    assert kernel.call("recall", text="老李", session="b", **said).keys() == {"profile", "recall"}
    hit = kernel.call("search", query="老李", limit=1, kind="debt", **said)["hits"][0]
    assert hit.keys() >= {"id", "ref", "kind", "text", "at", "score"}
    assert kernel.call("forget", user="shapes", ids=[hit["id"]]) == {"erased": 1}


def test_half_an_emoji_does_not_fail_the_turn(kernel):
    kernel.call("turn", user="emoji", text="done \ud83c\0", settings={"\ud83c": 1})
    assert kernel.call("messages", user="emoji")["hits"][0]["text"] == "done \ufffd\ufffd"


def test_openapi_describes_every_route_with_no_dangling_reference(kernel):
    _, api = kernel.request("GET", "/openapi.json")
    routes = {f"/v1/{name}" for name in [*OPERATIONS, "hold", "lease", "stop", "ticket"]}
    assert api["paths"].keys() == {*routes, "/health"}
    assert all(call["description"] for path in api["paths"].values() for call in path.values())
    schemas = api["components"]["schemas"]
    assert set(re.findall(r'"#/components/schemas/([^"]+)"', json.dumps(api))) == schemas.keys()
    assert schemas["turn_request"]["required"] == ["text"]


def test_requests_of_one_conversation_run_in_order_while_others_go_on(kernel):
    with ExitStack() as stack:
        connections = [stack.enter_context(closing(kernel.connect())) for _ in range(12)]
        with FileLock(kernel.home / "write.lock", mode=0o600):  # so that they all queue up
            for number, connection in enumerate(connections):
                # The earlier a message is, the longer it takes to prepare.
                text = f"{number} " + "and so on " * 300 * (12 - number)
                body = json.dumps({"user": "order", "session": "s", "text": text}).encode()
                connection.request("POST", "/v1/turn", body, kernel.headers)
                kernel.call("recall", user="bystander", text="hello")
        assert {connection.getresponse().status for connection in connections} == {200}
    hits = kernel.call("messages", user="order")["hits"]
    assert [int(hit["text"].split()[0]) for hit in reversed(hits)] == list(range(12))


def test_replies_are_not_held_back_by_nagles_algorithm():
    async def option_of_an_accepted_connection():
        accepted = asyncio.Queue()
        listener = listen()
        serving = asyncio.start_server(lambda _, writer: accepted.put_nowait(writer), sock=listener)
        async with await serving:
            client = socket.create_connection(listener.getsockname())
            with client, closing(await accepted.get()) as writer:
                connection = writer.get_extra_info("socket")
                return connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)

    assert asyncio.run(option_of_an_accepted_connection())
