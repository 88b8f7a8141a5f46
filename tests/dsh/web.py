"""DSH's web profile, driven through the calls that its page makes."""

import re
import threading
import uuid
from contextlib import contextmanager

import httpx

from tests.dsh.rig import PATIENT, TIMEOUT, eventually


class Web:
    def __init__(self, rig, client):
        self._rig = rig
        self._client = client

    def call(self, method, **request):
        return self._send(method, {"request": request})

    def command(self, session, line):
        """Run a slash command, and return its result: {kind, text}."""
        arguments = {"agentId": session, "line": line, "submittedAttachments": []}
        return self._send("commands/execute", arguments)["result"]

    def _send(self, method, arguments):
        message = {"type": "client-request", "rpcId": str(uuid.uuid4()), "method": method}
        message["payload"] = {"args": arguments}
        response = self._client.post(f"/api/{method}", json=message)
        result = response.raise_for_status().json()["result"]
        assert result["ok"], result
        return result["value"]

    def conversation(self):
        return self.call("session/create", cwd=str(self._rig.workspace))["sessionId"]

    def say(self, session, text, zone="UTC"):
        """Send a message, and return the request with which it reached the model."""
        self.call(
            "session/prompt",
            requestId=str(uuid.uuid4()),
            sessionId=session,
            mode="queue",
            content=[{"type": "text", "text": text}],
            clientTimeZone=zone,
        )

        def carrying():
            steps = (request for request in self._rig.model.requests if request.is_agent_step)
            return [step for step in steps if step.session_id == session and text in step.new_text]

        return eventually(carrying)[0]


@contextmanager
def open_web(rig, config=PATIENT):
    """Start the web profile and sign in as a browser would."""
    with rig.command("web", "--no-open", "--port", "0", config=config) as process:
        watchdog = threading.Timer(TIMEOUT, process.kill)
        watchdog.start()
        found = (re.search(r"(http://127\.0\.0\.1:\d+)\S*", line) for line in process.stdout)
        address = next(filter(None, found), None)
        watchdog.cancel()
        assert address, "the web profile did not start"
        with httpx.Client(base_url=address[1], timeout=TIMEOUT, trust_env=False) as client:
            client.get(address[0], follow_redirects=True).raise_for_status()
            yield Web(rig, client)
