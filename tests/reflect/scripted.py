"""A host that lends a scripted model, and an endpoint that serves one."""

import json
from contextlib import contextmanager

from tests.support import local_server

FILLER = "Here is a reply that is long enough for the turn to have a digest of its own."


def talk(chat, *requests):
    for request in requests:
        chat.turn(request, FILLER)


def lend(memory, reply=None, workspaces=(), **answer):
    """Run the job that is due, if one is. Returns it."""
    job = memory.next_job(workspaces=list(workspaces)).job
    if job:
        memory.finish_job(job.id, answer or {"text": json.dumps(reply or {}, ensure_ascii=False)})
    return job


def distil(memory, reply, **options):
    memory.distill()
    return lend(memory, reply, **options)


@contextmanager
def endpoint(answer):
    """`answer(body)` gives a status, a body and headers. Yields the URL, and the requests."""
    requests = []

    def serve(handler):
        body = json.loads(handler.rfile.read(int(handler.headers["Content-Length"])))
        requests.append({"path": handler.path, "key": handler.headers["Authorization"], **body})
        status, reply, headers = answer(body)
        handler.send_response(status)
        for name, value in headers.items():
            handler.send_header(name, value)
        handler.end_headers()
        handler.wfile.write(json.dumps(reply).encode())

    with local_server(serve) as url:
        yield f"{url}/v1", requests


def completion(text, finish="stop"):
    choice = {"message": {"role": "assistant", "content": text}, "finish_reason": finish}
    return 200, {"choices": [choice], "usage": {"total_tokens": 321}}, {}
