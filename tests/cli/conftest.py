import io
import json
import sys
from typing import NamedTuple

import pytest

from jiyi.cli import main


class Terminal(io.StringIO):
    """Gives one answer to each question. An answer may be a function, which runs meanwhile."""

    def __init__(self, answers):
        super().__init__()
        self.answers = list(answers)

    def isatty(self):
        return True

    def readline(self, *_):
        answer = self.answers.pop(0)
        return (answer() if callable(answer) else answer) + "\n"


class Outcome(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def jiyi(monkeypatch, capsys, tmp_path):
    """Runs the command in this process, which is much quicker than starting one."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=b"", answers=None):
        monkeypatch.setattr(sys, "argv", ["jiyi", *arguments])
        piped = io.TextIOWrapper(io.BytesIO(stdin))
        monkeypatch.setattr(sys, "stdin", piped if answers is None else Terminal(answers))
        with pytest.raises(SystemExit) as stopped:
            main()
        return Outcome(stopped.value.code, *capsys.readouterr())

    return run


@pytest.fixture(params=["alone", "kernel"])
def either_way(request, start_kernel):
    """The test runs once with no kernel, and once through a real one."""
    return start_kernel() if request.param == "kernel" else None


@pytest.fixture
def agent(tmp_path):
    """A model in a conversation in the folder where the commands run."""
    return {"session": "chat", "workspace": str(tmp_path)}
