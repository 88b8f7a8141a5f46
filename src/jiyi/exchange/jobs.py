"""How far each long call of this process has come, under an id that its caller chose."""

from collections.abc import Iterator
from contextlib import contextmanager

from jiyi.results.exchange import Progress, Stage


class Job:
    def __init__(self) -> None:
        self.progress = Progress("idle", 0, None)

    def begin(self, stage: Stage, total: int | None = None) -> None:
        self.progress = Progress(stage, 0, total)

    def advance(self, records: int) -> None:
        before = self.progress
        self.progress = Progress(before.stage, before.done + records, before.total)


_running: dict[str | None, Job] = {}


@contextmanager
def running(job_id: str | None) -> Iterator[Job]:
    job = _running[job_id] = Job()
    try:
        yield job
    finally:
        _running.pop(job_id, None)


def progress_of(job_id: str) -> Progress:
    return _running.get(job_id, Job()).progress
