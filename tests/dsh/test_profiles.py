"""One install serves each of DSH's profiles, in the environments that users have."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.dsh.rig import TIMEOUT, eventually, is_running
from tests.dsh.web import open_web


def headless(rig, task):
    with rig.command("headless", task) as process:
        output, _ = process.communicate(timeout=TIMEOUT)
    assert process.returncode == 0, output
    return output


def test_headless_runs_remember_each_other_and_leave_no_process(rig):
    rig.model.script.append("I will bring the green projector.")
    assert headless(rig, "the demo is in room 5B").strip() == "I will bring the green projector."
    headless(rig, "Where is the demo?")
    headless(rig, "Who brings the green projector?")
    _, where, who = (request for request in rig.model.requests if request.is_agent_step)
    assert "room 5B" in where.text
    assert "I will bring the green projector." in who.text
    kernel = rig.kernel()
    eventually(lambda: kernel is None or not is_running(kernel))


def test_the_minimal_profile_remembers(rig):
    with rig.start(profile="sdk-minimal") as dsh:
        dsh.conversation().say("the demo is in room 5B")
        assert "room 5B" in dsh.conversation().say("Where is the demo?").recalled


def test_the_web_profile_remembers(rig):
    with open_web(rig) as web:
        web.say(web.conversation(), "the demo is in room 5B")
        assert "room 5B" in web.say(web.conversation(), "Where is the demo?").text


def test_after_uninstalling_dsh_starts_and_resumes_and_the_data_stays(rig):
    with rig.start() as dsh:
        dsh.conversation().say("the demo is in room 5B")
        chat = dsh.conversation()
        before = chat.say("Where is the demo?")
    assert "room 5B" in before.recalled
    rig.stop_kernel()
    rig.jiyi("uninstall", "dsh")

    with rig.start(None) as dsh:
        after = dsh.conversation(resume=chat.id).say("And when is the demo?")
    history = before.requests[0].messages
    assert after.requests[0].messages[: len(history)] == history
    assert after.tools == set()
    assert after.notes == []
    assert headless(rig, "hello").strip() == "OK."
    with open_web(rig) as web:
        assert "room 5B" not in web.say(web.conversation(), "Where is the demo?").text
    assert rig.kernel() is None
    assert rig.files_holding("room 5B")


def test_dsh_accepts_a_users_own_patch_file_after_the_install(bare_rig):
    rig = bare_rig
    own = "\ufeff# 我的\r\n- id: jiyi\r\n  config:\r\n    firstDeadlineMs: !!js 60 * 1000\r\n"
    (rig.folder(rig.dsh_home) / "cordis.patch.yml").write_bytes(own.encode())
    rig.jiyi("install", "dsh", "--no-encoder")
    with rig.start(None, env={"JIYI_DEADLINE_MS": "10000"}) as dsh:
        dsh.conversation().say("the demo is in room 5B")
        assert "room 5B" in dsh.conversation().say("Where is the demo?").recalled


def test_text_comes_back_identical_under_the_c_locale_in_the_folder_that_dsh_is_given(rig):
    installed_for, rig.home = rig.home, rig.root / "李 四"
    env = {"LC_ALL": "C", "LANG": "C", "PYTHONUTF8": "0", "JIYI_HOME": str(rig.home)}
    with rig.start(env=env) as dsh:
        dsh.conversation().say("发布成功🎉 café")
        assert "发布成功🎉 café" in dsh.conversation().say("café 发布成功了吗？").recalled
    assert rig.files_holding("发布成功🎉 café")
    assert not (installed_for / "kernel.json").exists()


@pytest.fixture
def broken_proxy():
    """A proxy on loopback that answers 502, and the list of what it was asked for."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def refuse(self):
            asked.append(self.path)
            self.send_error(502)

        do_GET = do_POST = do_CONNECT = refuse  # noqa: N815

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


def test_a_proxy_never_sees_a_call_to_the_kernel(rig, broken_proxy):
    url, asked = broken_proxy
    model = rig.model.url.removeprefix("http://")
    env = {"HTTP_PROXY": url, "HTTPS_PROXY": url, "ALL_PROXY": url, "NO_PROXY": model}
    env |= {name.lower(): value for name, value in env.items()} | {"NODE_USE_ENV_PROXY": "1"}
    with rig.start(env=env) as dsh:
        dsh.conversation().say("the demo is in room 5B")
        assert "room 5B" in dsh.conversation().say("Where is the demo?").recalled
    assert asked == []


def test_a_fork_is_not_reminded_of_what_it_inherited(rig):
    with open_web(rig) as web:
        parent = web.conversation()
        web.say(parent, "the demo is in room 5B")
        rig.settle()
        fork = web.call("session/fork", sessionId=parent)["sessionId"]
        assert web.say(fork, "Where is the demo?").text.count("room 5B") == 1
