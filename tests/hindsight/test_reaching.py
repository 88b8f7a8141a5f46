import json

import pytest
from click.testing import CliRunner

from jiyi.cli.bridge import hindsight
from jiyi.errors import InvalidInputError, JiyiError
from jiyi.exchange.hindsight import client
from tests.hindsight.fake_server import fake_hindsight
from tests.support import files_holding, run_jiyi, stored

TOKEN = "hsk_Zx81-secret"


def last_event(memory):
    return memory._minds.of("owner").position


@pytest.mark.parametrize("action", ["push_hindsight", "pull_hindsight"])
@pytest.mark.parametrize(
    ("reply", "complaint"),
    [
        ((401, {}, {}), "wants a valid token"),
        ((404, {}, {}), "Check the address"),
        ((429, {}, {"Retry-After": "0"}), "too many requests"),
        ((429, {}, {"Retry-After": "3600"}), "too many requests"),
        ((500, {"detail": "I live in Leeds"}, {}), "status 500"),
        ((200, "<html>", {}), "Check the address"),
        (None, "did not answer in time"),
    ],
)
def test_a_failure_names_its_cause_and_leaves_the_store_alone(
    bridged, server, monkeypatch, action, reply, complaint
):
    monkeypatch.setattr(client, "_SECONDS", 30 if reply else 0.1)
    bridged.turn("I live in Leeds")
    before = last_event(bridged)
    server.interfere = lambda *_: reply or (server.ending.wait() and None)
    with pytest.raises(JiyiError, match=complaint) as raised:
        getattr(bridged, action)()
    assert (last_event(bridged), "Leeds" in str(raised.value)) == (before, False)


def test_a_pull_that_fails_on_a_later_page_stores_nothing(bridged, server):
    for number in range(250):
        server.add(f"parcel {number}")
    server.interfere = lambda *_: "offset=200" in server.requests[-1][1] and (401, {}, {})
    with pytest.raises(JiyiError, match="token"):
        bridged.pull_hindsight()
    assert stored(bridged) == []


def test_a_missing_bank_and_a_server_that_is_gone_are_told_apart(memory):
    with fake_hindsight() as server:
        memory.connect_hindsight(server.url, "typo")
        with pytest.raises(JiyiError, match="has no bank typo"):
            memory.pull_hindsight()
    with pytest.raises(JiyiError, match="cannot be reached"):
        memory.pull_hindsight()


def test_a_short_wait_is_sat_out(bridged, server):
    server.add("the ferry is red")
    refusals = iter([(429, {}, {"Retry-After": "0"})] * 2)
    server.interfere = lambda *_: next(refusals, None)
    assert bridged.pull_hindsight().stored == 1


def test_no_redirect_is_followed(bridged, server):
    with fake_hindsight() as other:
        server.interfere = lambda _, path: (307, {}, {"Location": other.url + path})
        with pytest.raises(JiyiError, match="redirects"):
            bridged.push_hindsight()
    assert other.requests == []


def test_an_address_that_was_changed_in_the_file_is_not_used(bridged, home):
    (link,) = json.loads((home / "hindsight.json").read_bytes())
    with fake_hindsight() as other:
        (home / "hindsight.json").write_text(json.dumps([{**link, "address": other.url}]))
        with pytest.raises(JiyiError, match="not confirmed"):
            bridged.pull_hindsight()
    assert other.requests == []


def test_a_proxy_is_for_remote_addresses_only(memory, server, monkeypatch):
    with fake_hindsight() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "nothing.invalid")
        monkeypatch.delenv("NO_PROXY", raising=False)
        memory.connect_hindsight(server.url, "b")
        assert proxy.requests == []
        memory.connect_hindsight("http://hindsight.invalid", "b")  # a name that never resolves
    assert proxy.requests[0][1].startswith("http://hindsight.invalid/v1/")


@pytest.mark.parametrize(
    "arguments",
    [
        {"address": "127.0.0.1:{port}"},
        {"address": "ftp://127.0.0.1:{port}"},
        {"address": "http://me:hunter2@127.0.0.1:{port}"},
        {"address": "http://127.0.0.1:{port}?key=hunter2"},
        {"address": "http://127.0.0.1:hunter2"},
        {"bank": "../other"},
        {"bank": ".."},
        {"token": "hunter2\n"},
        {"token": "hunter2令牌"},
    ],
)
def test_a_bad_argument_is_refused_and_not_repeated(memory, server, arguments):
    port = server.url.rpartition(":")[2]
    given = {name: value.format(port=port) for name, value in arguments.items()}
    with pytest.raises(InvalidInputError) as raised:
        memory.connect_hindsight(**{"address": server.url, "bank": "b", **given})
    assert ("hunter2" in str(raised.value), server.requests) == (False, [])


def test_the_token_is_in_its_own_file_and_nowhere_else(home, server, start_kernel):
    kernel, server.token = start_kernel(), TOKEN
    replies = [kernel.post("connect_hindsight", address=server.url, bank="b", token=TOKEN + "x")]
    assert kernel.call("hindsight")["connected"] is None
    replies.append(kernel.call("connect_hindsight", address=server.url, bank="a", token=TOKEN))
    replies.append(kernel.call("connect_hindsight", address=server.url, bank="b"))
    kernel.call("turn", text="I live in Leeds")
    replies += [kernel.call(name) for name in ("push_hindsight", "backup", "hindsight")]
    assert (TOKEN in str(replies), files_holding(home, TOKEN)) == (False, ["hindsight.json"])


