"""Give a kernel digests, and keep a scripted model distilling them while it is being timed."""

import json
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import islice

from benchmarks.kernels import Kernel
from benchmarks.sets import with_endings
from benchmarks.workload import Workload
from jiyi.store.batches import in_batches

_DIGESTED_MESSAGES = 10_000
#: Far quicker than a real model, so that many answers are taken in during the timing.
_SECONDS_PER_CALL = 0.5


class _Model(BaseHTTPRequestHandler):
    """Offers the start of each user's message as a fact, and of each reply as a note."""

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        turns = json.loads(request["messages"][1]["content"])["turns"]
        reply = {
            "facts": [{"quote": x["user"].split(".")[0]} for x in turns if "user" in x],
            "notes": [
                dict.fromkeys(("quote", "text"), x["assistant"].split(".")[0])
                for x in turns
                if "assistant" in x
            ],
        }
        time.sleep(_SECONDS_PER_CALL)
        self.send_response(200)
        self.end_headers()
        self.wfile.write(
            json.dumps({"choices": [{"message": {"content": json.dumps(reply)}}]}).encode()
        )

    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def reflecting(kernel: Kernel, workload: Workload, size: int) -> Iterator[None]:
    newest = islice(workload.messages(size), size - _DIGESTED_MESSAGES, None)
    for batch in in_batches(newest):
        kernel.call("ingest", messages=with_endings(batch))
    kernel.settle()
    with ThreadingHTTPServer(("127.0.0.1", 0), _Model) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        kernel.call("configure", changes={"llm_url": address, "llm_daily_tokens": 10**9})
        kernel.call("distill")
        yield
        kernel.call("configure", changes={"distill": False})
        server.shutdown()
