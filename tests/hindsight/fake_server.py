"""A stand-in for Hindsight on loopback. `test_real_server.py` checks a real one."""

import json
import threading
import uuid
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit


class FakeHindsight:
    def __init__(self):
        self.url = None
        self.token = None
        self.banks = {}
        #: The method, the path, the token and the body of each request.
        self.requests = []
        #: Called with the method and the path. It may return a reply in place of the usual one.
        self.interfere = lambda *_: None
        self.ending = threading.Event()

    def texts(self, bank="b"):
        return sorted(unit["text"] for unit in self.banks.get(bank, ()))

    def add(self, text, bank="b", **fields):
        unit = {"id": str(uuid.uuid4()), "text": text, "tags": [], "document_id": None, **fields}
        self.banks.setdefault(bank, []).insert(0, unit)

    def answer(self, method, target, authorization, body):
        """The status, the reply and further headers."""
        self.requests.append((method, target, authorization, body))
        url = urlsplit(target)
        if reply := self.interfere(method, url.path):
            return reply
        if self.token and authorization != f"Bearer {self.token}":
            return 401, {"detail": f"{authorization} is not valid"}, {}
        if url.path == "/v1/default/banks":
            return 200, {"banks": [{"bank_id": name} for name in self.banks]}, {}
        bank, _, path = url.path.removeprefix("/v1/default/banks/").partition("/")
        reply = self._in_bank(unquote(bank), method, path, dict(parse_qsl(url.query)), body)
        return (200, reply, {}) if reply else (404, {"detail": "Not Found"}, {})

    def _in_bank(self, bank, method, path, query, body):
        if (method, path) == ("POST", "memories"):
            for item in body["items"]:
                self._drop(bank, item["document_id"])
                self.add(item["content"], bank, document_id=item["document_id"], tags=item["tags"])
            return {"success": True}
        if (units := self.banks.get(bank)) is None:
            return None
        if method == "DELETE":
            return self._drop(bank, unquote(path.removeprefix("documents/"))) and {"success": True}
        if path == "memories/recall":
            return {"results": [unit for unit in units if body["query"] in unit["text"]]}
        if path == "documents":
            tagged = [unit["document_id"] for unit in units if query["tags"] in unit["tags"]]
            units = [{"id": each} for each in tagged if each]
        start, most = int(query["offset"]), min(int(query["limit"]), 100)
        return {"items": units[start : start + most], "total": len(units)}

    def _drop(self, bank, document_id):
        units = self.banks.get(bank, [])
        self.banks[bank] = [unit for unit in units if unit["document_id"] != document_id]
        return len(units) != len(self.banks[bank])


@contextmanager
def fake_hindsight():
    fake = FakeHindsight()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or "null")
            token = self.headers["Authorization"]
            status, reply, headers = fake.answer(self.command, self.path, token, body)
            with suppress(OSError):  # the client may have given up
                self.send_response(status)
                for name, value in headers.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(json.dumps(reply).encode())

        do_POST = do_DELETE = do_GET  # noqa: N815

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        fake.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield fake
        finally:
            fake.ending.set()
            server.shutdown()