def test_a_token_goes_only_to_the_address_that_it_was_given_for(memory, server, configuration):
    configuration.write_text(json.dumps({"apiUrl": f"{server.url}/", "apiToken": TOKEN}))
    server.token = TOKEN
    memory.connect_hindsight(server.url, "b")
    memory.connect_hindsight(server.url, "b", token=TOKEN)
    with pytest.raises(JiyiError, match="token"):
        memory.connect_hindsight(server.url, "b", user="ann")
    with fake_hindsight() as other:
        memory.connect_hindsight(other.url, "b")
    assert {request[2] for request in other.requests} == {None}


@pytest.mark.parametrize(
    ("settings", "bank", "is_its_own"),
    [
        ({}, "coding-agent::Shop", True),
        ({"resolveWorktrees": False}, "coding-agent::src", True),
        ({"bankId": "all"}, "all", False),
        ({"dynamicBankId": False}, "coding", False),
        ({"bankId": "all", "dynamicBankId": True}, "coding-agent::Shop", True),
        ({"bankIdTemplate": "{harness}-{project}"}, "dsh-src", True),
        ({"bankIdTemplate": "{user}-{channel}"}, "anonymous-default", False),
        ({"bankId": "all", "harnesses": {"dsh": {"bankId": "mine"}}}, "mine", False),
        ({"bankId": "all", "mapPathToBank": {"~": "far", "~/Shop/": "near"}}, "near", True),
        ({"bankId": "all", "mapPathToBank": {"~/Sho": "other"}}, "all", False),
        ({"banks": {"coding-agent::Shop": {"bank": "team"}}}, "team", True),
    ],
)
def test_the_bank_is_found_as_hindsight_finds_it(
    memory, server, configuration, tmp_path, monkeypatch, settings, bank, is_its_own
):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    for name in (".git", "src"):
        (tmp_path / "Shop" / name).mkdir(parents=True)
    configuration.write_text(json.dumps({"apiUrl": server.url, **settings}))
    suggested = memory.hindsight(workspace=str(tmp_path / "Shop/src")).suggested
    assert (suggested.bank, bool(suggested.workspace)) == (bank, is_its_own)


def test_the_file_outranks_the_environment_and_a_daemon_is_on_loopback(
    memory, server, configuration, monkeypatch
):
    assert memory.hindsight().suggested is None
    monkeypatch.setenv("HINDSIGHT_API_URL", f"{server.url}/variable")
    assert memory.hindsight().suggested.address == f"{server.url}/variable"
    configuration.write_text(json.dumps({"apiUrl": f"{server.url}/file"}))
    assert memory.hindsight().suggested.address == f"{server.url}/file"
    port = int(server.url.rpartition(":")[2])
    configuration.write_text(json.dumps({"serverMode": "daemon", "apiPort": port}))
    assert memory.hindsight().suggested.address == server.url


@pytest.mark.parametrize("content", ["{", "[]", '{"apiToken": ["hunter2"]}', '{"banks": 1}'])
def test_a_broken_configuration_is_named(memory, configuration, content):
    configuration.write_text(content)
    error = memory.hindsight().error
    assert (configuration.name in error, "hunter2" in error) == (True, False)


def test_the_command_confirms_no_address_by_itself(server, configuration):
    configuration.write_text(json.dumps({"apiUrl": server.url, "bankId": "b"}))
    refused = run_jiyi("hindsight", "connect")
    assert (refused.returncode, server.requests) == (2, [])
    assert server.url.encode() in refused.stderr


@pytest.mark.parametrize(("answer", "code"), [("y", 0), ("n", 1)])
def test_the_command_shows_the_address_and_asks(server, configuration, monkeypatch, answer, code):
    configuration.write_text(json.dumps({"apiUrl": server.url, "bankId": "b"}))
    monkeypatch.setattr("jiyi.cli.asking.has_terminal", lambda: True)
    result = CliRunner().invoke(hindsight, ["connect"], input=f"{answer}\n")
    assert (result.exit_code, bool(server.requests)) == (code, not code)
    assert f"{server.url}, bank b" in result.stderr


def test_the_commands_go_from_connecting_to_disconnecting(memory, server):
    def run(*arguments, **options):
        return CliRunner().invoke(hindsight, arguments, catch_exceptions=False, **options).output

    server.token = TOKEN
    server.add("the ferry is red")
    memory.turn("I live in Leeds")
    assert "Connected" in run("connect", server.url, "--bank", "b", "--token-stdin", input=TOKEN)
    with pytest.raises(InvalidInputError, match="--all"):
        run("push")
    assert "Sent: 1" in run("push", "--all")
    assert "Not sent" in run("push", "nothing")
    assert ("Stored: 1" in run("pull", "ferry"), "Pushed: 1" in run()) == (True, True)
    assert "is off" in run("disconnect", "--withdraw")
    assert server.texts() == ["the ferry is red"]
